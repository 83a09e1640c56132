"""The relations defined in `slots.toml`: a verb, perhaps a preposition, and a value of the right kind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from turnkeep_schemas.claims import Ending, Holds, Reference, Slot
from turnkeep_services.extraction.rules.frames.base import Frame, Scene, heads
from turnkeep_services.extraction.rules.grammar import entity_types
from turnkeep_services.extraction.rules.grammar.phrases import Phrase, terms
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.extraction.rules.text.shielding import STREETS
from turnkeep_services.language import names, wordlists

_UNNAMED = wordlists.words("kinds", "unnamed_places")
_TIME_UNITS = wordlists.words("slots", "time_units") | {"summer", "winter", "semester", "term", "while"}
_CLUBS = wordlists.words("kinds", "clubs")
_SCHOOLS = ("university", "college", "school", "academy", "primary", "institute", "polytechnic")
_JOBS = ("job", "position", "role", "offer")


@dataclass(frozen=True)
class Relation:
    attribute: str
    value: str
    holds: Holds
    states: str = ""
    changes: str = ""
    changes_at_work: str = ""
    any_tense: bool = False
    units: str = ""
    """The only nouns that its number may count: "turned 3 pages" is no age."""

    def says(self, how: str, wording: str) -> bool:
        return wording in wordlists.split(getattr(self, how))


RELATIONS = [Relation(**fields) for fields in wordlists.load("slots")["relations"]]
BY_ATTRIBUTE = {relation.attribute: relation for relation in RELATIONS}
HOME = BY_ATTRIBUTE["home"]


def wordings(scene: Scene) -> Iterator[tuple[str, Phrase]]:
    """Each way to read the verb with one of its complements: "work as" a nurse, "work at" Acme."""
    s = scene.statement
    verb = s.verb if s.particle in ("back", "over", "up", "down") and s.verb in ("move", "relocate") else s.action
    if s.verb in ("be", "get") and s.object and s.object.words[-1].pos in ("ADJ", "VERB"):
        verb = s.object.words[-1].lemma
    elif (
        s.object.noun
        and (s.object.noun.lemma in _JOBS or (s.object.noun.lemma == "work" and s.verb == "start"))
        and s.verb in ("get", "land", "accept", "take", "start", "have", "find")
    ):
        verb = "work" if s.verb == "have" else "hire"
    elif s.object:
        yield verb, s.object
        if s.verb not in ("work", "join", "be", "become", "study"):
            return
    for preposition, phrase in s.phrases:
        yield f"{verb} {preposition}", phrase


def relation(scene: Scene) -> list[Frame]:
    s = scene.statement
    if not scene.subject:
        return []
    if scene.with_speaker and s.verb in ("marry", "engage", "date") and not s.object and not s.after("to"):
        other = Phrase(tuple(word for word in s.subject.words if word.is_name))
        partner = BY_ATTRIBUTE["partner"]
        return [
            _timed(scene, f, partner, s.tense == "past", s.verb) for f in fill(scene, partner, scene.subject, other)
        ]
    found: dict[str, Frame] = {}
    for wording, value in wordings(scene):
        for known in RELATIONS:
            if known.attribute in found or any(frame.object is value.words for frame in found.values()):
                continue
            change = known.says("changes", wording) or (
                known.says("changes_at_work", wording) and _at_work(scene, value)
            )
            if change or known.says("states", wording):
                for frame in fill(scene, known, scene.subject, value):
                    found[known.attribute] = _timed(scene, frame, known, change, wording)
    frames = list(found.values())
    for frame in frames:
        others = [other for other in frames if other is not frame]
        frame.without = (
            [word for other in others for word in with_preposition(scene, other.object)] if s.verb != "join" else []
        )
        frame.terms = tuple(t for t in frame.terms if all(t not in other.slot.value for other in others))
    return frames


def with_preposition(scene: Scene, words: Sequence[Word]) -> list[Word]:
    first = words[0].index
    return [
        *(word for word in scene.statement.tail if word.index == first - 1 and word.pos in ("ADP", "SCONJ")),
        *words,
    ]


def _timed(scene: Scene, frame: Frame, known: Relation, change: bool, wording: str) -> Frame:
    s = scene.statement
    frame.relation = wording
    happened = (s.tense == "past" or s.perfect) and not s.modal
    if change or (s.started and happened):
        # A move that is only planned, or one told from long ago ("when I was ten"), changes nothing now.
        stay = bool(_TIME_UNITS.intersection(s.after("for").terms))
        remote = s.has("when", "once", "first", "originally") or s.negated or stay
        frame.state, frame.cue = happened and not remote and not s.ended, "change"
        frame.kind = "event" if happened else "plan"
    elif known.any_tense:
        frame.state = True
    if s.perfect and not s.progressive and not change and not s.has("since", "for"):
        frame.state = frame.state and s.passive
    if s.ended and not s.negated:
        frame.endings.append(Ending(terms=frame.slot.value, attributes=(known.attribute,)))
        frame.state = False
    return frame


def _at_work(scene: Scene, value: Phrase) -> bool:
    parts = names.fold(" ".join(word.text for word in value.core)).split()
    if not parts or _CLUBS.intersection(parts) or parts[-1] in _SCHOOLS:
        return False
    named_as_firm = value.name is not None and entity_types.of_name(value.name.text) == "organization"
    moving = scene.statement.verb in ("move", "switch")
    return named_as_firm or (not moving and (scene.at_work or bool(scene.statement.after("as"))))


def _bare_name(scene: Scene, value: Phrase) -> Word | None:
    """The value's name. Typed in lower case, "leeds" shows itself by having no article."""
    if value.name or value.possessor or value.determiner:
        return value.name
    core = [word for word in value.core if word.text.replace("-", "").isalpha()]
    text = scene.statement.sentence.text
    if not 0 < len(core) <= 3 or len(core) < len(value.core) or not scene.statement.sentence.lower_case:
        return None
    if any(word.lemma in _UNNAMED or word.pos in ("PRON", "NUM") for word in core[-1:]):
        return None
    first = core[0]
    return Word(
        first.index,
        text[first.start : core[-1].end],
        first.start,
        core[-1].end,
        first.low,
        "PROPN",
        "NNP",
        "pobj",
        "name",
    )


def fill(scene: Scene, known: Relation, owner: Reference, value: Phrase) -> list[Frame]:
    """The claim that the relation has this value, if the value is of the kind that it takes."""
    s = scene.statement
    entity, scale = None, ""
    if known.value in ("number", "income"):
        found = terms([word for word in value.core if word.number]) if _measures(scene, known, value) else ()
    elif known.value == "occupation":
        plain = value.noun and (entity_types.is_occupation(value.noun.lemma) or s.verb == "work")
        found = terms(value.core) if plain else ()
    elif known.value == "any":
        found = value.terms
    else:
        name = value.name if known.value in ("name", "product", "school") else _bare_name(scene, value)
        if known.value == "person" and not name and value.pronoun and (meant := scene.referents.of(value)):
            entity, found = meant, names.parse(meant.name, True).words if meant.name else ()
        elif name and _fits(scene, known, name):
            expected = {"named place": "place", "school": "organization", "name": None}.get(known.value, known.value)
            entity, found = scene.referents.name(name, expected), terms([name])
            scale = _scale(name) if expected == "place" else ""
        else:
            found = ()
    if not found:
        return []
    detail = tuple(term for term in terms(s.complements) if term not in found) if s.verb != "be" else ()
    qualifier = terms(s.after("for").words) if known.attribute == "price" else ()
    slot = Slot(
        owner=owner,
        attribute=known.attribute,
        qualifier=qualifier,
        holds=known.holds,
        value=found,
        entity=entity,
        scale=scale,
    )
    chief = (known.attribute, *(found if entity else heads(value)))
    return [
        Frame(
            f"the {known.attribute} of its subject",
            owner,
            slot,
            known.attribute,
            value.words,
            entity,
            detail,
            chief,
            scene.standing,
            s.negated,
        )
    ]


def _measures(scene: Scene, known: Relation, value: Phrase) -> bool:
    s = scene.statement
    if known.units and value.noun and value.noun.lemma not in known.units.split():
        return False
    # What was earned once, or on the side, is not the salary.
    once = (s.tense == "past" or s.perfect) and not (s.ended or s.progressive or s.has("a", "an", "per"))
    return known.value != "income" or not (once or s.after("from", "on"))


def _fits(scene: Scene, known: Relation, name: Word) -> bool:
    shown = entity_types.of_name(name.text)
    if known.value == "school":
        return scene.statement.verb not in ("go", "attend", "transfer") or any(
            part in _SCHOOLS for part in name.low.split()
        )
    if known.value in ("place", "named place"):
        return name.kind != "title" and shown in (None, "place", "person")
    if known.value == "product":
        return bool(name.child("det")) or bool(scene.statement.object.determiner)
    return True


def _scale(name: Word) -> str:
    parts = names.fold(name.text).replace(".", "").split()
    if name.kind == "address" or (len(parts) > 1 and parts[-1] in STREETS):
        return "address"
    return "region" if " ".join(parts) in entity_types.REGIONS else "town"
