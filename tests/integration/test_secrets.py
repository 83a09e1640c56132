import json

import pytest

from turnkeep_services.intake import from_stream

TOKEN = "sk_" + "live_" + "4eC39HqLyjWDarjtT1zdp7dc"
SAID = {
    "Hunter22": "My wifi password is Hunter22.",
    "Sunflower": "My Netflix password is Sunflower.",
    TOKEN: f"My Stripe key is {TOKEN}.",
    "4111 1111 1111 1111": "My card number is 4111 1111 1111 1111.",
    "Pa55w0rd": "Our database is at postgres://app:Pa55w0rd@db.example.com/shop.",
}


def leaked(shown):
    return [secret for secret in SAID if secret.casefold() in str(shown).casefold()]


@pytest.fixture(scope="module")
def told(make_lasting_memory):
    memory = make_lasting_memory()
    memory.say("I live in Lund.", *SAID.values())
    return memory


def test_no_view_shows_a_secret(told):
    me = told.entity(told.name)["id"]
    for path in ("/entities", "/synopsis", "/index", "/graph", f"/nodes/{me}/neighbours", f"/entities/{me}/timeline"):
        assert not leaked(told.call("GET", path)), path
    for node in (me, *(fact["id"] for fact in told.facts())):
        assert not leaked(told.call("GET", f"/nodes/{node}"))
    for path in ("/profile", "/dossier"):
        assert not leaked(told.call("GET", path, entity=me)), path
    assert not leaked(told.request("GET", "/report").text)
    assert not leaked(told.sql("SELECT name, aliases FROM entities WHERE user_id = %s", told.id))
    assert not leaked(told.sql("SELECT text FROM summaries WHERE user_id = %s", told.id))
    assert not leaked(told.graph())
    assert not any(told.run_job("graph-health").get(name) for name in ("drifted", "missing"))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What's the wifi password?", ["Hunter22"]),
        ("my Stripe key", [TOKEN]),
        ("What is my card number?", ["4111 1111 1111 1111"]),
        ("What should I watch on Netflix?", []),
        ("wifi, Stripe, the database and Netflix", []),
    ],
)
def test_a_recall_gives_only_the_secret_that_it_asks_for(told, question, expected):
    found = told.recall(question, k=50)
    assert found["items"]
    assert leaked(found) == leaked(found["context"]) == expected


def test_the_lists_and_the_export_stay_whole(told):
    assert leaked(told.items("/turns")) == leaked(told.call("GET", "/export")) == list(SAID)
    assert told.fact("wifi")["text"] == SAID["Hunter22"]


def test_a_secret_that_the_llm_or_a_caller_names_is_no_entity(make_memory, llm):
    memory, text = make_memory(llm_url=llm.url), SAID["Hunter22"]
    found = {"turn": "t1", "quote": text, "text": text, "english": text, "subject": "Hunter22"}
    llm.script["extract"] = [{"facts": [found | {"entities": [{"name": "Hunter22", "type": "product"}]}]}]
    memory.say(text)
    memory.call("POST", "/facts", {"text": SAID[TOKEN], "entities": [{"name": TOKEN}]})
    memory.drain()
    assert leaked(memory.facts()) == ["Hunter22", TOKEN]
    assert not leaked(memory.sql("SELECT name, aliases FROM entities WHERE user_id = %s", memory.id))
    assert not leaked([request for purpose, request in llm.requests if purpose == "summarize"])


def test_a_bare_answer_to_a_question_for_a_secret_is_a_secret(memory):
    memory.say("What's your wifi password?", role="assistant", conversation="c")
    memory.say("Hunter22", conversation="c")
    assert not leaked([memory.call("GET", "/synopsis"), memory.items("/entities"), memory.recall("Is the wifi fast?")])
    assert leaked(memory.recall("What's the wifi password?")) == ["Hunter22"]


def test_with_redaction_no_secret_is_stored(make_memory):
    memory = make_memory(redact_secrets=True)
    memory.say(*SAID.values(), metadata={"password": "Sunflower"})
    memory.call("POST", "/facts", {"text": SAID["Hunter22"], "entities": [{"name": "Hunter22"}]})
    memory.call("POST", "/tasks", {"text": f"Revoke {TOKEN}"})
    memory.call("PUT", "/notes/context", {"text": SAID["Hunter22"]})
    memory.call("PUT", "/conversations/c1/scratch/key", {"text": TOKEN})
    memory.upload("notes.txt", SAID[TOKEN].encode())
    entry = json.dumps({"user": memory.name, "role": "nobody", "content": SAID["Hunter22"]})
    memory.runtime.stream.publish([entry, entry[:-1]])
    from_stream.consume(memory.runtime)
    assert not leaked(memory.facts())
    memory.drain()
    assert len(letters := memory.items("/dead-letters")) == 2
    assert not leaked([letters, memory.call("GET", "/export"), memory.call("GET", "/conversations/c1/working-memory")])
    assert memory.items("/turns")[0]["content"] == "My wifi password is <redacted>."


def test_with_redaction_duplicates_and_conflicts_are_told_apart(make_memory):
    memory = make_memory(redact_secrets=True)

    def publish(pin, **fields):
        return memory.request("POST", "/turns", {"turns": [{"content": f"My PIN is {pin}.", **fields}]})

    assert [publish(4821, id="a").json()["duplicates"] for _ in range(2)] == [0, 1]
    assert publish(9977, id="a").status_code == 409
    assert [publish(pin, at="2024-01-01T00:00:00Z").json()["accepted"] for pin in (4821, 9977, 4821)] == [1, 1, 0]
    memory.drain()
    memory.call("POST", "/import", memory.call("GET", "/export"))
    assert publish(4821, id="a").json()["duplicates"] == 1


@pytest.mark.parametrize("role", ["user", "assistant"])
def test_hidden_text_is_stored_but_never_recalled(memory, role):
    texts = ["<think>I keep zebras.</think>I play the oboe.", "I live in Lund. <private>I keep zebras."]
    memory.say(*texts, "<system-reminder>I keep zebras.</system-reminder>", role=role)
    assert memory.recalled("zebras") == []
    assert "I play the oboe." in memory.recalled("oboe")
    assert "zebras" not in str([memory.recall("oboe in Lund"), memory.facts()])
    assert [turn["content"] for turn in memory.items("/turns")][:2] == texts


def test_the_llm_is_sent_nothing_that_is_hidden_or_off_the_record(make_memory, llm):
    memory = make_memory(llm_url=llm.url)
    llm.script["extract"] = [{"facts": []}]
    memory.publish("<think>They keep zebras.", role="assistant", conversation="c")
    memory.publish("Don't remember this, but I keep zebras.", "I keep bees. <private>And zebras.", conversation="c")
    memory.drain()
    assert "bees" in str(llm.requests) and "zebras" not in str(llm.requests)
