import json

import pytest

from turnkeep_services.extraction.rules.extractor import RuleExtractor
from turnkeep_services.intake import from_stream
from turnkeep_services.memory.summaries import rewrite
from turnkeep_services.pipeline.consolidate import consolidate
from turnkeep_services.pipeline.extract import extract
from turnkeep_services.pipeline.projection import project as project_stage
from turnkeep_services.pipeline.projection.project import project
from turnkeep_services.pipeline.summarize import summarize


def stream(memory, **turn):
    memory.runtime.stream.publish([json.dumps({"user": memory.name, **turn})])


def progress(memory, turn="t1"):
    return memory.call("GET", f"/turns/{turn}/progress")


def broken(*_):
    raise ValueError("a bug")


@pytest.fixture
def failed(memory, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(RuleExtractor, "extract", broken)
        memory.say("I play the oboe.")
    (letter,) = memory.items("/dead-letters")
    return letter


def test_a_turn_is_followed_from_the_stream_to_the_graph_and_out_again(memory):
    stream(memory, id="t1", content="I play the oboe.")
    stages = [progress(memory)["stage"]]
    from_stream.consume(memory.runtime)
    for stage in (extract, consolidate, summarize, project):
        stages.append(progress(memory)["stage"])
        memory.drain([stage])
    assert [*stages, progress(memory)["stage"]] == [
        "published", "accepted", "extracted", "consolidated", "summarized", "projected",
    ]  # fmt: skip
    assert progress(memory)["facts"] == [memory.fact("oboe")["id"]]
    assert memory.call("GET", "/turns/t1")["content"] == "I play the oboe."
    memory.call("DELETE", "/turns/t1", permanent=True)
    assert progress(memory)["stage"] == "erased"
    assert memory.request("GET", "/turns/t2/progress").status_code == 404


def test_a_failed_turn_says_why_and_is_applied_once_by_a_replay(memory, failed):
    assert (progress(memory)["stage"], progress(memory)["dead_letter"]) == ("failed", failed["id"])
    assert "ValueError" in memory.call("GET", f"/dead-letters/{failed['id']}")["reason"]
    assert memory.call("POST", f"/dead-letters/{failed['id']}/replay")["turn"] == "t1"
    assert memory.request("POST", f"/dead-letters/{failed['id']}/replay").status_code == 404
    memory.drain()
    assert memory.statuses() == {"I play the oboe.": "current"} and memory.items("/dead-letters") == []


def test_a_dropped_turn_is_still_found_by_its_words(memory, failed):
    memory.call("DELETE", f"/dead-letters/{failed['id']}")
    assert memory.items("/dead-letters") == [] and "dead_letter.dropped" in memory.actions()
    assert memory.recalled("oboe") == ["I play the oboe."]


def test_reprocessing_settles_a_failed_turns_dead_letter(memory, failed):
    memory.call("POST", "/reprocess")
    memory.drain()
    assert memory.facts() and memory.items("/dead-letters") == []


def test_a_refused_entry_stays_until_its_correction_is_accepted(memory):
    memory.say("I play the oboe.")
    stream(memory, id="t1", content="I keep bees.")
    from_stream.consume(memory.runtime)
    path = f"/dead-letters/{memory.items('/dead-letters')[0]['id']}/replay"
    assert memory.request("POST", path).status_code == 409
    assert memory.request("POST", path, {"turn": {"user": "someone else", "content": "Hi"}}).status_code == 422
    assert memory.call("POST", path, {"turn": {"id": "t9", "content": "I keep bees."}})["turn"] == "t9"
    memory.drain()
    assert memory.fact("bees") and memory.items("/dead-letters") == []


@pytest.mark.parametrize(("module", "name"), [(rewrite, "draft_summaries"), (project_stage, "Batch")])
def test_a_failed_summary_or_graph_write_is_made_good_by_a_replay(memory, monkeypatch, module, name):
    with monkeypatch.context() as patch:
        patch.setattr(module, name, broken)
        memory.say("I play the oboe.")
    letters = memory.items("/dead-letters")
    assert letters
    for letter in letters:
        assert memory.http.post(f"/v1/dead-letters/{letter['id']}/replay").status_code == 202
    memory.drain()
    assert memory.cypher("MATCH (s:Summary {user_key: $user}) RETURN s.text AS text") == [{"text": "I play the oboe."}]
