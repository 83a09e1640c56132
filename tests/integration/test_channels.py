"""What is said in one channel does not show in another."""

import pytest

from turnkeep_services.memory import promotion

ELSEWHERE = ("Marsh", "therapist", "Quillon")


def use_often(memory):
    memory.sql("UPDATE facts SET recall_count = 6 WHERE user_id = %s", memory.id)


def drop_marks(memory):
    """Leave the claims as an older release stored them."""
    memory.sql("UPDATE claims SET body = body - 'sensitive' WHERE user_id = %s", memory.id)


def list_global_facts(memory):
    return [fact["text"] for fact in memory.facts(channel="_global")]


@pytest.mark.parametrize("is_marked", [True, False])
def test_nothing_sensitive_is_promoted(memory, monkeypatch, is_marked):
    monkeypatch.setattr(promotion, "_BATCH", 2)
    memory.say(
        "I take sertraline.",
        "I owe the bank 9,000 euros.",
        "My wife Lena lost her job.",
        "Lena plays chess.",
        "I am a Muslim.",
        "I was arrested in 2019.",
        "I work at Initech. That's confidential.",
        "I keep bees.",
        channel="coach",
    )
    if not is_marked:
        drop_marks(memory)
    use_often(memory)
    assert memory.run_job("promotion", dry_run=True) == memory.run_job("promotion") == {"promoted": 1}
    assert list_global_facts(memory) == ["I keep bees."]
    assert "sertraline" not in memory.call("GET", "/synopsis", channel="work")["text"]


def test_the_mark_alone_keeps_a_fact_in_its_channel(memory):
    memory.say("I keep bees.", channel="coach")
    memory.sql("""UPDATE claims SET body = body || '{"sensitive": true}' WHERE user_id = %s""", memory.id)
    use_often(memory)
    assert memory.run_job("promotion") == {"promoted": 0}


def test_a_request_for_confidence_covers_the_turn_before_it(memory):
    memory.say("I work at Initech.", "Keep that to yourself.", channel="coach", conversation="one")
    use_often(memory)
    assert memory.run_job("promotion") == {"promoted": 0}


def test_a_sensitive_fact_that_was_promoted_goes_back(memory, monkeypatch):
    memory.say("I have diabetes.", "I keep bees.", channel="coach")
    drop_marks(memory)
    use_often(memory)
    with monkeypatch.context() as older_release:
        older_release.setattr(promotion, "find_sensitive_facts", lambda tx, facts: set())
        assert memory.run_job("promotion") == {"promoted": 2}
    before = memory.fact("diabetes")
    assert [memory.run_job("promotion") for _ in range(2)] == [{"promoted": 0, "returned": 1}, {"promoted": 0}]
    memory.drain()
    assert (memory.fact("diabetes")["id"], memory.fact("diabetes")["channel"]) == (before["id"], "coach")
    assert "diabetes" not in str(memory.items("/entities", channel="work"))
    memory.assert_graph_matches_a_rebuild()


@pytest.fixture(scope="module")
def helen(make_lasting_memory):
    """A memory in which `work` knows a Helen, and only `health` knows her surname, her role and Quillon."""
    memory = make_lasting_memory()
    memory.say("My therapist is Helen Marsh.", "I met Bruno Quillon.", channel="health")
    memory.say("I was referred.", channel="health", speaker="Quillon")
    memory.say("Helen works at Norvik Labs.", "Helen plays chess.", "Helen lives in Lund.", channel="work")
    memory.run_job("patterns")
    assert memory.fact("chess")["subject"] == "Helen Marsh"
    return memory


def test_no_view_shows_a_name_or_a_role_from_another_channel(helen):
    entity, fact = helen.entity("Helen Marsh")["id"], helen.fact("works at")["id"]
    paths = [
        "/entities",
        f"/entities/{entity}",
        f"/entities/{entity}/timeline",
        "/facts",
        "/graph",
        "/index",
        "/report",
    ]
    paths += [f"/nodes/{entity}", f"/nodes/{fact}", f"/nodes/{fact}/neighbours"]
    replies = [helen.request("GET", path, channel="work") for path in paths]
    for path in ("/profile", "/dossier"):
        replies += [helen.request("GET", path, name=name, channel="work") for name in ("Helen", "Norvik Labs")]
        replies.append(helen.request("GET", path, entity=entity, channel="work"))
    replies.append(helen.request("POST", "/connect", {"a": "Helen", "b": "Lund", "channel": "work"}))
    replies.append(helen.request("POST", "/recall", {"query": "Who is Helen?", "channel": "work", "explain": True}))
    replies.append(helen.request("GET", "/insights"))
    for reply in replies:
        assert "Helen" in reply.text and not any(word in reply.text for word in ELSEWHERE), reply.url
    assert helen.call("GET", "/dossier", name="Helen", channel="work")["relationship"] == "person"


def test_an_entity_of_another_channel_is_not_found_by_its_id(helen):
    entity = helen.entity("Bruno Quillon")["id"]
    asked = [(f"/entities/{entity}", {}), (f"/nodes/{entity}", {}), (f"/nodes/{entity}/neighbours", {})]
    asked += [("/profile", {"entity": entity}), ("/dossier", {"entity": entity}), ("/graph", {"around": entity})]
    for path, query in asked:
        found = [helen.request("GET", path, channel=c, **query).status_code for c in ("health", "work", "_global")]
        assert found == [200, 404, 404], path


def test_a_role_or_a_speaker_from_another_channel_names_nobody(helen):
    def read(query, channel):
        reading = helen.recall(query, channel=channel, explain=True)["reading"]
        return reading["entities"] + reading["speakers"]

    assert read("Who is my therapist?", "health") == ["Helen Marsh"]
    assert read("Who is my therapist?", "work") == read("What did Quillon say?", "work") == []
    assert helen.request("GET", "/profile", name="my therapist", channel="work").status_code == 404


def test_without_a_channel_every_entity_is_listed_whole(helen):
    whole = helen.entity("Helen Marsh")
    assert (whole["aliases"], whole["roles"]) == (["Helen"], ["therapist"])
    assert helen.call("GET", f"/entities/{helen.entity('Bruno Quillon')['id']}")["name"] == "Bruno Quillon"
    assert [entity["name"] for entity in helen.items("/entities", channel="_global")] == [helen.name]


def test_pages_of_a_channels_entities_are_full(helen):
    pages = [helen.call("GET", "/entities", channel="work", limit=1)]
    while cursor := pages[-1]["next"]:
        pages.append(helen.call("GET", "/entities", channel="work", limit=1, cursor=cursor))
    assert [page["items"] for page in pages] == [[entity] for entity in helen.items("/entities", channel="work")]


def test_a_fact_about_an_entity_given_by_id_brings_in_no_role(memory):
    memory.say("My therapist is Helen Marsh.", channel="health")
    memory.say("Helen plays chess.", channel="work")
    entity = memory.entity("Helen Marsh")["id"]
    memory.call("POST", "/facts", {"text": "Likes tea.", "entities": [{"id": entity}], "channel": "work"})
    memory.drain()
    profile = memory.call("GET", "/profile", entity=entity, channel="work")
    assert "Likes tea." in str(profile) and not any(word in str(profile) for word in ELSEWHERE)
