"""What stays when another extractor reads the stored turns."""

import pytest

from tests.support.rereading import read_differently, reprocess
from turnkeep_schemas.claims import THE_USER, Claim, Reference, Slot
from turnkeep_services.extraction.rules.extractor import RuleExtractor
from turnkeep_services.extraction.utterance import Findings

TURN = "I live in Lund, been living there since May, and I keep bees."


def claim(text, start, end, attribute, value, target=None):
    slot = Slot(owner=THE_USER, attribute=attribute, value=(value,))
    return Claim(text=text, start=start, end=end, subject=THE_USER, relation=attribute, slot=slot, target=target)


LUND = claim("I live in Lund.", 0, 14, "home", "lund", Reference(name="Lund"))
BEES = claim("I keep bees.", 49, 60, "keep", "bees")
REWORDED = claim("Been living in Lund since May.", 10, 43, "stay", "lund", Reference(name="Lund", type="place"))
JOINED = claim("I live in Lund and I keep bees.", 0, 60, "note", "both")

ACTIONS = {
    "pinned": ("PATCH", "", {"pinned": True}),
    "trashed": ("DELETE", "", None),
    "retracted": ("POST", "/retire", {"retracted": True}),
}
each_action = pytest.mark.parametrize("action", ACTIONS)


@pytest.fixture
def readings(monkeypatch):
    """The claims that the extractor finds, by the turn's content."""
    found = {}
    monkeypatch.setattr(RuleExtractor, "extract", lambda _, turns: [Findings(found[turn.content]) for turn in turns])
    return found


def act_on(memory, word, action):
    method, path, body = ACTIONS[action]
    memory.call(method, f"/facts/{memory.fact(word)['id']}{path}", body)


def states(memory):
    return {fact["id"]: (fact["status"], fact["validity"], fact["pinned"]) for fact in memory.facts()}


@each_action
def test_a_reworded_fact_keeps_its_id_its_state_and_its_entity(memory, readings, action):
    readings[TURN] = [LUND, BEES]
    memory.say(TURN)
    act_on(memory, "Lund", action)
    before, lund = states(memory), memory.fact("Lund")["object_id"]
    readings[TURN] = [REWORDED, BEES]
    reprocess(memory)
    assert states(memory) == before
    assert (memory.fact("Lund")["text"], memory.fact("Lund")["object_id"]) == (REWORDED.text, lund)
    memory.assert_graph_matches_a_rebuild()


@each_action
@pytest.mark.parametrize(
    ("stored", "found"),
    [([LUND, BEES], [BEES]), ([LUND, BEES], [JOINED]), ([JOINED], [LUND, BEES])],
    ids=["lost", "joined", "split"],
)
def test_a_fact_with_no_single_heir_stays_as_it_is(memory, readings, action, stored, found):
    readings[TURN] = stored
    memory.say(TURN)
    act_on(memory, "Lund", action)
    before = states(memory), memory.statuses()
    readings[TURN] = found
    reprocess(memory)
    assert (states(memory), memory.statuses()) == before
    assert "vectors" not in memory.recall("Lund")["degraded"]


def test_a_fact_that_nobody_touched_goes_when_it_is_not_found(memory, readings):
    readings[TURN] = [LUND, BEES]
    memory.say(TURN)
    readings[TURN] = [BEES]
    reprocess(memory)
    assert list(memory.statuses()) == [BEES.text]


@each_action
def test_a_fact_that_was_said_twice_is_not_split_from_its_verdict(memory, readings, action):
    readings.update({TURN: [LUND], LUND.text: [LUND]})
    memory.say(TURN, LUND.text)
    act_on(memory, "Lund", action)
    before = states(memory)
    readings[TURN] = [REWORDED]
    reprocess(memory)
    assert states(memory) == before


@pytest.mark.parametrize("older", [None, "pinned"])
@pytest.mark.parametrize("action", ["pinned", "retracted"])
def test_a_fact_is_not_absorbed_by_an_older_one_that_it_now_repeats(memory, readings, action, older):
    readings.update({LUND.text: [LUND], TURN: [REWORDED]})
    memory.say(LUND.text, TURN)
    act_on(memory, "May", action)
    expected = {memory.fact("May")["id"]: states(memory)[memory.fact("May")["id"]]}
    if older:
        act_on(memory, "I live", older)
        expected = states(memory)
    readings[TURN] = [LUND.model_copy(update={"start": REWORDED.start, "end": REWORDED.end})]
    reprocess(memory)
    assert states(memory) == expected


def test_the_winner_of_a_review_stays_with_its_verdict(memory, readings):
    for year in ("1990", "1991"):
        text = f"I was born in {year}."
        slot = Slot(owner=THE_USER, attribute="birth", value=(year,), holds="fixed")
        readings[text] = [claim(text, 0, 18, "birth", year).model_copy(update={"slot": slot})]
    memory.say(*readings)
    (review,) = memory.items("/reviews")
    memory.call("POST", f"/reviews/{review['id']}", {"decision": "keep_old"})
    before = states(memory)
    readings["I was born in 1990."] = []
    reprocess(memory)
    assert states(memory) == before


def test_an_entity_with_a_pinned_summary_stays_when_nothing_names_it_any_more(memory, readings):
    readings[TURN] = [LUND, BEES]
    memory.say(TURN)
    lund = memory.entity("Lund")["id"]
    memory.call("PUT", f"/entities/{lund}/summaries/private/pin", {"text": "Home."})
    readings[TURN] = [BEES]
    reprocess(memory)
    assert (memory.entity("Lund")["id"], memory.entity("Lund")["summary"]) == (lund, "Home.")


def test_a_merge_outlasts_new_references_and_can_still_be_undone(memory, monkeypatch):
    memory.say("I met Bo Lind.", "I met Ivo Dahl.")
    bo, ivo = memory.entity("Bo Lind")["id"], memory.entity("Ivo Dahl")["id"]
    memory.call("POST", f"/entities/{ivo}/merge", {"into": bo})
    before = {entity["id"] for entity in memory.items("/entities")}
    read_differently(memory, monkeypatch)
    reprocess(memory)
    assert {entity["id"] for entity in memory.items("/entities")} == before
    memory.call("POST", f"/entities/{ivo}/unmerge")
    assert memory.entity("Ivo Dahl")["id"] == ivo


def test_a_pin_does_not_keep_words_that_were_edited_out_of_the_turn(memory, readings):
    readings.update({TURN: [LUND], "Nice weather.": []})
    memory.say(TURN)
    act_on(memory, "Lund", "pinned")
    envelope = memory.call("GET", "/export")
    envelope["turns"][0]["content"] = "Nice weather."
    memory.call("POST", "/import", envelope)
    memory.drain()
    assert memory.facts() == []
