"""What someone or something is: "Anna is my dentist", "I'm a nurse", "he is 9", "Acme is on Mill Road"."""

from turnkeep_schemas.claims import Ending, Slot
from turnkeep_services.extraction.rules.frames import attributes, relations
from turnkeep_services.extraction.rules.frames.base import Frame, Scene
from turnkeep_services.extraction.rules.frames.holders import role_frame
from turnkeep_services.extraction.rules.grammar import entity_types
from turnkeep_services.extraction.rules.grammar.phrases import Phrase, term, terms
from turnkeep_services.language import roles, wordlists

_EXCLUSIVE = wordlists.groups("slots", "exclusive")
_WEIGHTS, _HEIGHTS = wordlists.words("slots", "weight_units"), wordlists.words("slots", "height_units")


def holder(scene: Scene) -> list[Frame]:
    """ "X is my R", "my R is X", "X is the new R of Y", "I have a R called X"."""
    s = scene.statement
    complement = Phrase(
        tuple(word for word in s.complements if word.dep != "neg" and (word.pos != "ADV" or word.is_name))
    )
    if s.verb == "have" and scene.subject and s.object.role and s.object.name and not (s.object.plural or s.perfect):
        frames = [role_frame(scene, s.object.name, s.object.role, scene.subject, "unclear")]
        frames[0].terms += terms(s.object.modifiers)
    elif s.verb in ("be", "become") or (s.action == "take over" and s.after("as")):
        complement = (
            Phrase(complement.words[complement.words.index(s.after("as").words[0]) :])
            if s.verb == "take"
            else complement
        )
        frames = _either_way(scene, s.subject, complement) or _either_way(scene, complement, s.subject)
    elif s.verb in ("replace", "succeed") and s.after("as"):
        frames = _either_way(scene, s.subject, s.after("as"))
    else:
        return []
    for frame in frames:
        frame.state, frame.negated = (
            scene.standing or (s.verb != "be" and s.verb != "have" and s.tense == "past"),
            s.negated,
        )
        frame.cue = "change" if s.has("new") or s.verb not in ("be", "have") else None
        if s.ended and not s.negated:
            frame.endings.append(Ending(terms=frame.slot.value, attributes=(frame.slot.attribute,)))
    return frames


def _either_way(scene: Scene, person: Phrase, title: Phrase) -> list[Frame]:
    if not title.noun or title.name or title.plural:
        return []
    owning = scene.owning_name(title)
    office = title.noun.lemma in roles.OFFICES and title.determiner not in ("a", "an")
    role = title.noun.lemma if office and (owning or not title.role) else title.role
    if not role or not (title.possessor or owning) or (owning and not office):
        return []
    name = person.name if len(person.core) == 1 or person.role else None
    if owning:
        scene.referents.name(
            owning,
            None
            if entity_types.of_name(owning.text)
            or title.noun.lemma in ("mayor", "governor", "president", "lead", "maintainer")
            else "organization",
        )
    if not name or not (owner := scene.owner_of(title)):
        return []
    _, qualifier = attributes.attribute_of(scene, title)
    qualifier = tuple(part for part in qualifier if part not in role.split() and part not in ("good", "old", "former"))
    return [role_frame(scene, name, role, owner, "one", qualifier)]


def description(scene: Scene) -> list[Frame]:
    s = scene.statement
    # "I'm engaged" and "we got married" parse as passives.
    status = s.passive and s.head.low in _EXCLUSIVE and not s.object and not s.phrases
    if not (status or s.verb in ("be", "become")) or not scene.subject:
        return []
    if status:
        s.object = Phrase((s.head,))
    frames = _measure(scene) or _kind(scene) or _whereabouts(scene)
    for frame in frames:
        if (s.verb == "become" or (status and s.has("got"))) and s.tense == "past":
            frame.state, frame.cue = True, "change"
        if s.ended and not s.negated:
            frame.endings.append(Ending(terms=frame.heads[-1:], attributes=(frame.slot.attribute,)))
    return frames


def _measure(scene: Scene) -> list[Frame]:
    s = scene.statement
    assert scene.subject
    value = s.object or s.after("to", "at")
    if (
        not value.number
        or value.words[0].low == "one"
        or s.perfect
        or value.name
        or value.determiner
        or value.literal("clock")
    ):
        return []
    units = {word.low.removesuffix("s") for word in value.words if not word.number}
    attribute = "weight" if units & _WEIGHTS else "height" if units & _HEIGHTS or "tall" in units else ""
    if (
        not attribute
        and s.object
        and units <= {"year", "month", "old", "yr", "yo"}
        and (scene.subject.type == "person" or "old" in units)
    ):
        attribute = "age"
    if not attribute:
        return []
    slot = Slot(
        owner=scene.subject, attribute=attribute, holds="one", value=terms([w for w in value.words if w.number])
    )
    return [
        Frame(
            f"the {attribute} of its subject",
            scene.subject,
            slot,
            attribute,
            value.words,
            state=scene.standing,
            negated=s.negated,
        )
    ]


def _kind(scene: Scene) -> list[Frame]:
    s = scene.statement
    what = s.object
    if not what or not what.head:
        return []
    noun = what.noun.lemma if what.noun else ""
    kind = entity_types.of_noun(noun) if what.determiner or not s.subject.name else None
    if kind and s.subject.name and not s.subject.role and not s.negated:
        # "A dance school" and "a garden centre" are on a street somewhere; a name can be more exact.
        shown = entity_types.of_name(s.subject.name.text)
        scene.subject = scene.referents.name(s.subject.name, shown if shown == "project" else kind)
    subject = scene.subject
    assert subject
    if group := _EXCLUSIVE.get(what.head.low) or _EXCLUSIVE.get(what.head.lemma):
        slot = Slot(
            owner=subject,
            attribute=group,
            holds="one" if what.head.low != "married" or not s.phrases else "many",
            value=(what.head.low,),
        )
        over = (
            [Ending(terms=("@partner",))]
            if what.head.low in ("single", "divorced", "widowed") and scene.standing and not s.negated
            else []
        )
        return [
            Frame(
                f"the {group} of its subject",
                subject,
                slot,
                "is",
                what.words,
                heads=(what.head.low,),
                state=scene.standing,
                negated=s.negated,
                endings=over,
            )
        ]
    if (
        subject.type != "person"
        or not entity_types.is_occupation(noun)
        or what.possessor
        or (s.tail[0].low == "no" and not s.ended)
    ):
        return []
    slot = Slot(owner=subject, attribute="occupation", holds="cued", value=terms(what.core))
    job = Frame(
        "the occupation of its subject",
        subject,
        slot,
        "occupation",
        what.words,
        None,
        terms(s.complements),
        ("occupation", term(what.head)),
        scene.standing,
        s.negated,
    )
    place = s.after("at", "for")
    employers = (
        relations.fill(scene, relations.BY_ATTRIBUTE["school" if noun == "student" else "employer"], subject, place)
        if place.name
        else []
    )
    for employer in employers:
        job.without, job.terms = relations.with_preposition(scene, place.words), ()
        employer.relation = "study at" if noun == "student" else "work at"
    return [job, *employers]


def _whereabouts(scene: Scene) -> list[Frame]:
    """A firm that "is on Castle Street" is located there. A person who "is in Berlin" is only visiting."""
    s = scene.statement
    assert scene.subject
    if s.object or scene.subject.type not in ("organization", "local_business") or s.when:
        return []
    return relations.fill(scene, relations.HOME, scene.subject, s.after("in", "on", "at"))
