"""What one user does, or one turn, holds up nobody else."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from uuid import uuid4

import pytest
from fastapi.testclient import TestClient
from neo4j.exceptions import Neo4jError

from tests.support.system import eventually
from turnkeep.api import app
from turnkeep_infra import queues
from turnkeep_infra.graph import store
from turnkeep_infra.postgres import database, queries
from turnkeep_services.core import apart
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import changing
from turnkeep_services.documents import pace
from turnkeep_services.intake import from_stream
from turnkeep_services.memory.revision import Revision
from turnkeep_services.pipeline.projection.project import project


def check_of(memory, name):
    return next(check for check in memory.http.get("/health").json()["checks"] if check["name"] == name)


def test_a_turn_whose_transaction_always_times_out_becomes_a_dead_letter(make_memory, monkeypatch):
    def dawdle(revision):
        revision._tx.connection.execute("SET LOCAL idle_in_transaction_session_timeout = 10")
        time.sleep(0.1)
        revision._tx.run(queries.users.lock)

    memory = make_memory(max_attempts=2)
    monkeypatch.setattr(Revision, "apply_changes", dawdle)
    memory.say("I keep bees.")
    (letter,) = memory.items("/dead-letters")
    assert letter["stage"] == "consolidate" and "Postgres" in letter["reason"]


def test_a_queue_holds_one_message_for_a_user_until_it_is_lost(memory, monkeypatch):
    waking, length = memory.runtime.queues, lambda: memory.runtime.redis.llen(f"{queues.KEY_PREFIX}project")
    memory.runtime.redis.delete(f"{queues.KEY_PREFIX}project")
    monkeypatch.setattr(queues, "_LOST_SECONDS", 0)
    for _ in range(5):
        waking.forget_lost_messages()
        waking.wake("project", memory.id)
    assert length() == 1
    memory.runtime.redis.delete(f"{queues.KEY_PREFIX}project")
    waking.forget_lost_messages()
    waking.wake("project", memory.id)
    assert length() == 1


def test_the_stream_passes_a_user_who_is_being_erased_and_keeps_their_order(make_memory):
    busy, other, held = make_memory(), make_memory(), from_stream.Held()

    def publish_and_consume(user, text):
        busy.runtime.stream.publish([json.dumps({"user": user.name, "content": text})])
        while from_stream.consume(busy.runtime, held=held):
            pass

    with changing(busy.runtime, busy.id, WORKER, busy.name, close_intake=True):
        publish_and_consume(busy, "one")
        publish_and_consume(other, "passing")
        assert len(other.items("/turns")) == 1 and busy.items("/turns") == []
    publish_and_consume(busy, "two")
    assert [turn["content"] for turn in busy.items("/turns")] == ["one", "two"]
    assert busy.runtime.stream.length() == 0


def test_publishing_and_erasing_at_once_never_deadlock(memory):
    def publish_or_erase(number):
        if number % 3:
            return memory.request("POST", "/turns", {"turns": [{"content": f"Note {number}"}]}).status_code
        return memory.request("DELETE", "", confirm=memory.name).status_code

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(publish_or_erase, range(120))) == {200, 202}


def test_requests_that_wait_for_one_user_leave_connections_for_the_rest(make_memory):
    busy = make_memory()
    with TestClient(app.create(busy.runtime), headers=busy.http.headers) as http, ThreadPoolExecutor(30) as threads:

        def publish(user):
            return http.post(f"/v1/users/{user}/turns", json={"turns": [{"content": "Hello"}]}).status_code

        with changing(busy.runtime, busy.id, WORKER, busy.name, close_intake=True):
            waiting = [threads.submit(publish, busy.name) for _ in range(30)]
            eventually(lambda: len(busy.sql("SELECT pid FROM pg_locks WHERE NOT granted")) >= 4)
            assert publish(uuid4().hex) == 202
            assert len(busy.sql("SELECT pid FROM pg_locks WHERE NOT granted")) == 4
        assert {reply.result() for reply in waiting} == {202}


def test_health_tells_of_a_pool_that_ran_dry(memory, monkeypatch):
    monkeypatch.setattr(database, "_NOTABLE_WAIT_SECONDS", 0.01)
    assert check_of(memory, "connections")["ok"]
    with ThreadPoolExecutor(1) as thread, ExitStack() as held:
        for _ in range(database._MOST_CONNECTIONS):
            held.enter_context(memory.runtime.recall_db.autocommit())
        thread.submit(memory.recall, "bees")
        eventually(lambda: not check_of(memory, "connections")["ok"])


def test_health_tells_when_neo4j_needs_a_restart_and_no_change_is_dropped(memory, monkeypatch):
    panic = Neo4jError._hydrate_neo4j(
        code="Neo.DatabaseError.Transaction.TransactionStartFailed",
        message="The database has encountered a critical error, and needs to be restarted.",
    )

    def refuse(graph, *_):
        with graph.session():
            raise panic

    with monkeypatch.context() as patch, pytest.raises(store.NeedsRestart):
        patch.setattr(store.Graph, "write", refuse)
        memory.say("I keep bees.")
    assert "restart it" in check_of(memory, "neo4j")["detail"]
    assert project(memory.runtime, memory.id) and check_of(memory, "neo4j")["ok"]
    assert memory.items("/dead-letters") == []


def test_a_body_is_not_read_for_a_wrong_key(memory):
    def body():
        raise AssertionError("the body was read")
        yield b""

    reply = memory.http.post("/v1/users/ana/turns", content=body(), headers={"Authorization": "Bearer wrong"})
    assert reply.status_code == 401


def test_an_oversized_body_gets_problem_details(memory):
    reply = memory.http.post("/v1/users/ana/turns", content=b" " * (app.MAX_BODY_BYTES + 1))
    assert (reply.status_code, reply.json()["status"]) == (413, 413)


def test_a_large_memory_is_exported_imported_and_erased_in_a_process_of_its_own(memory, monkeypatch):
    memory.say("I keep bees.", "I play the oboe.")
    inline = memory.request("GET", "/export").content
    assert inline.decode() == json.dumps(json.loads(inline), indent=2) + "\n"
    monkeypatch.setattr(apart, "_LARGE_TURNS", 1)
    assert memory.request("GET", "/export").content == inline
    assert memory.request("POST", "/import", {"format": "other"}).json()["errors"][0]["field"] == "format"
    assert memory.call("DELETE", "/conversations/c1", permanent=True)["counts"]["facts"] == 1


def test_a_document_of_the_largest_size_has_time_to_finish(stores):
    assert pace.find_time_limit(stores, 2_000_000) > pace.estimate_seconds(stores, 2_000_000) > stores.document_seconds


def test_a_user_keeps_one_process_busy_and_what_was_put_off_is_woken(make_memory, monkeypatch):
    memory, other, woken = make_memory(), make_memory(), []
    queues = memory.runtime.queues
    monkeypatch.setattr(queues, "wake", lambda stage, user: woken.append((stage, user)))
    with (
        queues.take_only_place("consolidate", memory.id) as first,
        queues.take_only_place("summarize", memory.id) as second,
        queues.take_only_place("summarize", other.id) as others,
    ):
        assert (first, second, others, woken) == (True, False, True, [])
    assert woken == [("summarize", memory.id)]
