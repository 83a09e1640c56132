"""Entities depend on a user's references and verdicts, and on nothing about how they arrived."""

from uuid import NAMESPACE_OID, uuid5

from hypothesis import given, settings
from hypothesis import strategies as st

from turnkeep_schemas.claims import THE_USER, Reference
from turnkeep_services.core.vocabulary import Vocabulary
from turnkeep_services.memory.resolution.clustering import Judgement, cluster_references

NAMES = ["Ilka", "Ilka Soby", "I. Soby", "Ilka Dane", "Dr Soby", "Bill Soby", "William Soby", "Tollan", "Tollan Ltd"]


@st.composite
def references(draw):
    role = draw(st.sampled_from(["", "", "sister", "boss"]))
    name = draw(st.sampled_from([*NAMES, ""] if role else NAMES))
    kind = draw(st.sampled_from(["person", "person", "organization", "thing"]))
    return Reference(name=name, type=kind, typed=draw(st.booleans()), role=role, of=THE_USER if role else None)


@st.composite
def speakers(draw):
    """The user or a speaker, or a name that one of them states."""
    named = [Reference(name=name, type="person", typed=True, speaker=True) for name in ("Ilka", "William Soby")]
    voice = draw(st.sampled_from([THE_USER, *named]))
    return draw(st.sampled_from([voice, Reference(name="Ilka", type="person", same_as=voice)]))


def assignment(reference):
    return uuid5(NAMESPACE_OID, reference.model_dump_json())


@st.composite
def memories(draw):
    found = draw(st.lists(references() | speakers(), min_size=2, max_size=8, unique=True))
    pairs = st.lists(st.sampled_from(found).map(assignment), min_size=2, max_size=2, unique=True)
    judgement = st.builds(lambda pair, same: Judgement(*pair, same), pairs, st.booleans())
    return found, draw(st.lists(judgement, max_size=3))


def entities(found, judgements):
    clusters = cluster_references({assignment(ref): ref for ref in found}, judgements, "ilka", Vocabulary())
    groups = {frozenset(node.id for node in group) for group in clusters.groups}
    return groups, {frozenset((first, second)) for first, second, _ in clusters.suggestions}


@settings(max_examples=300)
@given(memories(), st.randoms(use_true_random=False))
def test_any_order_with_any_duplicates_gives_the_same_entities(memory, random):
    def shuffled_with_duplicates(items):
        more = items + random.sample(items, random.randint(0, len(items)))
        return random.sample(more, len(more))

    found, judgements = memory
    assert entities(*map(shuffled_with_duplicates, memory)) == entities(found, judgements)


@settings(max_examples=300)
@given(memories())
def test_every_reference_is_in_one_entity_with_those_judged_the_same(memory):
    found, judgements = memory
    groups, _ = entities(found, judgements)
    assert sorted(member for group in groups for member in group) == sorted(map(assignment, found))
    for judgement in judgements:
        assert not judgement.same or any({judgement.kept, judgement.other} <= group for group in groups)


@settings(max_examples=300)
@given(memories(), st.data())
def test_erasing_a_reference_equals_never_having_had_it(memory, data):
    found, judgements = memory
    erased = data.draw(st.sampled_from(found))
    left = [reference for reference in found if reference != erased]
    never_had = entities(left, [j for j in judgements if assignment(erased) not in (j.kept, j.other)])

    entities(found, judgements)
    # Verdicts that still name the erased reference must not bridge or part the others.
    assert entities(left, judgements) == never_had


@settings(max_examples=300)
@given(st.lists(references() | speakers(), max_size=8, unique=True))
def test_the_user_is_nobody_who_only_shares_a_part_of_the_name(found):
    found = [THE_USER, *found]
    groups, _ = entities(found, [])
    (own,) = [group for group in groups if assignment(THE_USER) in group]
    assert not [ref for ref in found if ref.name in ("Ilka Soby", "Ilka Dane") and assignment(ref) in own]
