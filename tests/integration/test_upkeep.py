import pytest

from turnkeep_schemas.errors import Conflict
from turnkeep_services.jobs import schedule


def episode(memory, conversation, task, tools, ok):
    calls = [{"type": "tool_use", "id": f"{conversation}-{tool}", "name": tool} for tool in tools]
    results = [{"type": "tool_result", "tool_use_id": call["id"], "is_error": not ok} for call in calls]
    turns = [{"content": task}, {"role": "assistant", "content": calls}, {"content": results}]
    memory.call("POST", "/turns", {"turns": [turn | {"conversation": conversation} for turn in turns]})


def recall_and_wait(memory, query, times, **options):
    for _ in range(times):
        memory.recall(query, reinforce=True, k=1, **options)
    memory.runtime.background.submit(lambda: None).result()


def test_strategies_are_learned_from_tool_use_and_offered_for_a_similar_task(memory):
    episode(memory, "a", "Book a flight to Rome", ["search", "book"], True)
    episode(memory, "b", "Book a flight to Oslo", ["book"], False)
    episode(memory, "c", "Book me a flight to Graz", ["search", "book"], False)
    memory.call("POST", "/outcomes", {"conversation": "c", "outcome": "success"})
    memory.call(
        "POST", "/outcomes", {"task": "Fix the failing unit test", "tools": ["edit", "run"], "outcome": "success"}
    )
    memory.drain()
    assert memory.run_job("patterns", dry_run=True)["strategies"] == 3
    assert memory.items("/strategies") == []
    assert [memory.run_job("patterns")["strategies"] for _ in range(2)] == [3, 0]
    learned = {tuple(s["tools"]): (s["successes"], s["success_rate"]) for s in memory.items("/strategies")}
    assert learned == {("search", "book"): (2, 1), ("book",): (0, 0), ("edit", "run"): (1, 1)}
    assert memory.recalled("I need a flight to Lima", kinds=["strategy"])[0].endswith(
        "search → book worked 2 of 2 times."
    )


def test_a_recurring_theme_becomes_one_insight_that_cites_its_facts(memory):
    memory.say("I bought a kayak.", "I repaired my kayak.", "I play the oboe.", "I painted the kayak yesterday.")
    memory.run_job("patterns")
    (insight,) = memory.items("/insights")
    assert set(insight["facts"]) == {fact["id"] for fact in memory.facts() if "kayak" in fact["text"]}
    memory.call("PATCH", f"/insights/{insight['id']}", {"seen": True})
    memory.say("I insured the kayak.")
    memory.run_job("patterns")
    added = memory.call("POST", "/insights", {"text": "Practises music late at night."})
    assert [(i["id"], len(i["facts"])) for i in memory.items("/insights", seen=True)] == [(insight["id"], 4)]
    assert memory.items("/insights", query="musical habits")[0]["id"] == added["id"]


def test_a_fact_recalled_five_times_moves_to_the_global_channel(memory):
    memory.say("I work at Globex.", "I now work at Initech.", channel="work")
    before = memory.fact("Initech")
    recall_and_wait(memory, "Where do I work?", 4, channel="work")
    assert memory.run_job("promotion") == {"promoted": 0}
    recall_and_wait(memory, "Where do I work?", 1, channel="work")
    assert [memory.run_job("promotion")["promoted"] for _ in range(2)] == [1, 0]
    moved = memory.fact("Initech")
    assert (moved["channel"], moved["confidence"]) == ("_global", 0.85)
    assert all(moved[field] == before[field] for field in ("id", "subject_id", "sources"))
    assert (memory.fact("Globex")["status"], memory.fact("Globex")["channel"]) == ("superseded", "work")
    memory.call("PATCH", f"/facts/{moved['id']}", {"privacy": "private"})
    assert memory.fact("Initech")["channel"] == "work"
    memory.assert_graph_matches_a_rebuild()


def test_a_recurring_fact_moves_unless_it_is_private_or_its_channel_opted_out(memory):
    memory.call("PUT", "/channels/diary", {"promotes": False})
    memory.say(*["I keep bees. I work at Initech."] * 3, channel="work")
    memory.say(*["I play the oboe."] * 3, channel="diary")
    memory.call("PATCH", f"/facts/{memory.fact('Initech')['id']}", {"privacy": "private"})
    memory.run_job("promotion")
    assert [fact["text"] for fact in memory.facts(channel="_global")] == ["I keep bees."]


def test_drift_in_the_graph_is_counted_kept_and_repaired(memory):
    memory.say("I live in Lund.", "I play the oboe.")
    whole = memory.graph()
    assert not any(memory.run_job("graph-health").values())
    memory.cypher("MATCH (n:Turn {user_key: $user, id: 't2'}) DETACH DELETE n")
    memory.cypher("CREATE (:Memory:Entity {id: $user, user_key: $user})")
    assert memory.run_job("graph-health") == {"orphans": 1, "missing": 1, "surplus": 1, "drifted": 1}
    memory.drain()
    assert memory.graph() == whole
    assert any(hour["orphans"] for hour in memory.http.get("/v1/graph/health").json()["items"])


def test_a_year_of_daily_passes(memory, clock):
    texts = ("I collect stamps.", "I collect coins.", "I collect maps.", "I'm allergic to sesame.", "My wife is Runa.")
    memory.say(*texts, at="2001-01-01T00:00:00Z")
    memory.call("PATCH", f"/facts/{memory.fact('maps')['id']}", {"pinned": True})
    recall_and_wait(memory, "coins", 3)
    archived_on, idle_on, halved_on = {}, None, None
    for day in range(0, 366, 5):
        if memory.run_job("decay")["archived"]:
            archived_on |= {f["text"]: day for f in memory.facts(status="archived") if f["text"] not in archived_on}
        idle_on = idle_on or (memory.run_job("cleanup")["conversations_archived"] and day)
        halved_on = halved_on or (memory.fact("stamps")["weight"] <= 0.5 and day)
        clock.advance(days=5)
    # Importance 0.4 gives a half-life of 90 × 0.9 = 81 days, and 0.10 is reached after 269.
    assert (halved_on, archived_on, idle_on) == (85, {"I collect stamps.": 270}, 90)
    assert 0.1 < memory.fact("coins")["weight"] < 0.5
    assert [memory.fact(word)["weight"] for word in ("maps", "sesame", "Runa")] == [1, 1, 1]
    memory.drain()
    assert "stamps" not in str(memory.recalled("stamps", kinds=["fact"])) + memory.entity(memory.name)["summary"]
    assert memory.recalled("stamps", kinds=["fact"], archived=True)[0] == "I collect stamps."
    memory.say("I collect stamps.", conversation="c1")
    assert (memory.fact("stamps")["status"], len(memory.items("/conversations", archived=False))) == ("current", 1)


def test_weights_are_set_by_hand(memory):
    memory.say("I collect stamps.")
    path = f"/facts/{memory.fact('stamps')['id']}"
    steps = [{"weight": "decay"}, {"weight": "boost"}, {"archived": True}, {"archived": False}]
    results = [memory.call("PATCH", path, step) for step in steps]
    assert [(round(f["weight"], 2), f["status"]) for f in results] == [
        (0.5, "current"),
        (0.75, "current"),
        (0.05, "archived"),
        (1, "current"),
    ]


def test_feedback_reweighs_corrects_and_adds(memory):
    memory.say("I collect stamps. I play the oboe.")
    given = {
        "sentiment": "negative",
        "used": [memory.fact("stamps")["id"]],
        "corrections": [{"fact": memory.fact("oboe")["id"], "text": "I play the bassoon."}],
        "suggested_facts": ["I keep bees."],
    }
    memory.call("POST", "/conversations/c1/feedback", given)
    memory.drain()
    assert (round(memory.fact("stamps")["weight"], 2), memory.fact("oboe")["validity"]) == (0.5, "retracted")
    assert {memory.fact(word)["status"] for word in ("bassoon", "bees")} == {"current"}
    assert [entry["suggested"] for entry in memory.items("/conversations/c1/feedback")] == [1]


def test_cleanup_removes_what_nothing_supports(memory):
    memory.say("Ivo Marek keeps bees.")
    memory.sql("DELETE FROM facts WHERE user_id = %s", memory.id)
    memory.sql("DELETE FROM turns WHERE user_id = %s", memory.id)
    counts = {"trash_erased": 0, "conversations_archived": 0, "conversations_removed": 1, "entities_removed": 1}
    assert [memory.run_job("cleanup", dry_run=True), memory.run_job("cleanup")] == [counts, counts]
    assert not any(memory.run_job("cleanup").values())


def test_a_job_resumes_its_run_and_does_not_overlap_itself(memory, clock):
    memory.publish("hello")
    runtime = memory.runtime

    def state():
        return next(job for job in schedule.list_jobs(runtime) if job.name == "summary-pins")

    schedule.start_run(runtime, "summary-pins")
    started = state().started_at
    schedule.start_run(runtime, "summary-pins")
    assert (state().started_at, state().finished_at) == (started, None)
    with schedule._alone(runtime, "summary-pins"), pytest.raises(Conflict):
        schedule.start_run(runtime, "summary-pins")
    while schedule.continue_run(runtime, "summary-pins"):
        pass
    assert (state().ok, "summary-pins" in schedule.find_due_jobs(runtime)) == (True, False)
    clock.advance(hours=5)
    assert (state().overdue, "summary-pins" in schedule.find_due_jobs(runtime)) == (True, True)


def test_a_promoted_fact_is_still_updated_from_its_channel_and_retires_no_global_one(memory):
    memory.say("I live in Oslo.")
    memory.say(*["I work at Initech. I live in Gotham."] * 3, channel="game")
    assert memory.run_job("promotion") == {"promoted": 1}
    memory.say("I no longer work at Initech.", channel="game")
    assert [fact["text"] for fact in memory.items("/facts", channel="_global")] == ["I live in Oslo."]
    assert memory.fact("I work at")["status"] == "superseded"


def test_a_job_for_an_unknown_user_is_not_found(memory):
    assert memory.http.post("/v1/jobs/graph-health/run", params={"user": memory.name}).status_code == 404
