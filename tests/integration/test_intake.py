import base64
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from turnkeep_infra.stream import STREAM, TurnStream
from turnkeep_schemas.errors import Unavailable
from turnkeep_services.intake import from_stream


def stream(memory, *turns):
    memory.runtime.stream.publish(t if isinstance(t, bytes) else json.dumps({"user": memory.name, **t}) for t in turns)


def consume(memory):
    while from_stream.consume(memory.runtime):
        pass


def test_the_same_id_again_is_a_duplicate(memory):
    turns = [{"id": "a", "content": "one"}, {"id": "b", "content": "two"}, {"id": "a", "content": "one"}]
    reply = memory.request("POST", "/turns", {"turns": turns})
    assert (reply.status_code, reply.json()) == (
        202,
        {"ids": ["a", "b", "a"], "accepted": 2, "duplicates": 1, "skipped": 0},
    )
    assert memory.call("POST", "/turns", {"turns": turns})["duplicates"] == 3
    assert memory.actions() == ["turn.accepted"] * 2


def test_the_same_id_with_other_content_refuses_the_whole_batch(memory):
    memory.publish("one")
    reply = memory.request("POST", "/turns", {"turns": [{"content": "new"}, {"id": "t1", "content": "other"}]})
    assert (reply.status_code, reply.json()["errors"][0]["field"]) == (409, "turns.1.id")
    assert [turn["content"] for turn in memory.items("/turns")] == ["one"]


def test_without_an_id_only_a_time_makes_a_turn_the_same_turn(memory):
    turns = [{"content": "timed", "at": "2024-01-01T10:00:00Z"}, {"content": "untimed"}]
    memory.call("POST", "/turns", {"turns": turns})
    assert memory.call("POST", "/turns", {"turns": turns})["accepted"] == 1


def test_a_resent_transcript_adds_only_its_tail(memory):
    chat = [{"role": role, "content": "ok"} for role in ("user", "assistant", "user")]
    memory.call("POST", "/turns", {"turns": chat[:2], "transcript": True})
    reply = memory.call("POST", "/turns", {"turns": chat, "transcript": True})
    assert (reply["accepted"], reply["duplicates"]) == (1, 2)


def test_requests_that_race_store_each_turn_once(memory):
    turns = [{"id": f"n{number}", "content": f"turn {number}"} for number in range(60)]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda step: memory.call("POST", "/turns", {"turns": turns[::step]}), (1, -1, 1, -1)))
    assert sum(reply["accepted"] for reply in replies) == len(memory.items("/turns")) == 60


@pytest.mark.parametrize(
    ("turn", "field"),
    [
        ({}, "turns.0.content"),
        ({"content": 5}, "turns.0.content"),
        ({"content": "x", "role": "robot"}, "turns.0.role"),
        ({"content": "x", "at": "soon"}, "turns.0.at"),
        ({"content": "x", "channel": "*"}, "turns.0.channel"),
        ({"content": "x", "user": "someone else"}, "turns.0.user"),
    ],
)
def test_a_bad_request_names_the_field(memory, turn, field):
    reply = memory.request("POST", "/turns", {"turns": [turn]})
    assert (reply.status_code, reply.headers["content-type"]) == (422, "application/problem+json")
    assert reply.json()["detail"].startswith(field)


def test_turns_are_listed_by_time_then_seq_then_acceptance_across_pages(memory):
    noon = "2024-01-01T12:00:00+02:00"
    turns = [
        {"content": "d", "at": "2024-01-01T11:00:00Z"},
        {"content": "b", "at": noon, "seq": 2},
        {"content": "c", "at": noon, "seq": 2},
        {"content": [{"type": "text", "text": "a"}, {"type": "image_url"}], "at": noon, "seq": 1},
        {"role": "tool", "content": "raw output", "tool_call_id": "x"},
    ]
    memory.call("POST", "/turns", {"turns": turns})
    first = memory.call("GET", "/turns", limit=2)
    second = memory.call("GET", "/turns", limit=2, cursor=first["next"])
    assert [turn["content"] for turn in first["items"] + second["items"]] == ["a", "b", "c", "d"]
    assert (first["items"][0]["at"], second["next"]) == (noon, None)
    assert memory.request("GET", "/turns", cursor="nonsense").status_code == 422


@pytest.mark.parametrize("name", ["a/b", "50%2F", "..", "Ünï çødé", "x'); DROP TABLE turns; --", "nul\x00", "a?b#c"])
def test_an_odd_name_is_plain_data(make_memory, name):
    memory = make_memory(name)
    stream(memory, {"content": "by stream \x00 \ud83d"})
    consume(memory)
    memory.publish("by http")
    assert {turn["content"] for turn in memory.items("/turns")} == {"by stream \ufffd \ufffd", "by http"}


def test_a_request_without_the_key_is_refused(memory):
    assert memory.http.get("/v1/users/x/turns", headers={"Authorization": "Bearer wrong"}).status_code == 401


def test_a_user_with_nothing_stored_has_empty_lists(memory):
    assert [memory.items(path) for path in ("/turns", "/facts", "/entities")] == [[], [], []]
    assert memory.recall("anything?")["items"] == []


def test_waiting_too_long_still_reports_the_turns_as_accepted(memory):
    reply = memory.request("POST", "/turns", {"turns": [{"content": "no worker runs"}]}, wait=True)
    assert (reply.status_code, memory.call("GET", "/backlog")["pending"]) == (202, 1)


def test_bad_stream_entries_become_dead_letters_and_the_rest_goes_on(memory):
    broken = b'{"user": "%s", "content": "\xff' % memory.name.encode()
    stream(
        memory, {"id": "a", "content": "one"}, broken, {"id": "a", "content": "other"}, {"at": "x"}, {"content": "two"}
    )
    consume(memory)
    letters = memory.items("/dead-letters")
    assert base64.b64decode(letters[0]["raw_base64"]) == broken
    assert sorted(letter["reason"].split(":")[0] for letter in letters) == ["content", "id", "not UTF-8 text"]
    assert [turn["door"] for turn in memory.items("/turns")] == ["stream", "stream"]
    assert (memory.call("GET", "/backlog")["failed"], memory.runtime.redis.xlen(STREAM)) == (3, 0)


def test_a_consumer_that_dies_after_its_commit_doubles_nothing(memory, monkeypatch):
    stream(memory, {"content": "no id and no time"}, {"content": 5})
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(TurnStream, "finish", lambda *_: 1 / 0)
        consume(memory)
    consume(memory)
    assert (len(memory.items("/turns")), len(memory.items("/dead-letters"))) == (1, 1)


def test_entries_stay_in_the_stream_while_postgres_is_away(make_memory, closed_port):
    memory = make_memory()
    stream(memory, {"content": "kept"})
    with pytest.raises(Unavailable):
        consume(make_memory(postgres_url=f"postgresql://127.0.0.1:{closed_port}/none"))
    assert memory.call("GET", "/backlog")["pending"] == 1
    consume(memory)
    assert [turn["content"] for turn in memory.items("/turns")] == ["kept"]


def test_after_a_user_is_erased_only_later_turns_are_accepted(memory):
    memory.say("I live in Riga.")
    stream(memory, {"content": "published before"})
    assert memory.request("DELETE", "", confirm="someone else").status_code == 422
    assert memory.call("DELETE", "", confirm=memory.name)["counts"]["facts"] == 1
    stream(memory, {"content": "published after"})
    consume(memory)
    memory.drain()
    assert [turn["content"] for turn in memory.items("/turns")] == ["published after"]
    assert "Riga" not in str([memory.facts(), memory.graph()])


def test_json_sent_as_a_form_is_told_which_header_it_lacks(memory):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = memory.http.post(f"/v1/users/{memory.name}/turns", content='{"turns": [{"content": "Hi"}]}', headers=form)
    assert reply.status_code == 422 and "Content-Type: application/json" in reply.json()["detail"]
