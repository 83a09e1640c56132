import json

import pytest

from tests.support.furnished import furnish
from turnkeep_schemas.envelope import SECTIONS
from turnkeep_services.intake import from_stream
from turnkeep_services.pipeline.extract import extract

MARKER = "Zorblax"


def tables(memory):
    rows = memory.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^audit_log_'")
    return [row["tablename"] for row in rows]


def traces(memory, word):
    """Every table, node and Redis key in which the word is found."""
    found = [
        name for name in tables(memory) if memory.sql(f"SELECT 1 FROM {name} t WHERE t::text ILIKE %s", f"%{word}%")
    ]
    if memory.sql("SELECT 1 FROM dead_letters WHERE encode(raw, 'escape') ILIKE %s", f"%{word}%"):
        found.append("dead letters")
    nodes = memory.cypher("MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN properties(n) AS node, properties(r) AS edge")
    found += [str(row) for row in nodes if word.lower() in str(row).lower()]
    redis = memory.runtime.redis
    readers = {b"string": redis.get, b"list": lambda key: redis.lrange(key, 0, -1), b"stream": redis.xrange}
    readers |= {b"hash": redis.hgetall, b"set": redis.smembers, b"zset": lambda key: redis.zrange(key, 0, -1)}
    values = {key: readers.get(redis.type(key), str)(key) for key in redis.scan_iter()}
    return found + [key for key, value in values.items() if word.lower() in f"{key} {value}".lower()]


def plant(memory, marker):
    """Get the marker into every kind of thing that is made from a turn."""
    place = {"conversation": "secret", "channel": "vault"}
    memory.say("Tollan Labs makes sensors. I play the oboe.")
    memory.say(f"Tollan Labs supplies {marker} Holdings.", tools=[{"name": "search"}], outcome="success", **place)
    memory.runtime.stream.publish([json.dumps({"user": memory.name, "id": "t2", "content": marker, **place})])
    from_stream.consume(memory.runtime)
    memory.run_job("patterns")
    memory.call("POST", "/insights", {"text": f"Watch {marker} Holdings.", "facts": [memory.fact(marker)["id"]]})
    pin = {"text": f"They supply {marker} Holdings.", "channel": "vault"}
    memory.call("PUT", f"/entities/{memory.entity('Tollan Labs')['id']}/summaries/private/pin", pin)
    memory.drain()
    memory.call("PUT", "/conversations/secret/scratch/note", {"text": f"Ring {marker} Holdings."})
    assert marker in memory.call("GET", "/synopsis", channel="vault")["text"]
    assert memory.recalled(marker, channel="vault")


WAYS = {
    "turn": lambda m, word: m.call("DELETE", "/turns/t2", permanent=True),
    "conversation": lambda m, word: m.call("DELETE", "/conversations/secret", permanent=True),
    "channel": lambda m, word: m.call("DELETE", "/channels/vault", permanent=True),
    "fact": lambda m, word: m.call("DELETE", f"/facts/{m.fact(word)['id']}", permanent=True),
    "entity": lambda m, word: m.call("DELETE", f"/entities/{m.entity(f'{word} Holdings')['id']}", permanent=True),
    "about": lambda m, word: m.call("POST", "/forget", {"about": word, "permanent": True, "confirm": True}),
    "user": lambda m, word: m.call("DELETE", "", confirm=m.name),
}


@pytest.mark.parametrize("way", WAYS)
def test_an_erased_word_is_nowhere(memory, way, caplog):
    marker = f"{MARKER}{way}"
    caplog.set_level("INFO", "turnkeep_services")
    plant(memory, marker)
    assert {"turns", "claims", "entities", "summaries", "summary_revisions", "insights"} <= set(traces(memory, marker))
    assert WAYS[way](memory, marker)["counts"]["facts"] >= 1
    assert marker not in str(memory.call("GET", "/export"))
    memory.assert_graph_matches_a_rebuild()
    assert (traces(memory, marker), marker in caplog.text) == ([], False)
    assert marker not in str(memory.recall(marker, channel="*"))
    assert len(memory.facts()) == (0 if way == "user" else 2)


@pytest.mark.parametrize("way", ["trash", "filter"])
def test_what_the_trash_or_a_filter_erases_is_nowhere(memory, clock, way):
    marker = f"{MARKER}{way}"
    plant(memory, marker)
    if way == "trash":
        memory.call("DELETE", "/conversations/secret")
        clock.advance(days=29)
        assert memory.run_job("cleanup")["trash_erased"] == 0
        clock.advance(days=2)
        assert memory.run_job("cleanup")["trash_erased"] == 1
    else:
        memory.call("POST", f"/facts/{memory.fact(marker)['id']}/retire")
        memory.call("POST", "/forget", {"filter": "superseded_facts", "permanent": True, "confirm": True})
    memory.drain()
    assert traces(memory, marker) == []


def test_no_log_of_the_stores_holds_remembered_text(memory, stores):
    plant(memory, f"{MARKER}log")
    logs = list((stores.home / "logs").glob("*.log"))
    assert logs and not [log.name for log in logs if MARKER in log.read_text()]


def test_every_table_is_exported_or_holds_no_memory_and_all_of_it_is_erased(memory):
    derived = {"embeddings", "mentions", "assignment_keys", "turn_work", "summary_work", "outbox", "job_work"}
    derived |= {"claim_lanes", "conversation_rewordings", "transcripts"}
    of_the_system = {"migrations", "jobs", "llm_usage", "graph_health", "api_keys", "audit_log", "users", "settings"}
    # Like the audit trail, the feed holds only ids, and must outlive an erasure to tell of it.
    of_the_system.add("fact_changes")
    assert set(tables(memory)) == {*SECTIONS, *derived, *of_the_system}
    furnish(memory)
    exported = memory.call("GET", "/export")
    assert [section for section in SECTIONS if not exported[section]] == []
    memory.call("DELETE", "", confirm=memory.name)
    memory.drain()
    owned = set(tables(memory)) - of_the_system - {"mentions", "claim_lanes"}
    assert [name for name in owned if memory.sql(f"SELECT 1 FROM {name} WHERE user_id = %s", memory.id)] == []


def test_a_fact_with_another_source_stays_and_one_that_was_superseded_stands_again(memory):
    memory.say("I live in Lund.", "I live in Visby.", "I live in Visby.")
    visby = memory.fact("Visby")["id"]
    memory.call("DELETE", "/turns/t2", permanent=True)
    assert (memory.fact("Visby")["id"], memory.fact("Lund")["status"]) == (visby, "superseded")
    memory.call("DELETE", "/turns/t3", permanent=True)
    assert memory.statuses() == {"I live in Lund.": "current"}
    assert memory.entity(memory.name)["summary"] == "I live in Lund."


def test_erasing_a_fact_blanks_its_words_and_keeps_the_rest_of_the_turn(memory):
    memory.say("I take lithium. I play the oboe.")
    memory.call("DELETE", f"/facts/{memory.fact('lithium')['id']}", permanent=True)
    assert memory.items("/turns")[0]["content"] == "██████████████. I play the oboe."
    assert memory.recall("musical instrument", kinds=["turn"], explain=True)["items"][0]["turns"] == ["t1"]
    memory.call("POST", "/reprocess")
    memory.drain()
    assert list(memory.statuses()) == ["I play the oboe."]


def test_a_redelivery_brings_nothing_back(memory):
    turns = [{"id": "a", "content": "I take lithium."}, {"id": "b", "content": "I take codeine. I play the oboe."}]
    memory.call("POST", "/turns", {"turns": turns})
    memory.drain()
    memory.call("DELETE", "/turns/a", permanent=True)
    memory.call("DELETE", f"/facts/{memory.fact('codeine')['id']}", permanent=True)
    assert memory.call("POST", "/turns", {"turns": turns})["duplicates"] == 2
    memory.drain()
    assert list(memory.statuses()) == ["I play the oboe."]


def test_a_task_in_flight_brings_nothing_back(memory, monkeypatch):
    memory.say(f"{MARKER}ina Holm is my cousin.", conversation="c")
    memory.publish("She keeps bees.", "I take lithium.", conversation="c")
    embed = memory.runtime.embedder.passages

    def erase_meanwhile(texts):
        for turn in ("t1", "t3"):
            memory.request("DELETE", f"/turns/{turn}", permanent=True)
        return embed(texts)

    with monkeypatch.context() as patch:
        patch.setattr(memory.runtime.embedder, "passages", erase_meanwhile)
        extract(memory.runtime, memory.id)
    memory.drain()
    assert (list(memory.statuses()), traces(memory, f"{MARKER}ina")) == (["She keeps bees."], [])


def test_a_claim_that_borrowed_a_name_goes_with_it(memory):
    memory.say(f"{MARKER}ette Holm is my cousin.", "She keeps bees. I play the oboe.", conversation="c")
    assert memory.fact("bees")["subject"] == f"{MARKER}ette Holm"
    memory.call("DELETE", "/turns/t1", permanent=True)
    assert MARKER not in str(memory.call("GET", "/export"))
    memory.drain()
    assert set(memory.statuses()) == {"She keeps bees.", "I play the oboe."}


@pytest.mark.parametrize("kind", ["turns", "conversations", "facts", "entities"])
def test_the_trash_hides_at_once_and_restores_whole(memory, kind):
    memory.say("I live in Lund.", "I moved to Visby.")

    def state():
        facts = [(f["id"], f["status"], f["superseded_by"], f["sources"]) for f in memory.facts()]
        return facts, memory.items("/entities"), memory.items("/turns")

    before = state()
    key = {"turns": "t2", "conversations": "c2", "facts": memory.fact("Visby")["id"]}.get(kind) or memory.entity(
        "Visby"
    )["id"]
    memory.call("DELETE", f"/{kind}/{key}")
    assert memory.statuses() == {"I live in Lund.": "current", "I moved to Visby.": "trashed"}
    assert "Visby" not in str(memory.items("/entities")) + str(memory.recall("Where do I live?", kinds=["fact"]))
    assert [item["id"] for item in memory.items("/trash")] == [key]
    memory.assert_graph_matches_a_rebuild()
    memory.call("POST", f"/{kind}/{key}/restore")
    assert (state(), memory.items("/trash")) == (before, [])


def test_restoring_a_conversation_leaves_a_turn_that_was_trashed_before_it(memory):
    memory.say("I play the oboe.", "I keep bees.", conversation="c")
    memory.call("DELETE", "/turns/t1")
    memory.call("DELETE", "/conversations/c")
    memory.call("POST", "/conversations/c/restore")
    assert memory.statuses() == {"I play the oboe.": "trashed", "I keep bees.": "current"}


def test_forgetting_in_bulk_shows_first_and_checks_again_when_it_acts(memory):
    memory.say("I live in Lund.", "I live in Visby.", "I work at Tollan Labs.", "I work at Ostby Marine.")
    preview = memory.call("POST", "/forget", {"filter": "superseded_facts", "permanent": True})
    assert (preview["matched"], preview["counts"]["facts"], preview["sample"][0]["text"]) == (2, 2, "I live in Lund.")
    assert len(memory.facts()) == 4
    memory.call("POST", f"/facts/{memory.fact('Lund')['id']}/reinstate")
    assert (
        memory.call("POST", "/forget", {"filter": "superseded_facts", "permanent": True, "confirm": True})["matched"]
        == 1
    )
    assert set(memory.statuses().values()) == {"current"}


def test_forgetting_a_subject_also_reaches_turns_that_gave_no_fact(memory):
    memory.say("Ivo Marek owes me money. I play the oboe.")
    memory.say("Sorry to hear about Ivo Marek. Try a reminder.", role="assistant")
    memory.call("POST", "/forget", {"about": "ivo marek", "permanent": True, "confirm": True})
    assert [turn["content"].strip("█") for turn in memory.items("/turns")] == [
        ". I play the oboe.",
        ". Try a reminder.",
    ]


def test_erasing_an_entity_leaves_turns_that_only_have_its_name_in_their_metadata(memory):
    memory.say("I live in Lund.", "We use Slack at work.", metadata={"source": "slack", "note": "see\nLund"})
    memory.call("DELETE", f"/entities/{memory.entity('Slack')['id']}", permanent=True)
    assert list(memory.statuses()) == ["I live in Lund."]
    assert memory.call("POST", "/forget", {"about": "source", "permanent": True})["matched"] == 0
    memory.say("I keep bees.", metadata={"source": "slack", "note": "see\nLund"})
    memory.call("POST", "/forget", {"about": "Lund", "permanent": True, "confirm": True})
    assert [(t["content"], t["metadata"]) for t in memory.items("/turns")] == [
        ("I keep bees.", {"source": "slack", "note": "█"})
    ]


def test_an_erased_dead_letter_is_not_stored_again(memory):
    def deliver():
        memory.runtime.stream.publish([json.dumps({"user": memory.name, "content": "Quuxol", "at": "never"})])
        from_stream.consume(memory.runtime)

    deliver()
    assert memory.call("POST", "/forget", {"about": "quuxol", "permanent": True, "confirm": True})["matched"] == 1
    deliver()
    assert memory.items("/dead-letters") == []


def test_the_trash_also_hides_borrowers_pinned_wording_and_insights(memory):
    memory.say("Tollan Labs makes drones.", "It is based in Hull.", conversation="c")
    memory.call("PUT", f"/entities/{memory.entity('Tollan Labs')['id']}/summaries/public/pin")
    memory.call("POST", "/insights", {"text": "Drones are big.", "facts": [memory.fact("drones")["id"]]})
    memory.call("DELETE", "/turns/t1")
    assert [memory.items(path) for path in ("/facts", "/public-summaries", "/insights")] == [[], [], []]
    memory.say("I keep bees.", conversation="d")
    memory.call("POST", "/turns/t1/restore")
    assert [len(memory.items(path)) for path in ("/facts", "/public-summaries", "/insights")] == [3, 1, 1]


def test_a_conversation_can_be_restored_after_a_new_turn_has_reached_it(memory):
    memory.say("I play the oboe.", conversation="c")
    memory.call("DELETE", "/conversations/c")
    memory.say("I keep bees.", conversation="c")
    memory.call("POST", "/conversations/c/restore")
    assert set(memory.statuses().values()) == {"current"}


def test_an_entity_that_is_restored_through_a_neighbour_brings_its_facts(memory):
    memory.say("Runa Holm works at Tollan Labs.", "Tollan Labs makes sensors.", "Tollan Labs is based in Hull.")
    runa, firm, hull = (memory.entity(name)["id"] for name in ("Runa Holm", "Tollan Labs", "Hull"))
    for entity in (runa, firm, hull):
        memory.call("DELETE", f"/entities/{entity}")
    assert memory.call("POST", f"/entities/{runa}/restore")["counts"] == {"entities": 3, "facts": 3}
    assert (set(memory.statuses().values()), memory.items("/trash")) == ({"current"}, [])
    memory.assert_graph_matches_a_rebuild()


def test_an_entity_that_is_named_again_brings_the_facts_that_went_with_it_and_no_others(memory):
    memory.say("Tollan Labs makes sensors.", "Tollan Labs sells cables.")
    memory.call("DELETE", f"/facts/{memory.fact('cables')['id']}")
    memory.call("DELETE", f"/entities/{memory.entity('Tollan Labs')['id']}")
    memory.say("Tollan Labs is based in Hull.")
    assert list(memory.statuses().values()) == ["current", "trashed", "current"]
    assert "sensors" in memory.entity("Tollan Labs")["summary"]
    memory.assert_graph_matches_a_rebuild()


def test_a_turn_from_before_an_entity_was_trashed_follows_it_into_the_trash(memory):
    memory.say("Tollan Labs makes sensors.")
    firm = memory.entity("Tollan Labs")["id"]
    memory.publish("Tollan Labs sells cables.")
    memory.call("DELETE", f"/entities/{firm}")
    memory.drain()
    assert (memory.items("/facts"), [item["id"] for item in memory.items("/trash")]) == ([], [firm])
    memory.call("POST", f"/entities/{firm}/restore")
    assert list(memory.statuses().values()) == ["current", "current"]


def test_a_forgotten_subject_comes_back_when_it_is_restored_and_not_when_it_is_named(memory):
    memory.say("Tollan Labs makes sensors.")
    firm = memory.entity("Tollan Labs")["id"]
    memory.call("POST", "/forget", {"about": "Tollan Labs", "confirm": True})
    memory.say("Tollan Labs sells cables.")
    assert list(memory.statuses().values()) == ["trashed", "current"]
    memory.call("POST", f"/entities/{firm}/restore")
    assert (list(memory.statuses().values()), memory.items("/trash")) == (["current", "current"], [])


@pytest.mark.parametrize("status", [503, 400])
def test_an_erasure_succeeds_while_the_embedder_fails_and_the_vector_follows(make_memory, llm, status):
    memory = make_memory(embedder="counts", embedder_url=llm.url)
    memory.say("I take lithium. I play the oboe.")
    llm.embedding_status = status
    assert memory.call("DELETE", f"/facts/{memory.fact('lithium')['id']}", permanent=True)["counts"]["facts"] == 1
    assert memory.call("GET", "/backlog")["pending"] == 1
    llm.embedding_status = 200
    memory.drain()
    assert (memory.call("GET", "/backlog")["pending"], memory.recall("oboe")["degraded"]) == (0, [])
    assert any("█" in text for text in llm.embedded)


def test_a_long_conversation_is_erased_in_one_request(memory):
    for batch in range(5):
        texts = [f"On walk {batch}-{number} along the river, I thought about that old plan." for number in range(500)]
        memory.publish(*texts, conversation="long")
    assert memory.call("DELETE", "/conversations/long", permanent=True)["counts"]["turns"] == 2500
