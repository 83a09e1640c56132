import json

import pytest

from turnkeep_services.intake import from_stream
from turnkeep_services.pipeline import progress


def held(memory, conversation="live"):
    return memory.call("GET", f"/conversations/{conversation}/working-memory")


def scratch(memory, key, text, conversation="live", **fields):
    return memory.request("PUT", f"/conversations/{conversation}/scratch/{key}", {"text": text, **fields})


def test_a_turn_is_found_before_any_worker_has_seen_it_and_only_once_afterwards(memory):
    memory.publish("The gate code is 4471, by the way.")
    answer = memory.recall("What is the gate code?")
    assert ([item["turns"] for item in answer["items"]], answer["degraded"]) == ([["t1"]], [])
    memory.drain()
    assert len(memory.recall("What is the gate code?", kinds=["turn"], explain=True)["items"]) == 1


def test_the_live_conversation_is_found_behind_an_import(memory):
    memory.publish("The gate code is 4471.", conversation="live")
    memory.publish(*[f"Old line {number}." for number in range(60)], conversation="history")
    assert memory.recalled("gate code") == []
    assert memory.recalled("gate code", conversation="live") == ["The gate code is 4471."]


def test_it_holds_the_last_fifty_turns_with_a_ttl(memory):
    turns = [{"content": f"line {number}", "conversation": "live"} for number in range(60)]
    memory.call("POST", "/turns", {"turns": turns})
    assert [turn["content"] for turn in held(memory)["turns"]] == [f"line {number}" for number in range(10, 60)]
    scratch(memory, "goal", "Book a ferry.")
    keys = list(memory.runtime.redis.scan_iter(f"turnkeep:memory:{memory.id}*"))
    assert len(keys) == 3
    assert all(0 < memory.runtime.redis.ttl(key) <= 86_400 for key in keys)
    memory.call("DELETE", "/conversations/live/working-memory")
    assert held(memory) == {"turns": [], "scratch": [], "expires_at": None}
    assert len(memory.items("/turns")) == 60


def test_scratch_is_searched_only_from_its_conversation(memory):
    scratch(memory, "forecast", "Heavy rain is expected in Bergen.", kind="tool_output")
    scratch(memory, "goal", "Find a birthday present.", kind="goal")
    (item,) = memory.recall("Will the weather be wet?", conversation="live")["items"]
    assert (item["kind"], item["id"]) == ("scratch", "forecast")
    assert memory.recalled("rain in Bergen") == memory.recalled("rain in Bergen", conversation="other") == []
    memory.call("DELETE", "/conversations/live/scratch/forecast")
    assert [entry["id"] for entry in held(memory)["scratch"]] == ["goal"]


def test_scratch_has_a_limit(memory, monkeypatch):
    monkeypatch.setattr("turnkeep_services.memory.working_memory.MAX_SCRATCH_ENTRIES", 1)
    assert [scratch(memory, key, "x").status_code for key in "aab"] == [200, 200, 413]


def test_an_erasure_takes_only_the_scratch_that_holds_its_words(memory):
    memory.say("I bank with Quillon Savings.")
    scratch(memory, "balance", "Quillon Savings: 40 euros")
    scratch(memory, "goal", "Book a ferry.")
    assert memory.call("POST", "/forget", {"about": "Quillon", "permanent": True})["counts"]["scratch"] == 1
    assert len(held(memory)["scratch"]) == 2
    memory.call("POST", "/forget", {"about": "Quillon", "permanent": True, "confirm": True})
    assert [entry["id"] for entry in held(memory)["scratch"]] == ["goal"]


def test_what_was_erased_while_redis_was_away_is_not_read_and_is_swept(make_memory, closed_port):
    memory = make_memory()
    scratch(memory, "balance", "Quillon Savings: 40 euros")
    cut_off = make_memory(memory.name, redis_url=f"redis://127.0.0.1:{closed_port}")
    cut_off.call("POST", "/forget", {"about": "Quillon", "permanent": True, "confirm": True})
    assert held(memory)["scratch"] == []
    progress.sweep(memory.runtime)
    assert not list(memory.runtime.redis.scan_iter(f"turnkeep:memory:{memory.id}*"))
    assert scratch(memory, "goal", "Book a ferry.").status_code == 200


@pytest.mark.parametrize("way", ["route", "first turn"])
def test_with_memory_off_nothing_is_stored_or_recalled(memory, way):
    memory.say("I keep bees.")
    if way == "route":
        assert memory.call("PUT", "/conversations/quiet", {"memory": False})["memory"] is False
    first = memory.publish("I play the oboe.", conversation="quiet", memory=False if way == "first turn" else None)
    memory.run_job("cleanup")
    memory.runtime.stream.publish([json.dumps({"user": memory.name, "conversation": "quiet", "content": "An oboe!"})])
    from_stream.consume(memory.runtime)
    memory.drain()
    assert (first["accepted"], first["duplicates"], first["skipped"]) == (0, 0, 1)
    assert "oboe" not in str(memory.call("GET", "/export"))
    assert memory.recalled("bees", conversation="quiet") == []
    assert scratch(memory, "note", "x", "quiet").status_code == 409


@pytest.mark.parametrize("chosen", [True, False])
def test_the_choice_locks_at_the_first_turn(memory, chosen):
    for choice in (not chosen, chosen):
        memory.call("PUT", "/conversations/c", {"memory": choice})
    memory.publish("Hello there.", conversation="c")
    assert memory.request("PUT", "/conversations/c", {"memory": not chosen}).status_code == 409
    assert memory.request("PUT", "/conversations/c", {"memory": chosen}).status_code == 200
    refused = memory.request("POST", "/turns", {"turns": [{"content": "x", "conversation": "c", "memory": not chosen}]})
    assert (refused.status_code, refused.json()["errors"][0]["field"]) == (409, "turns.0.memory")
    assert len(memory.items("/turns")) == chosen
