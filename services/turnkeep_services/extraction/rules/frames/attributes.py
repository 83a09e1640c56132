"""Open-ended attributes: "my X is Y", "I changed my X to Y", "the X got moved to Friday"."""

from collections.abc import Sequence

from turnkeep_schemas.claims import Cue, Holds, Reference, Slot
from turnkeep_services.extraction.rules.frames import relations
from turnkeep_services.extraction.rules.frames.base import Frame, Scene, heads
from turnkeep_services.extraction.rules.frames.holders import role_frame
from turnkeep_services.extraction.rules.grammar.phrases import Phrase, term, terms
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.language import date_parsing, numerals, roles, wordlists

SELECTORS = wordlists.words("slots", "selectors")
HAPPENINGS = wordlists.words("slots", "happenings")

_SINGLE, _PLURAL = wordlists.words("slots", "single_nouns"), wordlists.words("slots", "plural_nouns")
_FIXED, _HOMES = wordlists.words("slots", "fixed_nouns"), wordlists.words("slots", "home_nouns")
_VALUE_CHANGES, _TIMED = wordlists.words("slots", "value_changes"), wordlists.words("slots", "timed_verbs")
_SAME_ATTRIBUTE = wordlists.groups("slots", "attributes")
_LITERALS = ("email", "phone", "url", "code")
_LOCATIVES = ("in", "at", "on", "under", "behind", "inside")


def attribute_of(scene: Scene, phrase: Phrase) -> tuple[str, tuple[str, ...]]:
    """The attribute that a noun phrase names, and its qualifier: "my work email" is email, for work."""
    assert phrase.noun
    owning = scene.owning_name(phrase)
    rest = [word for word in (*phrase.modifiers, *phrase.attached) if word is not owning]
    attribute = term(phrase.noun)
    if phrase.modifiers and (pair := _SAME_ATTRIBUTE.get(f"{phrase.modifiers[-1].low} {attribute}")):
        attribute, rest = pair, [word for word in rest if word is not phrase.modifiers[-1]]
    elif not terms(rest):
        attribute = _SAME_ATTRIBUTE.get(attribute, attribute)
    # The comparative's lemma would make "my best time" and "my good time" one thing.
    qualifier = [word.low for word in rest if word.tag == "JJS"] + list(terms([w for w in rest if w.tag != "JJS"]))
    return attribute, tuple(sorted(set(qualifier)))


def stated_value(scene: Scene) -> list[Frame]:
    s = scene.statement
    if s.verb in ("call", "name") and s.passive and s.object.name and s.subject.noun:
        return valued(scene, s.subject, s.object.words)
    if s.verb != "be" and not (s.verb in ("schedule", "set", "book", "plan") and s.passive):
        return _attribute_in_object(scene)
    if (
        s.subject.noun
        and not scene.subject
        and (s.subject.possessor or not (s.object.possessor and _selects(s.object)))
    ):
        return valued(scene, s.subject, [word for word in s.tail if word.dep != "neg"])
    # "Velvet Almanac is my favourite band" says the same as the other way round.
    backwards = s.subject.name or (s.subject.noun and not s.subject.possessor)
    if backwards and s.object.possessor and s.object.noun and (s.subject.name or _selects(s.object)):
        return valued(scene, Phrase(tuple(s.complements)), s.subject.words)
    return []


def _attribute_in_object(scene: Scene) -> list[Frame]:
    """ "I keep my keys in the hall", "I pay 950 in rent"."""
    s = scene.statement
    if s.verb in ("keep", "store", "park") and s.object.possessor and scene.standing and s.after(*_LOCATIVES):
        return valued(scene, s.object, relations.with_preposition(scene, s.after(*_LOCATIVES).words))
    if s.verb == "cost" and not scene.subject and s.object.number:
        return valued(scene, s.subject, s.tail)
    paid = s.after("in", "for")
    if s.verb == "pay" and s.object.number and paid.noun and scene.standing:
        return valued(scene, paid, s.object.words, scene.subject)
    return []


def _selects(phrase: Phrase) -> bool:
    return any(term(word) in SELECTORS or word.tag == "JJS" for word in (*phrase.modifiers, *phrase.core[-1:]))


def changed_value(scene: Scene) -> list[Frame]:
    s = scene.statement
    targets = [
        i
        for i, word in enumerate(s.tail)
        if word.low in ("to", "until", "for" if s.verb in ("reschedule", "set") else "to")
    ]
    if s.verb not in _VALUE_CHANGES or not targets or s.negated or s.intended or s.modal:
        return []
    thing = Phrase(tuple(w for w in s.tail[: targets[-1]] if w.dep != "prt" and w.low not in ("back", "forward", "up")))
    thing = Phrase(
        thing.words[: next((i for i, w in enumerate(thing.words) if w.low in ("from", "by")), len(thing.words))]
    )
    if not thing.noun or not s.object:
        thing = s.subject
        if scene.subject or (s.verb == "go" and not s.particle):
            return []
    if not thing.noun or (s.tense == "current" and not s.perfect and not s.passive):
        return []
    return _as_change(valued(scene, thing, s.tail[targets[-1] + 1 :], changed=True))


def _as_change(frames: list[Frame]) -> list[Frame]:
    for frame in frames:
        frame.cue, frame.state = "change", True
    return frames


def valued(
    scene: Scene, thing: Phrase, words: Sequence[Word], owner: Reference | None = None, changed: bool = False
) -> list[Frame]:
    """The claim that `thing` has the value in `words`, if those are a value at all."""
    s = scene.statement
    owner = owner or scene.owner_of(thing)
    words = [w for w in words if (w.pos != "ADV" or w.is_name or w in s.when_words) and w not in s.fillers]
    if not owner or not thing.noun or not words:
        return []
    attribute, qualifier = attribute_of(scene, thing)
    locative = words[0].low in _LOCATIVES
    value = Phrase(tuple(word for word in words[locative:] if word not in s.when_words))
    timed = any(
        word in s.when_words or word.kind in ("clock", "date") or word.low.removesuffix("s") in date_parsing.WEEKDAYS
        for word in words
    )
    only_time = not [
        word
        for word in value.words
        if word.is_noun
        and not word.kind
        and word.low.removesuffix("s") not in date_parsing.WEEKDAYS
        and word.low not in ("due",)
    ]
    if (
        timed
        and not (_selects(thing) and value.literal("clock"))
        and (
            attribute in HAPPENINGS
            or (only_time and not value.name and not value.literal(*_LITERALS) and not value.number)
        )
    ):
        return [_schedule(scene, owner, attribute, qualifier, words)]
    if (
        attribute in _HOMES | {"home"}
        and not set(qualifier) - {"home"}
        and (locative or changed or attribute in ("address", "home"))
    ):
        return relations.fill(scene, relations.HOME, owner, value)
    if (
        attribute in ("employer", "occupation")
        and not qualifier
        and (found := relations.fill(scene, relations.BY_ATTRIBUTE[attribute], owner, value))
    ):
        return found
    role = thing.role or (attribute if attribute in roles.OFFICES else "")
    if role and value.name:
        return [role_frame(scene, value.name, role, owner, "one", qualifier)]
    personal = bool(thing.possessor or scene.owning_name(thing)) or changed or attribute in ("password", "pin")
    if not (kind := _kind_of_value(value, thing, locative, personal, attribute)):
        return []
    if literal := value.literal("phone", "email"):
        attribute = literal.kind if attribute in ("number", "address", "phone", "email") else attribute
    entity = scene.referents.name(value.name) if value.name and kind in ("name", "location") else None
    amount = _amount(value) if kind not in ("name", "noun", "location", "") and not literal else value.terms
    slot = Slot(
        owner=owner,
        attribute=attribute,
        topic="" if _selects(thing) or attribute in _SINGLE else kind,
        qualifier=qualifier,
        holds=_holds(thing, attribute, kind),
        value=amount or value.terms,
        entity=entity,
        loose=kind == "number" and _selects(thing),
    )
    liked = "favourite" in qualifier or "preferred" in qualifier
    rule = "an attribute and its value"
    found_heads = (attribute, *heads(value))
    return [
        Frame(
            rule,
            owner,
            slot,
            attribute,
            value.words,
            entity,
            (),
            found_heads,
            scene.standing,
            s.negated,
            _new(thing),
            kind="preference" if liked else "fact",
        )
    ]


def _new(thing: Phrase) -> Cue | None:
    return "change" if any(word.low in ("new", "current", "updated") for word in thing.modifiers) else None


def _amount(value: Phrase) -> tuple[str, ...]:
    """The numbers alone, so that "950 euros a month" and "950 euros" agree."""
    return terms([word for word in value.words if word.number or word.kind])


def _kind_of_value(value: Phrase, thing: Phrase, locative: bool, personal: bool, attribute: str) -> str:
    if value.literal(*_LITERALS, "clock"):
        return "number"
    figure = next((word for word in value.words[:3] if word.number), None)
    if figure and not (
        value.name or locative or figure.low in numerals.ORDINALS or (figure.low == "one" and not value.noun)
    ):
        if value.words[-1] is not figure and value.words[value.words.index(figure) + 1].low == "of":
            return ""
        return "age" if value.words[-1].low == "old" else "number"
    if not personal:
        return "name" if value.name and not locative and not thing.plural else ""
    if locative:
        return (
            "location"
            if value.name or (value.noun and value.determiner in ("the", "a", "") and value.noun is not value.words[0])
            else ""
        )
    if value.name:
        return "name"
    if value.terms and (_selects(thing) or (attribute in _SINGLE and not any(w.pos == "ADJ" for w in value.core[-1:]))):
        return "noun"
    return (
        "noun"
        if value.noun and value.determiner in ("a", "an") and value.words[0].pos != "ADP" and not value.attached
        else ""
    )


def _holds(thing: Phrase, attribute: str, kind: str) -> Holds:
    if attribute in _FIXED:
        return "fixed"
    if _selects(thing):
        return "cued" if thing.plural or attribute in ("thing", "part", "memory", "way") else "one"
    if attribute in _PLURAL and kind != "number":
        return "many"
    if kind == "noun" and attribute not in _SINGLE:
        return "cued"
    return "cued" if thing.plural and kind != "number" else "one"


def _schedule(
    scene: Scene, owner: Reference, what: str, qualifier: tuple[str, ...], words: Sequence[Word], holds: Holds = "one"
) -> Frame:
    s = scene.statement
    clock = date_parsing.time_of_day(s.sentence.render(words))
    recurring = what in _FIXED
    day = s.when.moment.strftime("%m-%d" if recurring else "%Y-%m-%d") if s.when else ""
    weekdays = [
        word.low.removesuffix("s") for word in words if word.low.removesuffix("s") in date_parsing.WEEKDAYS and not day
    ]
    value = tuple(part for part in (day, *weekdays, str(clock) if clock else "") if part)
    slot = Slot(
        owner=owner,
        attribute=what if recurring else "schedule",
        topic="" if recurring else what,
        qualifier=qualifier,
        holds="fixed" if recurring else holds,
        value=value or terms(list(words)),
        scale="day" if day or weekdays else "time",
    )
    frame = Frame("a date set for something", owner, slot, what, words, heads=(what,), negated=s.negated)
    frame.state = s.tense != "past" or recurring or s.postponed
    frame.kind, frame.dated = "fact" if recurring else "plan" if frame.state else "event", not recurring
    return frame


def scheduled(scene: Scene) -> list[Frame]:
    """ "Kestrel launches in September", "I have a dentist appointment on Thursday", "I was born in 1990"."""
    s = scene.statement
    if not s.when:
        return []
    if s.verb == "bear" and scene.subject and not s.phrases:
        slot = Slot(owner=scene.subject, attribute="birthdate", holds="fixed", value=_date_parts(s.when))
        return [Frame("a date of birth", scene.subject, slot, "born", s.when_words, kind="event")]
    if s.tense != "future" or s.intended or s.negated:
        return []
    thing = s.object if s.verb == "have" else s.subject
    if (
        thing.noun
        and (s.verb in _TIMED or (s.verb == "have" and term(thing.noun) in HAPPENINGS))
        and not (s.verb != "have" and (scene.subject or s.object))
    ):
        owner = scene.subject if s.verb == "have" else scene.owner_of(thing)
        what, qualifier = attribute_of(scene, thing)
        extra = terms([word for _, phrase in s.phrases for word in phrase.words if word.kind != "clock"])
        ending = ("end",) if s.verb in ("end", "finish", "expire", "close", "arrive") else ()
        holds: Holds = "cued" if s.verb == "have" else "one"
        return (
            [_schedule(scene, owner, what, tuple(sorted({*qualifier, *extra, *ending})), s.tail, holds)]
            if owner
            else []
        )
    if s.verb in _TIMED and scene.subject and scene.subject.name and not scene.subject.speaker and not s.object:
        return [_schedule(scene, scene.subject, s.verb, (), s.tail)]
    return []


def _date_parts(when: date_parsing.When) -> tuple[str, ...]:
    """A year agrees with any day in it."""
    depth = {"year": 1, "decade": 1, "season": 1, "month": 2}.get(when.precision, 3)
    return tuple(when.moment.strftime(part) for part in ("%Y", "m%m", "d%d")[:depth])
