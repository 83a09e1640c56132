"""A passing state fades by itself. A scripted LLM marks it, so that no test depends on the clause model."""

import json
from datetime import datetime, timedelta

import pytest

from benchmarks.scripted_llm import Reply, ScriptedLlm

HOME, ROME, FLU = "I live in Lund.", "I live in Rome for now.", "Anna has the flu."
CHESS, TASK = "Anna plays chess.", "I need to call Bo."


def read_turns(purpose, material):
    if purpose != "extract":
        return Reply(status=400)
    facts = [
        {"turn": turn["id"], "passing": turn["text"] in (ROME, FLU, TASK)}
        | dict.fromkeys(("quote", "text", "english"), turn["text"])
        | {"attribute": "state", "value": turn["text"]}
        for turn in json.loads(material)["turns"]
        if turn["extract"]
    ]
    return Reply({"facts": facts})


@pytest.fixture
def memory(make_memory):
    llm = ScriptedLlm(read_turns)
    yield make_memory(llm_url=llm.url)
    llm.close()


@pytest.fixture
def day(clock):
    """Gives the time so many days after the test began."""
    start = clock().replace(microsecond=0)
    return lambda number: (start + timedelta(days=number)).isoformat()


def assert_ends(fact, status, moment):
    assert (fact["status"], datetime.fromisoformat(fact["ended_at"])) == (status, datetime.fromisoformat(moment))


def recall_statuses(memory, query, **options):
    return {item["text"]: item["status"] for item in memory.recall(query, kinds=["fact"], **options)["items"]}


def test_a_passing_state_has_an_end_and_replaces_nothing(memory, day):
    memory.say(HOME, at=day(-9))
    memory.say(ROME, at=day(0))
    assert memory.statuses() == {HOME: "current", ROME: "current"}
    assert_ends(memory.fact("Rome"), "current", day(14))
    assert recall_statuses(memory, "Rome")[ROME] == "current"


def test_recall_knows_that_it_is_over_before_any_job_has_run(memory, clock, day):
    memory.say(CHESS, FLU, at=day(0))
    assert FLU in memory.recalled("Anna", kinds=["entity"])[0]
    clock.advance(days=15)
    assert recall_statuses(memory, "Does Anna have the flu?")[FLU] == "superseded"
    assert "no longer true since" in memory.recall("Does Anna have the flu?")["context"]
    assert memory.recalled("Anna", kinds=["entity"]) == [CHESS]
    assert "flu" not in memory.call("GET", "/synopsis")["text"]
    assert memory.recalled("What did Anna have before?", kinds=["fact"])[0] == FLU
    assert recall_statuses(memory, "flu", as_of=day(3))[FLU] == "current"
    assert recall_statuses(memory, "flu", known_at=day(3))[FLU] == "current"
    assert FLU not in recall_statuses(memory, "flu", as_of=day(14.5))


def test_the_pass_ends_it_and_has_the_summaries_rewritten(memory, clock, day):
    memory.say(CHESS, FLU, at=day(0))
    assert memory.run_job("passing") == {"ended": 0}
    clock.advance(days=20)
    assert (memory.run_job("passing", dry_run=True), memory.fact("flu")["status"]) == ({"ended": 1}, "current")
    assert [memory.run_job("passing") for _ in range(2)] == [{"ended": 1}, {"ended": 0}]
    memory.drain()
    assert_ends(memory.fact("flu"), "superseded", day(14))
    assert memory.entity("Anna")["summary"] == CHESS
    assert recall_statuses(memory, "flu", as_of=day(3))[FLU] == "current"
    memory.assert_graph_matches_a_rebuild()


@pytest.mark.parametrize("after_the_pass", [False, True])
def test_saying_it_again_in_time_extends_it_however_late_that_arrives(memory, day, after_the_pass):
    memory.say(FLU, at=day(-20))
    assert_ends(memory.fact("flu"), "current", day(-6))
    if after_the_pass:
        memory.run_job("passing")
    memory.say(FLU, at=day(-10))
    assert_ends(memory.fact("flu"), "current", day(4))


def test_saying_it_after_its_end_makes_a_new_fact(memory, day):
    memory.say(FLU, at=day(-300))
    memory.say(FLU, at=day(0))
    memory.run_job("passing")
    first, second = memory.facts()
    assert_ends(first, "superseded", day(-286))
    assert_ends(second, "current", day(14))
    assert FLU not in recall_statuses(memory, "flu", as_of=day(-100))


def test_a_pinned_fact_does_not_pass_until_it_is_unpinned(memory, day):
    memory.say(FLU, at=day(-20))
    path = f"/facts/{memory.fact('flu')['id']}"
    assert memory.call("PATCH", path, {"pinned": True})["ended_at"] is None
    assert (memory.run_job("passing"), recall_statuses(memory, "flu")) == ({"ended": 0}, {FLU: "current"})
    memory.call("PATCH", path, {"pinned": False})
    assert memory.run_job("passing") == {"ended": 1}
    assert memory.call("PATCH", path, {"pinned": True})["status"] == "current"


def test_a_persons_word_on_its_end_wins(memory, day):
    memory.say(FLU, at=day(-20))
    path = f"/facts/{memory.fact('flu')['id']}"
    memory.run_job("passing")
    assert memory.call("POST", f"{path}/reinstate")["ended_at"] is None
    assert memory.run_job("passing") == {"ended": 0}
    assert_ends(memory.call("POST", f"{path}/retire", {"ended_at": day(-1)}), "superseded", day(-1))


def test_time_alone_finishes_no_task(memory, day):
    memory.say(TASK, at=day(-20))
    assert memory.run_job("passing") == {"ended": 1}
    assert [task["status"] for task in memory.items("/tasks")] == ["open"]


def test_its_end_survives_export_and_import(memory, day):
    memory.say(FLU, at=day(-20))
    memory.say(ROME, at=day(0))
    memory.run_job("passing")
    envelope = memory.call("GET", "/export")
    memory.call("DELETE", "", confirm=memory.name)
    memory.call("POST", "/import", envelope)
    assert_ends(memory.fact("flu"), "superseded", day(-6))
    assert_ends(memory.fact("Rome"), "current", day(14))
    for unusable in ("2030-01-01T00:00:00", "9999-12-31T23:00:00-05:00"):
        envelope["claims"][0]["claim"]["passes_at"] = unusable
        refused = memory.request("POST", "/import", envelope)
        assert refused.status_code == 422 and "passes_at" in refused.text
