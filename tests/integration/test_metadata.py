"""Filters by metadata, recall over several users, and expiry."""

import json
from datetime import UTC, datetime, timedelta

import pytest


@pytest.fixture(params=["held in memory", "searched in Postgres"])
def labelled(request, make_memory):
    memory = make_memory(**({"recall_held_turns": 1} if "Postgres" in request.param else {}))
    memory.say("My dog Rex is a beagle.", agent_id="vet", metadata={"tags": ["pets", "home"]})
    memory.say("My dog Luna is a poodle.", agent_id="groomer", run_id=7)
    memory.say("Always answer in French.", agent_id="groomer")
    return memory


def test_facts_inherit_metadata_and_every_read_can_be_filtered_by_it(labelled):
    assert labelled.fact("poodle")["metadata"] == {"agent_id": "groomer", "run_id": 7}
    for wanted in ({"agent_id": "vet"}, {"tags": ["pets"]}):
        items = labelled.recall("What breed is my dog?", metadata=wanted, min_relevance=0)["items"]
        assert items and all("Rex" in item["text"] and item["metadata"]["agent_id"] == "vet" for item in items)
        assert all("Rex" in fact["text"] for fact in labelled.facts(metadata=json.dumps(wanted)))
        assert [turn["id"] for turn in labelled.items("/turns", metadata=json.dumps(wanted))] == ["t1"]
        for query in ("What breed is my dog?", None):
            block = labelled.call("POST", "/context", {"query": query, "metadata": wanted})["context"]
            assert "Rex" in block and "Luna" not in block and "French" not in block
    assert labelled.recalled("What breed is my dog?", metadata={"agent_id": "nobody"}) == []


def test_a_fact_said_to_two_agents_shows_each_its_own_metadata(memory):
    for agent in ("a", "b"):
        memory.say("I live in Oslo.", agent_id=agent)
    for agent in ("a", "b"):
        (item,) = memory.recall("Where do I live?", kinds=["fact"], metadata={"agent_id": agent})["items"]
        assert item["metadata"] == {"agent_id": agent}


@pytest.mark.parametrize("wrong", ["vet", "[1]", '{"a": NaN}'])
def test_a_filter_that_is_no_json_object_is_refused(memory, wrong):
    reply = memory.request("GET", "/facts", metadata=wrong)
    assert reply.status_code == 422 and "metadata" in reply.json()["detail"]


def test_one_recall_draws_on_a_person_and_a_team_that_the_key_covers(make_memory):
    person, team, stranger = make_memory(), make_memory(), make_memory()
    person.say("I deploy from my laptop on Fridays.")
    team.say("We deploy to staging before production.")
    wanted = {"name": "k", "scope": "read", "user": person.name, "other_users": [team.name]}
    person.http.headers["Authorization"] = f"Bearer {person.http.post('/v1/keys', json=wanted).json()['key']}"
    items = person.recall("How do we deploy?", other_users=[team.name], kinds=["fact"])["items"]
    assert {(item["user"], "staging" in item["text"]) for item in items} == {(None, False), (team.name, True)}
    block = person.call("POST", "/context", {"query": "How do we deploy?", "other_users": [team.name]})["context"]
    assert f"memory of {team.name}] We deploy to staging" in block
    for route in ("/recall", "/context"):
        assert person.request("POST", route, {"query": "x", "other_users": [stranger.name]}).status_code == 403


def in_days(days):
    return (datetime.now(UTC) + timedelta(days=days)).isoformat()


def test_what_rests_on_an_expired_turn_alone_is_gone_at_once_and_can_be_restored(memory, clock):
    memory.say("I live in Lisbon.", "I keep bees.")
    memory.say("I moved to Oslo.", "I keep bees.", expires_at=in_days(1))
    memory.call("POST", "/facts", {"text": "My locker is number 12.", "expires_at": in_days(1)})
    memory.drain()
    assert memory.fact("Oslo")["expires_at"] and not memory.fact("bees")["expires_at"]
    clock.advance(days=2)
    assert "Oslo" not in str(memory.recall("Where do I live?"))
    assert {fact["text"] for fact in memory.items("/facts")} == {"I live in Lisbon.", "I keep bees."}
    memory.call("POST", "/turns/t3/restore")
    assert memory.fact("Oslo")["status"] == "current"


def test_the_hourly_pass_expires_a_turn_that_nobody_reads_and_an_export_keeps_the_time(make_memory, clock):
    memory, copy = make_memory(), make_memory()
    memory.say("I keep bees.", expiration_date=in_days(1)[:10])
    copy.call("POST", "/import", memory.call("GET", "/export"))
    assert copy.items("/turns")[0]["expires_at"] == f"{in_days(1)[:10]}T23:59:59.999999Z"
    clock.advance(days=3)
    assert memory.run_job("expiry") == {"expired": 1}
