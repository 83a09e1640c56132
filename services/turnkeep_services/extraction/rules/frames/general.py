"""Likes and dislikes, and the frame for any other clause about an entity."""

from turnkeep_schemas.claims import Ending, Holds, Reference, Slot
from turnkeep_services.extraction.rules.frames.base import Frame, Scene, heads
from turnkeep_services.extraction.rules.grammar.phrases import Phrase, term, terms
from turnkeep_services.language import wordlists

_LIKING, _DISLIKING = wordlists.words("slots", "liking"), wordlists.words("slots", "disliking")
_LIKING_PHRASES = wordlists.words("slots", "liking_phrases")
_SAME_VERB = wordlists.groups("slots", "verbs")


def liking(scene: Scene) -> list[Frame]:
    s = scene.statement
    if not scene.subject or s.modal not in ("", "can") or s.intended:
        return []
    what = Phrase(tuple(word for word in s.complements if word.dep != "neg" and (word.pos != "ADV" or word.is_name)))
    if s.verb == "prefer":
        return _preference(scene, scene.subject, what)
    if s.verb in _LIKING:
        negated = s.negated
    elif (s.verb in _DISLIKING and not s.negated) or (s.verb in ("stand", "bear") and s.negated and s.modal):
        negated = True
    elif s.verb in ("be", "obsess") and s.phrases and _phrasal(scene) in _LIKING_PHRASES:
        what, negated = (
            Phrase(tuple(w for w in what.words if w.index > s.phrases[0][1].words[0].index - 1))
            if s.phrases[0][1]
            else what,
            s.negated,
        )
    else:
        return []
    head = what.head or next((word for word in what.words if word.is_verb), None)
    if not head:
        return []
    slot = Slot(owner=scene.subject, attribute="like", topic=term(head), value=what.terms)
    over = [Ending(terms=(term(head), *what.terms), attributes=("like",))] if s.ended and not negated else []
    chief = (term(head), *heads(what))
    target = scene.referents.of(what)
    return [
        Frame(
            "a like or a dislike",
            scene.subject,
            slot,
            "like",
            what.words,
            target,
            (),
            chief,
            scene.standing,
            negated,
            endings=over,
            kind="preference",
            open=True,
        )
    ]


def _phrasal(scene: Scene) -> str:
    s = scene.statement
    last = s.object.words[-1].low if s.object else "obsessed" if s.verb == "obsess" else ""
    return f"{last} {s.phrases[0][0]}".strip()


def _preference(scene: Scene, subject: Reference, what: Phrase) -> list[Frame]:
    s = scene.statement
    chosen, other = s.object or what, s.after("to", "over", "than") if s.object else Phrase()
    if not chosen.head:
        return []
    purpose = terms(s.after("for", "in", "when", "at").words) if s.object else ()
    # "Window seats" and "aisle seats" are answers to one question, as are two things preferred for one purpose.
    topic = "" if purpose else term(chosen.head)
    holds: Holds = "one" if chosen.modifiers and not purpose else "cued"
    slot = Slot(owner=subject, attribute="prefer", topic=topic, qualifier=purpose, holds=holds, value=chosen.terms)
    over = (
        [Ending(terms=(*heads(other), *other.terms), attributes=("prefer",))]
        if other.head and scene.standing and not s.negated
        else []
    )
    return [
        Frame(
            "a preference",
            subject,
            slot,
            "prefer",
            what.words,
            scene.referents.of(chosen),
            (),
            heads(chosen),
            scene.standing,
            s.negated,
            endings=over,
            kind="preference",
            open=True,
        )
    ]


def plain(scene: Scene, subject: Reference, owner: Reference) -> Frame:
    s = scene.statement
    what = s.object or next((phrase for _, phrase in s.phrases if phrase), Phrase())
    if s.verb == "have" and s.object.role == "" and len(s.object.words) == 1 and s.object.words[0].low == "no":
        what = Phrase()
    state = scene.standing and (not s.perfect or s.progressive or s.verb in ("be", "have"))
    verb = _SAME_VERB.get(s.verb, s.action) if state else s.action
    about = () if scene.subject else s.subject.terms
    said = terms([word for word in s.complements if word.dep != "neg"])
    chief = heads(what) if scene.subject else heads(s.subject)
    slot = Slot(owner=owner, attribute=verb, topic=(chief or ("",))[0], value=(*about, *said))
    purpose = terms(s.after("for", "as").words)
    if verb == "use" and state and purpose and s.object.name:
        slot = Slot(
            owner=owner, attribute=verb, qualifier=tuple(sorted(purpose)), holds="cued", value=terms([s.object.name])
        )
    preposition = s.phrases[0][0] if s.phrases and not s.object else ""
    if (
        state
        and scene.subject
        and preposition in ("in", "at", "from", "by")
        and not s.progressive
        and verb not in ("be", "believe", "invest", "specialize", "specialise", "live")
    ):
        # "Sleeps in the kitchen", then "sleeps in the hall now".
        slot = Slot(owner=owner, attribute=verb, topic=preposition, holds="cued", value=said)
    frame = Frame(
        "a statement about its subject", subject, slot, f"{s.action} {preposition}".strip(), s.complements, open=True
    )
    named = next((phrase for phrase in (s.object, *(p for _, p in s.phrases)) if phrase.name or phrase.role), None)
    frame.target = scene.referents.of(named) if named else None
    frame.terms, frame.heads, frame.state, frame.negated = (verb, *said), (verb, *chief), state, s.negated
    frame.kind = "plan" if s.tense == "future" else "fact" if state else "event"
    return frame


def anything(scene: Scene) -> list[Frame]:
    s = scene.statement
    owned = s.subject.possessor or (scene.owning_name(s.subject) and s.subject.determiner == "the")
    owner = scene.subject or (scene.owner_of(s.subject) if owned else None)
    if not owner:
        return []
    frame = plain(scene, owner, owner)
    if s.started and s.tense == "past":
        frame.state, frame.kind = True, "fact"
    if s.ended and scene.subject and s.tense != "future":
        what = s.object or next((phrase for _, phrase in s.phrases if phrase), Phrase())
        verb = _SAME_VERB.get(s.verb, s.action)
        gone = (*heads(what), *terms([w for w in s.complements if w.dep != "neg"])) or (s.verb,)
        # The same verb is enough to go by, but one has too many things for that.
        gone = gone if verb in ("have", "be") else (verb, *gone)
        frame.endings.append(Ending(terms=tuple(dict.fromkeys(gone)), attributes=(verb, "rate", "hours", "duration")))
    if (replaced := _instead_of(scene)) and scene.subject and frame.state:
        frame.endings.append(Ending(terms=replaced, attributes=(frame.slot.attribute,)))
    return [frame]


def _instead_of(scene: Scene) -> tuple[str, ...]:
    tail = scene.statement.tail
    at = next((i for i, word in enumerate(tail[:-2]) if word.low == "instead" and tail[i + 1].low == "of"), None)
    return heads(Phrase(tuple(tail[at + 2 :]))) if at is not None else ()
