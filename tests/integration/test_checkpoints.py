def save(memory, project, state, **fields):
    reply = memory.request("PUT", f"/checkpoints/{project}", {"state": state, **fields})
    assert (reply.status_code, reply.json()["fact"]) == (202, None)
    memory.drain()


def read(memory, project, **query):
    return memory.call("GET", f"/checkpoints/{project}", **query)["fact"]


def test_a_checkpoint_replaces_the_last_one_of_exactly_that_name(memory):
    save(memory, "Skylark", "The parser works.")
    save(memory, "Skylark Mobile", "Not begun.")
    save(memory, "skylark", "The tests fail.", files=["parser.py"])
    assert (read(memory, "SKYLARK")["text"], read(memory, "Skylark")["files"]) == ("The tests fail.", ["parser.py"])
    assert memory.statuses() == {
        "The parser works.": "superseded",
        "Not begun.": "current",
        "The tests fail.": "current",
    }
    assert memory.request("GET", "/checkpoints/Skylarks").status_code == 404


def test_a_channel_sees_its_own_checkpoint_and_the_global_one(memory):
    save(memory, "acme%2Fapi", "Planned.")
    save(memory, "acme%2Fapi", "Half done.", channel="team")
    assert read(memory, "acme%2Fapi", channel="team")["text"] == "Half done."
    assert read(memory, "acme%2Fapi", channel="other")["text"] == read(memory, "acme%2Fapi")["text"] == "Planned."


def test_a_resent_checkpoint_is_stored_once_and_wait_returns_its_fact(memory):
    save(memory, "Skylark", "The parser works.", id="first")
    again = memory.request("PUT", "/checkpoints/Skylark", {"state": "The parser works.", "id": "first"}, wait=True)
    assert (again.status_code, again.json()["fact"]["text"]) == (200, "The parser works.")
    assert len(memory.items("/turns")) == 1


def test_a_checkpoint_in_the_form_of_release_0_1_0_is_found_and_replaced(memory):
    released = {
        "text": "The parser works.",
        "entities": [{"name": "Skylark  Mobile", "type": "project"}],
        "kind": "checkpoint",
        "attribute": "checkpoint of skylark mobile",
        "tags": ["checkpoint of skylark mobile"],
        "replaces": True,
        "conversation": "_mcp",
    }
    memory.call("POST", "/facts", released)
    memory.drain()
    assert read(memory, "Skylark  Mobile")["text"] == "The parser works."
    save(memory, "Skylark Mobile", "It has shipped.")
    assert memory.statuses() == {"The parser works.": "superseded", "It has shipped.": "current"}
