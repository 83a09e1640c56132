"""Walks every route in the OpenAPI spec with keys that must not get in."""

import re
from uuid import uuid4

OPEN = {"/health"}
READS_BY_POST = ("/recall", "/explain")


def routes(memory):
    for template, methods in memory.http.get("/openapi.json").json()["paths"].items():
        path = re.sub(r"{\w+}", str(uuid4()), template.replace("{user}", memory.name).replace("{audience}", "public"))
        yield from ((method, template, path) for method in methods if template not in OPEN)


def statuses(memory, **key):
    headers = {"Authorization": ""}
    if key:
        headers["Authorization"] = f"Bearer {memory.http.post('/v1/keys', json={'name': 'test', **key}).json()['key']}"
    return {
        (m, template): memory.http.request(m, path, headers=headers).status_code for m, template, path in routes(memory)
    }


def let_in(found):
    return {route for route, status in found.items() if status not in (401, 403)}


def test_no_key_and_another_users_key_get_in_nowhere(memory):
    assert set(statuses(memory).values()) == {401}
    assert set(statuses(memory, scope="admin", user="someone else").values()) == {403}


def test_each_scope_gets_in_only_where_it_should(memory):
    every = {(method, template) for method, template, _ in routes(memory)}
    own = {route for route in every if "{user}" in route[1]}
    assert let_in(statuses(memory, scope="public")) == {("get", "/v1/users/{user}/public-summaries")}
    assert let_in(statuses(memory, scope="read")) == {(m, t) for m, t in own if m == "get" or t.endswith(READS_BY_POST)}
    assert let_in(statuses(memory, scope="write")) == let_in(statuses(memory, scope="admin", user=memory.name)) == own


def test_a_key_is_stored_as_a_hash_and_stamped_on_what_it_writes(memory):
    key = memory.http.post("/v1/keys", json={"name": "support bot", "scope": "write"}).json()["key"]
    memory.http.headers["Authorization"] = f"Bearer {key}"
    memory.publish("hello there")
    assert memory.items("/turns")[0]["writer"] == "support bot"
    assert key[3:] not in str(memory.sql("SELECT k::text FROM api_keys k"))
