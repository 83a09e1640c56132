"""Whatever was merged, and however, each wording of it can be split off."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.unit.test_clustering_properties import assignment, entities, references, speakers
from turnkeep_schemas.claims import Reference
from turnkeep_services.memory.resolution.clustering import Judgement
from turnkeep_services.memory.resolution.splitting import Members


@st.composite
def merged_memories(draw):
    found = draw(st.lists(references() | speakers(), min_size=2, max_size=8, unique=True))
    found += [Reference(name="Tollan", same_as=known) for known in draw(st.lists(st.sampled_from(found), max_size=1))]
    pairs = st.lists(st.sampled_from(found).map(assignment), min_size=2, max_size=2, unique=True)
    return found, [Judgement(*pair, same=True) for pair in draw(st.lists(pairs, max_size=3))]


@settings(max_examples=300)
@given(merged_memories())
def test_every_member_of_an_entity_can_be_split_off(memory):
    found, merges = memory
    by_id = {assignment(reference): reference for reference in found}
    for group in entities(found, merges)[0]:
        own = [merge for merge in merges if merge.kept in group]
        members = Members({key: by_id[key] for key in sorted(group)}, min(group), own, "ilka")
        for key in group if len(group) > 1 else ():
            split = members.split_off_mention([key])
            assert key in split.leaving
            verdicts = [merge for merge in merges if (merge.kept in split.leaving) == (merge.other in split.leaving)]
            verdicts += [Judgement(kept, other, same=False) for kept in split.staying for other in split.leaving]
            after, _ = entities(found, verdicts)
            assert not [new for new in after if new.intersection(split.staying) and new.intersection(split.leaving)]
