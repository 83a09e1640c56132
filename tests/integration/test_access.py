"""Walks every route in the OpenAPI spec with keys that must not get in."""

import re
from uuid import uuid4

from tests.support.furnished import furnish

OPEN = {"/health", "/ready", "/live"}
READS_BY_POST = ("/context", "/recall", "/explain", "/challenge", "/connect")
ANY_KEY = {("get", "/v1/caller")}
# Valid bodies, by a route's last part or else its first, so that no route stops at validation.
BODIES = {
    "merge": {"into": str(uuid4())},
    "reviews": {"decision": "keep_both"},
    "insights": {"seen": True},
    "facts": {"text": "Mine."},
    "retire": {},
    "documents": {},
    "goals": {},
    "tasks": {},
    "reading": {"text": "Mine."},
    "entities": {},
}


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
    assert let_in(statuses(memory, scope="admin", user="someone else")) == ANY_KEY


def test_each_scope_gets_in_only_where_it_should(memory):
    every = {(method, template) for method, template, _ in routes(memory)}
    own = {route for route in every if "{user}" in route[1]}
    assert let_in(statuses(memory, scope="public")) - ANY_KEY == {("get", "/v1/users/{user}/public-summaries")}
    assert let_in(statuses(memory, scope="read")) - ANY_KEY == {
        (m, t) for m, t in own if m == "get" or t.endswith(READS_BY_POST)
    }
    assert (
        let_in(statuses(memory, scope="write"))
        == let_in(statuses(memory, scope="admin", user=memory.name))
        == own | ANY_KEY
    )


def test_another_users_ids_find_nothing_and_change_nothing(make_memory):
    victim, intruder = make_memory(), make_memory()
    theirs = furnish(victim)
    intruder.publish("I play the oboe.", id="own", conversation="own")
    intruder.drain()
    own = {"facts": intruder.fact("oboe")["id"], "entities": intruder.entity(intruder.name)["id"]}
    before = (
        victim.call("GET", "/export"),
        victim.graph(),
        victim.call("GET", "/conversations/c1/working-memory")["scratch"],
    )
    key = intruder.http.post("/v1/keys", json={"name": "k", "scope": "admin", "user": intruder.name}).json()["key"]
    intruder.http.headers["Authorization"] = f"Bearer {key}"

    for method, template, _ in routes(intruder):
        if template.count("{") > 1 and (path := template.removeprefix("/v1/users/{user}")) != template:
            path = re.sub(r"([\w-]+)/{\w+}", lambda part: f"{part[1]}/{theirs[part[1]]}", path)
            body = BODIES.get(path.split("/")[-1], BODIES.get(path.split("/")[1]))
            reply = intruder.request(method, path, body if method in ("post", "put", "patch") else None)
            named_by_uuid = re.search(r"[0-9a-f]{8}-", path)
            assert reply.status_code == 404 or (not named_by_uuid and reply.status_code < 500), (method, path)
            assert not re.search("Lisbon|Oslo|Norvik|ferries", reply.text)
    in_bodies = [
        ("PUT", f"/facts/{own['facts']}/links/{theirs['facts']}", None),
        ("POST", f"/facts/{own['facts']}/retire", {"superseded_by": theirs["facts"]}),
        ("POST", f"/entities/{own['entities']}/merge", {"into": theirs["entities"]}),
        ("POST", "/facts", {"text": "It is mine.", "entities": [{"id": theirs["entities"]}]}),
        ("POST", "/insights", {"text": "Mine.", "facts": [theirs["facts"]]}),
        ("POST", "/conversations/own/feedback", {"corrections": [{"fact": theirs["facts"]}]}),
    ]
    assert {intruder.request(*request).status_code for request in in_bodies} <= {404, 422}
    assert intruder.items("/facts", entity=theirs["entities"]) == intruder.items("/audit", fact=theirs["facts"]) == []
    intruder.drain()
    assert (
        victim.call("GET", "/export"),
        victim.graph(),
        victim.call("GET", "/conversations/c1/working-memory")["scratch"],
    ) == before


def test_a_revoked_key_gets_in_nowhere(memory):
    issued = memory.http.post("/v1/keys", json={"name": "old", "scope": "admin"}).json()
    memory.http.delete(f"/v1/keys/{issued['id']}")
    headers = {"Authorization": f"Bearer {issued['key']}"}
    assert {memory.http.request(m, path, headers=headers).status_code for m, _, path in routes(memory)} == {401}


def test_a_key_is_stored_as_a_hash_and_stamped_on_what_it_writes(memory):
    key = memory.http.post("/v1/keys", json={"name": "support bot", "scope": "write"}).json()["key"]
    memory.http.headers["Authorization"] = f"Bearer {key}"
    memory.publish("hello there")
    assert memory.items("/turns")[0]["writer"] == "support bot"
    assert key[3:] not in str(memory.sql("SELECT k::text FROM api_keys k"))


def test_a_key_for_one_user_names_them_before_anything_is_stored(memory):
    key = memory.http.post("/v1/keys", json={"name": "k", "scope": "write", "user": memory.name}).json()["key"]
    assert memory.http.get("/v1/caller", headers={"Authorization": f"Bearer {key}"}).json()["user"] == memory.name
