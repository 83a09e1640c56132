import pytest

from turnkeep_schemas.errors import Unavailable
from turnkeep_services.extraction.rules.extractor import RuleExtractor
from turnkeep_services.memory.revision import Revision
from turnkeep_services.memory.summaries import compose
from turnkeep_services.pipeline import leases, progress
from turnkeep_services.pipeline.consolidate import consolidate
from turnkeep_services.pipeline.extract import extract


def expire_leases(memory):
    memory.sql("UPDATE turn_work SET next_attempt_at = now() WHERE user_id = %s", memory.id)


def test_a_turn_becomes_facts_entities_and_summaries(memory):
    memory.say("Hello! I live in Lisbon.", "I moved to Oslo last week.")
    old, new = memory.fact("Lisbon"), memory.fact("Oslo")
    assert (old["status"], old["superseded_by"], old["ended_at"]) == ("superseded", new["id"], new["occurred_at"])
    assert old["sources"] == [{"turn": "t1", "start": 7, "end": 23}]
    assert old["occurred_at"] < "2025" < old["learned_at"] < old["retired_at"]
    assert memory.entity("Oslo")["type"] == "place"
    assert memory.entity(memory.name)["summary"] == "I moved to Oslo last week (the week of 26 February 2024)."
    assert memory.call("GET", "/backlog")["pending"] == 0


def test_a_date_is_given_in_the_speakers_time_zone(memory):
    memory.say("I bought a kayak yesterday.", at="2024-03-01T00:30:00+09:00")
    assert memory.fact("kayak")["occurred_at"] == "2024-02-29T00:00:00+09:00"


def test_a_fact_given_directly_takes_the_same_way(memory):
    memory.say("Nadia Brandt lives in Graz.")
    fact = {"text": "Nadia lives in Linz.", "entities": [{"name": "Nadia", "type": "person"}], "tags": ["move"]}
    memory.call("POST", "/facts", fact | {"domain": "friends"})
    memory.drain()
    new = memory.fact("Linz")
    assert (new["subject"], new["tags"], new["domain"]) == ("Nadia Brandt", ["move"], "friends")
    assert memory.fact("Graz")["status"] == "superseded"


def test_two_workers_with_the_same_turns_apply_them_once(memory):
    memory.publish("I play the oboe.")
    memory.drain([extract])
    slow = leases.take_lease(memory.runtime, memory.id, "consolidate", 10)
    expire_leases(memory)
    memory.drain()
    before = memory.actions()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(leases, "take_lease", lambda *_: slow)
        consolidate(memory.runtime, memory.id)
    assert (memory.actions(), before.count("fact.added")) == (before, 1)


def test_consolidation_waits_for_an_earlier_turn_that_is_being_extracted(memory):
    memory.publish("I play the oboe.")
    leases.take_lease(memory.runtime, memory.id, "extract", 1)
    memory.say("I play the harp.")
    assert memory.facts() == []
    expire_leases(memory)
    memory.drain()
    assert [fact["text"] for fact in memory.facts()] == ["I play the oboe.", "I play the harp."]


@pytest.mark.parametrize(
    ("owner", "name", "stage"), [(RuleExtractor, "extract", "extract"), (Revision, "replace_claims", "consolidate")]
)
def test_a_poison_turn_fails_alone(memory, monkeypatch, owner, name, stage):
    original = getattr(owner, name)

    def choking(first, batch):
        if "poison" in str(batch):
            raise ValueError("a message that quotes the poison")
        return original(first, batch)

    monkeypatch.setattr(owner, name, choking)
    memory.publish("I play the oboe.", "I collect poison rings.", "I play the harp.")
    memory.drain()
    (letter,) = memory.items("/dead-letters")
    assert (letter["turn"], letter["stage"]) == ("t2", stage)
    assert letter["reason"].startswith("ValueError") and "quotes" not in letter["reason"]
    assert [turn["stage"] for turn in memory.items("/turns")] == ["consolidated", "failed", "consolidated"]


def test_a_turn_that_keeps_killing_its_worker_becomes_a_dead_letter(memory):
    memory.publish("I play the oboe.")
    while leases.take_lease(memory.runtime, memory.id, "extract", 1):
        expire_leases(memory)
    assert "died" in memory.items("/dead-letters")[0]["reason"]


def test_an_outage_costs_no_attempt(memory, monkeypatch):
    def away(*_):
        raise Unavailable("away")

    memory.publish("I play the oboe.")
    with monkeypatch.context() as patch:
        patch.setattr(RuleExtractor, "extract", away)
        for _ in range(memory.runtime.settings.max_attempts + 1):
            with pytest.raises(Unavailable):
                extract(memory.runtime, memory.id)
    memory.drain()
    assert len(memory.facts()) == 1


def test_a_turn_accepted_while_redis_is_away_is_woken_by_the_sweep(make_memory, closed_port, monkeypatch):
    cut_off = make_memory(redis_url=f"redis://127.0.0.1:{closed_port}")
    assert cut_off.publish("I play the oboe.")["accepted"] == 1
    runtime, sent = make_memory().runtime, []
    monkeypatch.setattr(runtime.queues, "send", lambda *message: sent.append(message))
    progress.sweep(runtime)
    progress.sweep(runtime)
    assert sent.count(("extract", str(cut_off.id))) == 1


def test_a_summary_that_cannot_be_written_blocks_no_other(memory, monkeypatch):
    private = compose.compose_private
    monkeypatch.setattr(
        compose, "compose_private", lambda entity, facts: 1 / 0 if entity["name"] == "Ivo" else private(entity, facts)
    )
    memory.say("Ivo plays chess. Runa plays golf.")
    assert [letter["stage"] for letter in memory.items("/dead-letters")] == ["summarize"]
    assert (memory.entity("Runa")["summary"], memory.call("GET", "/backlog")["pending"]) == ("Runa plays golf.", 0)


def test_small_batches_of_a_backlog_go_on_together_and_the_last_at_once(make_memory, monkeypatch):
    memory, woken = make_memory(batch_turns=16), []
    memory.publish(*["Hello"] * 56)
    monkeypatch.setattr(memory.runtime.queues, "is_anyone_chatting", lambda: False)
    monkeypatch.setattr(memory.runtime.queues, "wake", lambda stage, _: woken.append(stage))
    passed_on = []
    while extract(memory.runtime, memory.id):
        passed_on.append("consolidate" in woken)
        if passed_on[-1]:
            consolidate(memory.runtime, memory.id)
        woken.clear()
    assert passed_on == [False, True, False, True]


@pytest.mark.parametrize(("is_anyone_chatting", "order"), [(True, ["batch", "extract"]), (False, ["extract", "batch"])])
def test_a_backlog_queues_its_next_batch_behind_those_who_chat(make_memory, monkeypatch, is_anyone_chatting, order):
    memory, events = make_memory(batch_turns=3), []
    memory.publish(*["Hello"] * 9)
    monkeypatch.setattr(memory.runtime.queues, "is_anyone_chatting", lambda: is_anyone_chatting)
    monkeypatch.setattr(memory.runtime.queues, "wake", lambda stage, _: events.append(stage))
    monkeypatch.setattr(leases, "run_leased", lambda *_: events.append("batch"))
    extract(memory.runtime, memory.id)
    assert events[:2] == order
    expire_leases(memory)


def test_a_few_turns_beside_a_backlog_of_ones_own_are_no_chat(memory, monkeypatch):
    noted = []
    monkeypatch.setattr(memory.runtime.queues, "note_chatting", lambda _, is_chatting: noted.append(is_chatting))
    memory.publish("Hello")
    memory.publish(*["Hello"] * 20)
    memory.publish("Hello")
    memory.drain()
    memory.publish("Hello")
    assert noted == [True, False, False, True]
