import json
from datetime import timedelta

import pytest

from benchmarks.scripted_llm import Reply
from tests.integration.test_forgetting import traces
from tests.support.memory import START
from turnkeep_schemas import ids
from turnkeep_services.lookup import conversation_summaries

TRIP = [
    "Can you plan a week in Japan?",
    "Start in Tokyo.",
    "I'm allergic to sesame.",
    "I will keep that in mind.",
    "Which train goes to Kyoto?",
    "Take the Nozomi.",
]
TRIP_SUMMARY = (
    "Began with: “Can you plan a week in Japan?” Learned: “I'm allergic to sesame.”"
    " Ended with: “Which train goes to Kyoto?” Answer: “Take the Nozomi.”"
)


def day(number):
    return START + timedelta(days=number)


def chat(memory, conversation, texts, on=0, **fields):
    """The user and the assistant speak in turn, a second apart."""
    turns = [
        {
            "id": f"{conversation}-{on}-{number}",
            "conversation": conversation,
            "role": ("user", "assistant")[number % 2],
            "content": text,
            "at": (day(on) + timedelta(seconds=number)).isoformat(),
            **fields,
        }
        for number, text in enumerate(texts)
    ]
    memory.call("POST", "/turns", {"turns": turns})


def summary(memory, conversation="trip", **query):
    return memory.call("GET", f"/conversations/{conversation}", **query)["summary"]


def recent(memory, channel="_global", limit=5, **options):
    with memory.runtime.recall_db.snapshot(user=memory.id) as tx:
        return conversation_summaries.load_recent_summaries(tx, channel, limit=limit, **options)


def names(memory, *arguments, **options):
    return [found.name for found in recent(memory, *arguments, **options)]


def test_a_summary_says_how_it_began_what_was_learned_and_where_it_stopped(memory):
    chat(memory, "trip", TRIP)
    memory.say("You are a travel agent.", conversation="trip", role="system")
    assert summary(memory) == memory.items("/conversations")[0]["summary"] == TRIP_SUMMARY
    (found,) = recent(memory)
    assert (found.name, found.last_at, found.text) == ("trip", day(0) + timedelta(seconds=5), TRIP_SUMMARY)
    assert found.turns == ("trip-0-4", "trip-0-5", "trip-0-2", "trip-0-0")


def test_the_last_request_is_found_behind_any_number_of_answers(memory):
    chat(memory, "trip", TRIP[:5])
    chat(memory, "trip", [f"Checking line {number}." for number in range(200)], on=1, role="assistant")
    assert summary(memory).endswith("“Which train goes to Kyoto?” Answer: “Checking line 199.”")


def test_a_reader_sees_only_its_channels_part_of_a_conversation(memory):
    chat(memory, "trip", TRIP)
    chat(memory, "trip", ["I take lithium. Is it legal there?", "It is."], on=1, channel="health")
    chat(memory, "private", ["Is insomnia common?"], on=2, channel="health")
    memory.drain()
    assert summary(memory) == summary(memory, channel="work") == TRIP_SUMMARY
    assert "lithium" in summary(memory, channel="health") and "lithium" in summary(memory, channel="*")
    (seen,) = memory.items("/conversations", channel="work")
    assert (seen["turns"], seen["last_at"]) == (6, "2024-01-10T12:00:05Z")
    assert (summary(memory, "private"), len(memory.items("/conversations"))) == (None, 2)
    assert memory.request("GET", "/conversations/private", channel="work").status_code == 404
    assert (names(memory, "work"), names(memory, "health")) == (["trip"], ["private", "trip"])


@pytest.mark.parametrize("way", ["trash fact", "retract fact", "erase fact", "trash turn", "erase turn"])
def test_forgotten_words_are_out_of_the_summary_at_once(memory, way):
    chat(memory, "trip", ["I take lithium. Which train goes to Kyoto?", "Take the Nozomi."])
    memory.drain()
    assert "lithium" in summary(memory)
    fact = f"/facts/{memory.fact('lithium')['id']}"
    if way == "retract fact":
        memory.call("POST", f"{fact}/retire", {"retracted": True})
    else:
        memory.call("DELETE", fact if way.endswith("fact") else "/turns/trip-0-0", permanent=way.startswith("erase"))
    assert "lithium" not in summary(memory)
    assert ("Kyoto" in summary(memory)) == way.endswith("fact")


def test_a_trashed_fact_is_not_given_by_the_answer_and_comes_back_when_restored(memory):
    chat(memory, "trip", ["I take lithium. Is that a problem?", "Lithium is fine."])
    memory.drain()
    before, fact = summary(memory), f"/facts/{memory.fact('lithium')['id']}"
    memory.call("DELETE", fact)
    assert summary(memory) == "Began with: “[…]. Is that a problem?”"
    memory.call("POST", f"{fact}/restore")
    assert summary(memory) == before


def test_documents_direct_facts_and_the_trash_have_no_summary(memory):
    memory.upload("notes.txt", b"Tollan Labs makes sensors.")
    memory.call("POST", "/facts", {"text": "I keep bees."})
    memory.call("POST", "/facts", {"text": "I play the oboe.", "conversation": "_mcp"})
    chat(memory, "trip", TRIP)
    memory.drain()
    memory.call("DELETE", "/conversations/trip")
    listed = {found["id"]: found["summary"] for found in memory.items("/conversations", channel="*")}
    assert (listed, recent(memory, "*")) == ({"_manual": None, "_mcp": None}, [])
    assert memory.request("GET", "/conversations/trip").status_code == 404


def test_the_newest_come_first_page_by_page(memory):
    for name, on in (("a", 1), ("b", 3), ("c", 2), ("d", 2), ("a", 4)):
        chat(memory, name, ["Which train?"], on)
    memory.call("PUT", "/conversations/empty", {"memory": True})
    listed, cursor = [], {}
    while True:
        page = memory.call("GET", "/conversations", order="newest", limit=1, **cursor)
        listed += [found["id"] for found in page["items"]]
        if not page["next"]:
            break
        cursor = {"cursor": page["next"]}
    assert (listed[:2], sorted(listed[2:4]), listed[4:]) == (["a", "b"], ["c", "d"], ["empty"])
    assert memory.request("GET", "/conversations", **cursor).status_code == 422


@pytest.mark.parametrize("latest_turns", [2, 6, 1000])
def test_recent_summaries_are_chosen_by_time(memory, monkeypatch, latest_turns):
    monkeypatch.setattr(conversation_summaries, "_LATEST_TURNS", latest_turns)
    for name, on in (("a", 1), ("b", 2), ("c", 3), ("d", 4), ("e", 5)):
        chat(memory, name, [f"Which train on day {on}?"], on)
    chat(memory, "a", ["And the fare?"], on=6)
    assert (names(memory), names(memory, limit=1)) == (["a", "e", "d", "c", "b"], ["a"])
    assert names(memory, since=day(4)) == ["a", "e", "d"]
    assert names(memory, limit=2, leaving_out=ids.conversation_id(memory.id, "a")) == ["e", "d"]
    assert [(found.last_at, found.text) for found in recent(memory, until=day(2))] == [
        (day(2), "Began with: “Which train on day 2?”"),
        (day(1), "Began with: “Which train on day 1?”"),
    ]


def test_a_long_conversation_is_not_read_whole(memory):
    chat(memory, "old", TRIP)
    chat(memory, "long", [f"What is {number} squared?" for number in range(5000)], on=1)
    count_reads = (
        "SELECT sum(pg_stat_get_xact_tuples_returned(indexrelid)) AS rows"
        " FROM pg_index WHERE indrelid = 'turns'::regclass"
    )
    with memory.runtime.recall_db.snapshot(user=memory.id) as tx:
        before = tx.connection.execute(count_reads).fetchone()["rows"]
        found = conversation_summaries.load_recent_summaries(tx, "_global", limit=2)
        after = tx.connection.execute(count_reads).fetchone()["rows"]
    assert [each.name for each in found] == ["long", "old"]
    assert 0 < after - before < 1500
    memory.call("DELETE", "", confirm=memory.name)


@pytest.fixture
def reworded(make_memory, memory, llm):
    """The trip, read by the local rules, and a way to run the job with an LLM that gives these replies."""
    chat(memory, "trip", TRIP)
    memory.drain()
    with_llm = make_memory(memory.name, llm_url=llm.url)

    def run(*replies):
        llm.script["conversation"] = [{"summary": reply} if isinstance(reply, str) else reply for reply in replies]
        return with_llm.run_job("conversation-summaries")["reworded"]

    return run


def test_the_llms_wording_is_asked_for_once_and_shown_until_the_summary_changes(memory, llm, reworded):
    assert (reworded("A trip to Japan."), reworded("Asked again.")) == (1, 0)
    assert [json.loads(material) for material in llm.asked("conversation")] == [{"excerpts": TRIP_SUMMARY}]
    assert summary(memory) == summary(memory, channel="work") == recent(memory)[0].text == "A trip to Japan."
    memory.call("DELETE", f"/facts/{memory.fact('sesame')['id']}")
    assert summary(memory).startswith("Began with")
    assert (reworded("Trains."), summary(memory)) == (1, "Trains.")
    assert len(memory.sql("SELECT 1 FROM conversation_rewordings WHERE user_id = %s", memory.id)) == 1


def test_a_live_conversation_waits_until_it_is_quiet(memory, clock, reworded):
    memory.call("POST", "/turns", {"turns": [{"conversation": "trip", "content": "And the fare?"}]})
    assert reworded("Too early.") == 0
    clock.advance(minutes=31)
    assert reworded("Fares.") == 1


def test_each_view_has_its_own_wording(memory, reworded):
    chat(memory, "trip", ["Is lithium legal there?"], on=1, channel="health")
    assert reworded("With lithium.", "Without.") == 2
    assert [summary(memory, channel=name) for name in ("health", "work")] == ["With lithium.", "Without."]


@pytest.mark.parametrize("reply", [Reply("not JSON"), " ", "word " * 200], ids=["broken", "empty", "long"])
def test_a_useless_answer_leaves_the_rule_based_summary_and_is_not_asked_for_again(memory, llm, reworded, reply):
    assert (reworded(reply), reworded("Asked again."), summary(memory)) == (0, 0, TRIP_SUMMARY)


def test_an_outage_is_not_held_against_the_conversation(memory, reworded):
    assert reworded(Reply(status=401)) == 0
    assert memory.sql("SELECT 1 FROM conversation_rewordings WHERE user_id = %s", memory.id) == []


@pytest.mark.parametrize("way", ["turn", "fact", "conversation", "about", "user"])
def test_an_erasure_deletes_the_llms_wording(memory, reworded, way):
    marker = f"Quillon{way}"
    reworded(f"A trip with {marker}.")
    assert traces(memory, marker) == ["conversation_rewordings"]
    if way == "about":
        memory.call("POST", "/forget", {"about": marker, "permanent": True, "confirm": True})
    elif way == "user":
        memory.call("DELETE", "", confirm=memory.name)
    else:
        paths = {"turn": "/turns/trip-0-1", "fact": f"/facts/{memory.fact('sesame')['id']}"}
        memory.call("DELETE", paths.get(way, "/conversations/trip"), permanent=True)
    assert traces(memory, marker) == []


def test_words_erased_while_the_llm_writes_are_not_stored(memory, llm, reworded, monkeypatch):
    def erase_and_answer(request):
        memory.call("DELETE", "/turns/trip-0-2", permanent=True)
        return Reply({"summary": "Allergic to Quillonseed."})

    monkeypatch.setattr(llm, "next_reply", erase_and_answer)
    assert (reworded(), traces(memory, "Quillonseed")) == (0, [])
