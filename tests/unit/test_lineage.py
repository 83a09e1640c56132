from uuid import uuid4

from turnkeep_services.memory.stable_ids import inherit_ids

A, B, C, SENIOR, JUNIOR = (uuid4() for _ in range(5))
ANCHORS = {SENIOR: A, JUNIOR: B}


def test_a_merge_keeps_the_senior_id_and_a_split_returns_the_other():
    merged = inherit_ids([[A, B]], ANCHORS, {A: SENIOR, B: JUNIOR})
    assert (merged.ids, merged.absorbed) == ([SENIOR], {JUNIOR: SENIOR})
    assert inherit_ids([[B], [A]], ANCHORS, {A: SENIOR, B: SENIOR}).ids == [JUNIOR, SENIOR]


def test_an_id_outlives_its_founder():
    assert inherit_ids([[C]], {SENIOR: A}, {C: SENIOR}).ids == [SENIOR]
    assert inherit_ids([[B]], ANCHORS, {B: SENIOR}).ids == [SENIOR]


def test_an_id_with_no_members_is_gone():
    assert inherit_ids([], {SENIOR: A}, {}).gone == [SENIOR]
