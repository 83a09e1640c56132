"""A slot's facts depend on its claims and verdicts, and on nothing about how they arrived."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from uuid import UUID

from hypothesis import given, settings
from hypothesis import strategies as st

from turnkeep_schemas.claims import EXPLICIT, THE_USER, UNCERTAIN, Claim, Ending, Slot
from turnkeep_services.memory.contradiction.said import Said
from turnkeep_services.memory.contradiction.timeline import Verdict, replay_slot

START = datetime(2020, 1, 1, tzinfo=UTC)
TOWNS = st.sampled_from(["lund", "oslo", "riga"])


@st.composite
def said_claims(draw, number, holds):
    """One turn's claim about a home: stated, denied, hedged, corrected, back-dated or ended."""
    town, at = draw(TOWNS), START + timedelta(days=draw(st.sampled_from([0, 1, 100, 400])))
    days_ago = draw(st.sampled_from([None, None, 30, 3000]))
    is_ending = draw(st.integers(0, 5)) == 0
    claim = Claim(
        text=town,
        start=0,
        end=len(town),
        subject=THE_USER,
        relation="live in",
        slot=Slot(owner=THE_USER, attribute="home", holds=holds, value=(town,)),
        heads=(town,),
        endings=(Ending(terms=(town,)),) if is_ending else (),
        state=not is_ending,
        negated=draw(st.integers(0, 5)) == 0,
        cue=draw(st.sampled_from([None, None, "change", "addition", "correction"])),
        confidence=draw(st.sampled_from([EXPLICIT, EXPLICIT, UNCERTAIN])),
        tense="past" if days_ago else "current",
        occurred_at=at - timedelta(days=days_ago) if days_ago else None,
    )
    return Said(UUID(int=number), claim, UUID(int=1000 + number), UUID(int=0), at, (0, number))


@st.composite
def slots(draw):
    holds = draw(st.sampled_from(["many", "cued", "unclear", "one", "fixed"]))
    claims = [draw(said_claims(number, holds)) for number in range(draw(st.integers(1, 7)))]
    ids = st.sampled_from([said.id for said in claims])
    verdict = st.builds(Verdict, st.sampled_from(["ended", "retracted", "compatible"]), ids, ids)
    return claims, draw(st.lists(verdict, max_size=2, unique_by=lambda verdict: verdict.claim))


def facts(claims, verdicts):
    return [
        ([said.id for said in run.claims], run.validity, run.valid_from, run.ended_at, run.ended_by)
        for run in replay_slot(claims, verdicts)
    ]


@settings(max_examples=300)
@given(slots(), st.randoms(use_true_random=False))
def test_any_order_gives_the_same_facts(slot, random):
    claims, verdicts = slot
    shuffled = random.sample(claims, len(claims)), random.sample(verdicts, len(verdicts))
    assert facts(*shuffled) == facts(claims, verdicts)


@settings(max_examples=300)
@given(slots())
def test_every_claim_supports_exactly_one_fact(slot):
    claims, verdicts = slot
    assert sorted(claim for members, *_ in facts(claims, verdicts) for claim in members) == [s.id for s in claims]


@settings(max_examples=300)
@given(slots(), st.data())
def test_a_claim_said_twice_over_leaves_the_same_things_standing(slot, data):
    def standing(claims):
        return [(run.lead.id, run.validity) for run in replay_slot(claims) if run.validity in ("holds", "disputed")]

    claims, _ = slot
    doubled = data.draw(st.lists(st.sampled_from(claims), unique=True))
    copies = [replace(said, id=UUID(int=said.id.int + 100)) for said in doubled]
    assert standing(claims + copies) == standing(claims)


@settings(max_examples=300)
@given(slots(), st.data())
def test_erasing_a_claim_equals_never_having_had_it(slot, data):
    claims, verdicts = slot
    erased = data.draw(st.sampled_from(claims))
    untouched = [replace(said) for said in claims if said is not erased]
    never_had = facts(untouched, [v for v in verdicts if erased.id not in (v.claim, v.other)])

    facts(claims, verdicts)
    left = [said for said in claims if said is not erased]
    # Verdicts that still name the erased claim must have no effect either.
    left_verdicts = [v for v in verdicts if v.verdict == "compatible" or v.claim == erased.id or v.other != erased.id]
    assert facts(left, left_verdicts) == never_had
    assert all(ended_by != erased.id for *_, ended_by in never_had)


def said_of_a_trip(number, town, cue=None):
    slot = Slot(owner=THE_USER, attribute="trip", holds="one", value=(town,))
    claim = Claim(text=town, start=0, end=4, subject=THE_USER, relation="visit", slot=slot, state=False, cue=cue)
    return Said(UUID(int=number), claim, UUID(int=1000 + number), UUID(int=0), START + timedelta(minutes=number))


def test_a_correction_said_again_takes_back_only_what_was_said_since():
    told = [("lund", None), ("oslo", None), ("riga", "correction"), ("riga", "correction")]
    told += [("bern", None), ("riga", "correction")]
    runs = replay_slot([said_of_a_trip(number, town, cue) for number, (town, cue) in enumerate(told)])
    assert [run.lead.claim.text for run in runs if run.validity == "retracted"] == ["oslo", "bern"]
