"""Words that end what was so: "I quit", "sold the Vespa", "we broke up", "switched from X to Y"."""

from typing import Any

from turnkeep_schemas.claims import Ending, Reference, Slot
from turnkeep_services.extraction.rules.frames import general, relations
from turnkeep_services.extraction.rules.frames.base import Frame, Scene, heads
from turnkeep_services.extraction.rules.frames.quantities import COUNTED
from turnkeep_services.extraction.rules.grammar.phrases import Phrase, term, terms
from turnkeep_services.language import names, roles, wordlists

_RULES = {verb: rule for rule in wordlists.load("slots")["endings"] for verb in wordlists.split(rule["verbs"])}
_ACQUIRING = ("get", "buy", "adopt", "add", "acquire", "hire")
_CONSEQUENCES = wordlists.load("slots")["consequences"]
_MEMBERSHIPS = ("account", "subscription", "membership", "contract", "plan")
_CUSTOM = ("bank", "use", "have", "subscribe", "be", "pay", "watch")
_JOBS = ("job", "position", "role", "company")


def named_by(scene: Scene, phrase: Phrase) -> tuple[str, ...]:
    """The terms that pick out what the phrase names, its head first."""
    if phrase.pronoun and (meant := scene.referents.of(phrase)):
        return names.parse(meant.name, True).words if meant.name else ()
    if phrase.name:
        return terms([phrase.name])
    if len(phrase.core) == 1 and phrase.core[0].low.endswith("ing"):
        parser = scene.statement.sentence.parser
        return (
            parser.base_form(phrase.core[0].low.removesuffix("ing") + "e", "verb")
            or parser.base_form(phrase.core[0].low.removesuffix("ing"), "verb")
            or phrase.core[0].low,
        )
    telling = [word for word in phrase.modifiers if word.low not in ("old", "last")]
    return tuple(dict.fromkeys((*heads(phrase), *terms(telling))))


def ending(scene: Scene) -> list[Frame]:
    s = scene.statement
    if s.negated or s.tense == "future" or s.modal or not (s.tense == "past" or s.perfect or s.passive):
        return []
    return _switch(scene) or _death(scene) or _one_more(scene) or _stated_end(scene)


def _event(scene: Scene, owner: Reference, endings: list[Ending]) -> list[Frame]:
    frame = general.plain(scene, scene.subject or owner, owner)
    frame.rule, frame.endings, frame.open, frame.state = "an end to something", endings, False, False
    return [frame]


def _stated_end(scene: Scene) -> list[Frame]:
    s = scene.statement
    owner = scene.subject or scene.owner_of(s.subject)
    if not owner:
        return []
    if not scene.subject:
        # "The appointment was cancelled", "my car was sold".
        rule = _RULES.get(s.action) if s.passive else None
        return _ends(scene, owner, rule, s.subject) if rule else []
    for wording, phrase in relations.wordings(scene):
        if rule := _RULES.get(wording) or _RULES.get(f"{s.verb} {s.particle}"):
            return _ends(scene, owner, rule, phrase)
    verb = s.object.words[-1].lemma if s.verb == "get" and s.object else s.action
    rule = _RULES.get(verb) or ({"attributes": "employer"} if verb in ("fire", "sack") else None)
    if not rule or (s.object and s.verb != "get") or (verb == "leave" and not scene.at_work):
        return []
    other = next((word for word in s.subject.words if word.is_name and scene.with_speaker), None)
    if other:
        scene.referents.name(other, "person")
        return _event(
            scene,
            owner,
            [Ending(terms=terms([other]), attributes=("partner",))] if rule.get("bare") == "partner" else [],
        )
    attribute = rule.get("bare") or (
        "employer" if verb in ("fire", "sack") or (verb == "quit" and scene.at_work) else ""
    )
    return _event(scene, owner, [Ending(terms=(f"@{attribute}",))]) if attribute else []


def _ends(scene: Scene, owner: Reference, rule: dict[str, Any], what: Phrase) -> list[Frame]:
    s = scene.statement
    attributes = wordlists.split(rule.get("attributes", ""))
    if s.verb == "leave" and (s.has("early", "late", "lunch", "tonight") or any(w.kind == "clock" for w in s.tail)):
        return []
    if (
        what.noun
        and what.noun.lemma in _JOBS
        and what.possessor
        and (s.verb in ("quit", "lose") or "employer" in attributes)
    ):
        at = s.after("at", "with").name
        if at:
            scene.referents.name(at, "organization")
        return _event(
            scene, owner, [Ending(terms=terms([at]), attributes=("employer",)) if at else Ending(terms=("@employer",))]
        )
    if (
        what.noun
        and what.noun.lemma in _MEMBERSHIPS
        and (provider := next((w for w in what.modifiers if w.is_name), None))
    ):
        gone = [
            Ending(terms=(what.noun.lemma, *terms([provider]))),
            Ending(terms=terms([provider]), attributes=_CUSTOM),
        ]
        return _event(scene, owner, gone)
    if what.role in roles.PARTNERS and not what.name and "partner" in attributes:
        return _event(scene, owner, [Ending(terms=("@partner",))])
    # "I sold two chairs" and "I lost a game" end nothing in particular.
    partial = (
        what.number
        or what.determiner in ("a", "an", "some")
        or (rule.get("definite") and not (what.name or what.possessor or what.determiner or what.pronoun))
    )
    found = named_by(scene, what)
    if (
        partial
        or not found
        or (
            s.verb in ("leave", "stop", "drop", "return", "come", "go")
            and s.after("at", "in", "on", "to", "for", "by")
            and not what.name
        )
    ):
        return []
    frames = _event(scene, owner, [Ending(terms=found, attributes=attributes)])
    frames[0].open = not what.name
    return frames


def _switch(scene: Scene) -> list[Frame]:
    s = scene.statement
    if s.verb == "replace":
        old, new = s.object, s.after("with", "by")
    elif s.verb == "swap" or s.action == "trade in":
        old, new = s.object, s.after("for")
    else:
        old, new = s.after("from"), s.after("to")
    switching = s.verb in ("switch", "change", "replace", "swap", "trade", "migrate", "upgrade") or (
        s.verb == "move" and not s.object
    )
    # With nothing named as left behind, "an iPhone 15" takes over from whichever iPhone there was.
    model = new.name and s.verb == "upgrade" and len(terms([new.name])) > 1
    gone = named_by(scene, old) if old else terms([new.name])[:1] if new.name and model else ()
    if not (switching and scene.subject and new.head and gone):
        return []
    target = scene.referents.of(new)
    slot = Slot(owner=scene.subject, attribute="use", topic=term(new.head), value=new.terms, entity=target)
    over = [Ending(terms=gone)]
    return [
        Frame(
            "a switch from one thing to another",
            scene.subject,
            slot,
            "use",
            new.words,
            target,
            (),
            heads(new),
            cue="change",
            endings=over,
            kind="event",
        )
    ]


def _death(scene: Scene) -> list[Frame]:
    s = scene.statement
    who = scene.subject
    if s.action not in ("die", "pass away") or not who or not (who.name or who.role in roles.PETS):
        return []
    gone = named_by(scene, s.subject)
    # A sister stays one's sister. What ends is having a pet.
    kinds = [who.role] if who.role in roles.PETS else [] if who.role else ["dog", "cat"]
    over = [Ending(terms=(*gone, kind), attributes=("have",)) for kind in kinds]
    return _event(scene, who.of or scene.voice, over) if gone and over else []


def _one_more(scene: Scene) -> list[Frame]:
    """After "I adopted another cat", "I have two cats" is out of date."""
    s = scene.statement
    what = s.object
    if not scene.subject or not what.noun or s.verb not in _ACQUIRING or what.determiner != "another":
        return []
    return _event(scene, scene.subject, [Ending(terms=(term(what.noun), COUNTED), attributes=("have",))])


def consequences(scene: Scene, frame: Frame) -> list[Ending]:
    """Whoever got married is no longer single, and whoever eats meat again is no vegetarian."""
    s = scene.statement
    verb = s.object.words[-1].lemma if s.verb == "get" and s.object else s.verb
    ruled_out = _CONSEQUENCES.get(verb) or _CONSEQUENCES.get(" ".join((verb, *heads(s.object)[:1])))
    if frame.state and not frame.negated and not s.ended:
        ruled_out = ruled_out or _CONSEQUENCES.get(f"@{frame.slot.attribute}")
    long_ago = s.tense == "past" and not s.started and s.verb in ("eat", "drink", "date")
    if not ruled_out or not scene.subject or s.negated or s.ended or s.modal or s.tense == "future" or long_ago:
        return []
    return [Ending(terms=(term,)) for term in wordlists.split(ruled_out)]
