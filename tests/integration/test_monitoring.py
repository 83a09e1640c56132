import json
import time

from prometheus_client.parser import text_string_to_metric_families

from turnkeep_infra import stage_times
from turnkeep_services.intake import from_stream
from turnkeep_services.jobs import schedule


def red(memory, path="/health"):
    reply = memory.http.get(path, headers={"Authorization": ""})
    found = {check["name"]: check["detail"] for check in reply.json()["checks"] if not check["ok"]}
    assert reply.status_code == (503 if found else 200)
    return found


def samples(memory):
    families = text_string_to_metric_families(memory.http.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_health_names_the_embedder_and_its_dimension(memory):
    assert memory.http.get("/ready").json()["embedder"] == {"name": "Xenova/all-MiniLM-L6-v2", "dimension": 384}


def test_health_turns_red_for_old_work_and_says_what_to_do(make_memory):
    patient, strict = make_memory(backlog_alert_seconds=1e6), make_memory(backlog_alert_seconds=1e-6)
    strict.publish("I play the oboe.")
    assert "backlog" not in red(patient)
    assert "extract workers" in red(strict)["backlog"] and "backlog" in red(strict, "/ready")
    strict.drain()


def test_a_turn_that_waits_in_the_stream_counts_toward_the_backlogs_age(memory):
    memory.runtime.stream.publish([json.dumps({"user": memory.name, "content": "Hi"})])
    time.sleep(0.05)
    assert memory.call("GET", "/backlog")["oldest_pending_seconds"] > 0
    from_stream.consume(memory.runtime)
    memory.drain()


def test_health_turns_red_for_an_overdue_job(memory, clock):
    schedule.start_run(memory.runtime, "sweep")
    assert "sweep" not in red(memory).get("jobs", "")
    clock.advance(hours=1)
    assert "sweep" in red(memory)["jobs"]


def test_health_and_metrics_answer_while_every_store_is_away(make_memory, closed_port):
    where = f"127.0.0.1:{closed_port}"
    memory = make_memory(
        postgres_url=f"postgresql://u:hush@{where}", redis_url=f"redis://:hush@{where}", neo4j_url=f"bolt://{where}"
    )
    found = red(memory)
    assert set(found) == {"postgres", "redis", "neo4j"} and "hush" not in str(found)
    assert memory.http.get("/live").status_code == 204


def test_metrics_hold_the_backlog_stage_times_and_tokens(make_memory, llm):
    memory = make_memory(llm_url=llm.url)
    before = samples(memory)
    llm.script["extract"] = [{"facts": []}]
    memory.say("Good morning to you")
    memory.publish("I play the oboe.")
    stage_times.record(memory.runtime.redis, "extract", 0.2, 7)
    grown = {key: value - before.get(key, 0) for key, value in samples(memory).items()}
    assert grown["turnkeep_backlog_pending",] == 1 and grown["turnkeep_backlog_age_seconds",] > 0
    assert grown["turnkeep_stage_items_total", "extract"] == 7
    assert [grown["turnkeep_stage_seconds_bucket", bound, "extract"] for bound in ("0.1", "0.3", "+Inf")] == [0, 1, 1]
    assert (
        grown["turnkeep_llm_tokens_total", "completion", "extract"]
        == 3
        < grown["turnkeep_llm_tokens_total", "prompt", "extract"]
    )
    assert {("turnkeep_graph_lag_seconds",), ("turnkeep_dead_letters",)} <= set(grown)
    memory.drain()


def test_a_full_backlog_refuses_more_of_that_user_only(make_memory):
    memory, other = make_memory(max_backlog=3), make_memory(max_backlog=3)
    memory.publish("one", "two")
    memory.publish("three")
    reply = memory.request("POST", "/turns", {"turns": [{"content": "four"}]})
    assert (reply.status_code, reply.headers["Retry-After"]) == (429, "10")
    other.say("one")
    memory.drain()
    memory.say("four")
    assert len(memory.items("/turns")) == 4
