from datetime import timedelta

import pytest

from turnkeep_services.memory import links


def test_a_supersession_is_audited_with_its_reason_and_without_its_words(memory):
    memory.say("I live in Lisbon.", "I moved to Oslo.")
    entries = memory.items("/audit", fact=memory.fact("Lisbon")["id"])
    assert [(e["action"], e["conversation"]) for e in entries] == [("fact.added", "c1"), ("fact.superseded", "c2")]
    assert entries[1]["reason"] == "a change was stated"
    stored = str(memory.sql("SELECT a::text FROM audit_log a WHERE user_id = %s", memory.id))
    assert not any(word in stored for word in ("Lisbon", "Oslo", memory.name))


def test_the_trail_can_be_read_by_conversation_and_time(memory, clock):
    memory.say("I live in Lisbon.")
    between = clock().isoformat()
    memory.say("I play the oboe.")
    assert {entry["turn"] for entry in memory.items("/audit", conversation="c2")} == {"t2"}
    assert {entry["turn"] for entry in memory.items("/audit", until=between)} == {"t1", None}
    newest = memory.call("GET", "/audit", newest_first=True, limit=2)
    rest = memory.items("/audit", newest_first=True, cursor=newest["next"])
    assert (newest["items"] + rest)[::-1] == memory.items("/audit")


def test_a_change_that_rolls_back_leaves_no_audit_row(memory, monkeypatch):
    monkeypatch.setattr(links, "link_nearest", lambda *_: 1 / 0)
    memory.say("I live in Lisbon.")
    assert memory.actions() == ["turn.accepted", "turn.failed"]


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        ("off", set()),
        ("writes", {"fact.added"}),
        ("reads", {"fact.added", "recall", "read"}),
        ("verbose", {"fact.added", "recall", "read", "recall.hit", "turn.consolidated"}),
    ],
)
def test_each_level_adds_to_the_one_before(make_memory, level, expected):
    memory = make_memory(audit_level=level)
    memory.say("I live in Lisbon.")
    memory.recall("Where do I live?")
    memory.facts()
    assert set(memory.actions()) - {"turn.accepted", "entity.created", "summary.written"} == expected


def test_the_partition_job_creates_ahead_moves_stray_rows_and_drops_the_old(memory, clock):
    def run():
        return memory.http.post("/v1/jobs/audit-partitions/run").json()

    def partitions():
        rows = memory.sql(
            "SELECT DISTINCT tableoid::regclass::text AS name FROM audit_log WHERE user_id = %s", memory.id
        )
        return [row["name"] for row in rows]

    clock.advance(days=200)
    memory.publish("written while the job was not running")
    assert partitions() == ["audit_log_default"]
    assert run()["ok"]
    assert partitions() == [f"audit_log_{clock():%Y_%m}"]
    assert memory.sql("SELECT to_regclass(%s) IS NOT NULL AS made", f"audit_log_{clock() + timedelta(31):%Y_%m}")[0][
        "made"
    ]
    assert run()["result"] == {"created": 0, "dropped": 0}
    clock.advance(days=365 + 32)
    assert run()["result"]["dropped"] > 0
    assert partitions() == []
    (job,) = [job for job in memory.http.get("/v1/jobs").json()["items"] if job["name"] == "audit-partitions"]
    assert job["ok"] and job["finished_at"]
