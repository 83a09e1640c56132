"""A key that is limited to channels."""

import re

import pytest

from tests.support.furnished import furnish


def limit(memory, *channels):
    key = memory.http.post("/v1/keys", json={"name": memory.name, "scope": "write", "channels": channels}).json()["key"]
    memory.http.headers["Authorization"] = f"Bearer {key}"


def test_no_route_shows_or_changes_another_channel(make_memory):
    owner = make_memory()
    theirs = furnish(owner)
    before = owner.call("GET", "/export")
    limit(memory := make_memory(owner.name), "work")
    for template, methods in memory.http.get("/openapi.json").json()["paths"].items():
        if (path := template.removeprefix("/v1/users/{user}")) == template:
            continue
        path = re.sub(r"([\w-]+)/{\w+}", lambda part: f"{part[1]}/{theirs[part[1]]}", path)
        for method in methods:
            for channel in ("work", "_global", "*", None):
                fields = {"channel": channel} if channel else {}
                body = {"query": "Where does Anna work, and where do I live? ferries", "conversation": "c1"} | fields
                if method in ("put", "patch"):
                    body = {"content": "Mine."} | fields if method == "put" else {"text": "Mine."}
                reply = memory.request(method, path, None if method in ("get", "delete") else body, **fields)
                assert reply.status_code < 500 and not re.search("Lisbon|Oslo|Norvik|ferries", reply.text), (
                    method,
                    path,
                )
    assert owner.call("GET", "/export") == before


def test_it_works_in_its_own_channel(make_memory):
    owner = make_memory()
    owner.say("My phone number is 555 0100 200.", id="own", conversation="own")
    limit(memory := make_memory(owner.name), "work")
    memory.say("I use Rust at work.", "Please forget my phone number.", channel="work")
    assert memory.recalled("What do I use at work?", channel="work") == ["I use Rust at work."]
    (fact,) = memory.items("/facts", channel="work")
    assert memory.call("PATCH", f"/facts/{fact['id']}", {"text": "I use Go at work."})["channel"] == "work"
    phone = owner.fact("555")
    assert phone["status"] == "current"
    refused = [
        ("/turns", {"turns": [{"content": "x"}]}),
        ("/turns", {"turns": [{"content": "x", "conversation": "c1"}], "transcript": True}),
        ("/facts", {"text": "x", "channel": "work", "supersedes": phone["id"]}),
        ("/facts", {"text": "x", "channel": "work", "entities": [{"id": phone["subject_id"]}]}),
    ]
    assert {memory.request("POST", *request).status_code for request in refused} == {403}
    assert memory.http.get("/v1/caller").json()["channels"] == ["work"]


def test_it_sees_the_global_channel_if_that_is_listed(memory):
    memory.say("I live in Oslo.")
    limit(memory, "work", "_global")
    assert "I live in Oslo." in memory.recalled("Where do I live?", channel="work")
    assert "Oslo" in memory.call("GET", "/synopsis", channel="work")["text"]


@pytest.mark.parametrize("key", [{"scope": "admin", "channels": ["a"]}, {"scope": "read", "other_users": ["a"]}])
def test_limits_that_would_not_hold_are_refused(memory, key):
    assert memory.http.post("/v1/keys", json={"name": "k", **key}).status_code == 422
