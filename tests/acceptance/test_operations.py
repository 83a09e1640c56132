import json
import re
import signal
from contextlib import closing
from pathlib import Path

import httpx
import psutil
import pytest
import redis

from benchmarks.scripted_llm import Reply, ScriptedLlm
from tests.support.system import System, eventually
from turnkeep_infra.graph.store import Graph
from turnkeep_infra.stack.lifecycle import Stack
from turnkeep_schemas import ids
from turnkeep_schemas.settings import Settings

DOCS = Path(__file__).parents[2] / "docs"


def test_a_dead_letter_is_listed_shown_corrected_and_followed_from_the_command_line(system, tmp_path):
    with redis.from_url(system.exports["TURNKEEP_REDIS_URL"]) as client:
        for name in ("t1", "t2"):
            client.xadd("turnkeep:turns", {"turn": json.dumps({"user": "dee", "id": name, "contnet": "I keep bees."})})

    def both():
        letters = json.loads(system.run("dead-letters", "--user", "dee", "--json").stdout)
        return letters[1:] and letters

    first, _ = eventually(both)
    assert "contnet" in system.run("dead-letters", "show", first["id"]).stdout
    assert "refused" in system.run("progress", "t1", "--user", "dee").stdout
    assert "turnkeep dead-letters" in system.run("status").stdout
    assert "0 replayed, 1 refused again" in system.run("dead-letters", "replay", first["id"]).stdout
    (tmp_path / "turn.json").write_text('{"id": "t1", "content": "I keep bees."}', "utf-16")
    assert system.run("dead-letters", "replay", first["id"], "--turn", tmp_path / "turn.json").returncode == 0
    assert "1 dropped" in system.run("dead-letters", "drop", "--all", "--user", "dee").stdout
    system.drain("dee")
    assert "projected" in system.run("progress", "t1", "--user", "dee").stdout


def test_logs_carry_the_turns_id_and_neither_its_words_nor_a_secret(system):
    turn = {"id": "traceable", "content": "I collect ammonites."}
    system.api.call("POST", "/v1/users/logged/turns", {"turns": [turn]}, wait=True)
    system.api.call("POST", "/v1/users/logged/recall", {"query": "ammonites"})
    system.drain("logged")
    logs = {log.stem: log.read_text() for log in (system.home / "logs").glob("*.log")}
    lines = [json.loads(line) for text in logs.values() for line in text.splitlines() if "traceable" in line]
    assert {line.get("stage", "accept") for line in lines} == {"accept", "extract", "consolidate"}

    key = {"Authorization": f"Bearer {system.exports['TURNKEEP_API_KEY']}"}
    metrics = httpx.get(f"{system.exports['TURNKEEP_URL']}/metrics", headers=key).text
    assert re.search(r'turnkeep_stage_seconds_count{stage="consolidate"} [1-9]', metrics)
    secrets = json.loads((system.home / "stack.json").read_text())["passwords"].values()
    shown = logs | {"metrics": metrics}
    assert [name for name, text in shown.items() for word in ("ammonites", *secrets) if word in text] == []


def test_the_documented_acl_lets_a_producer_publish_and_nothing_else(system):
    (rule,) = re.findall(r"ACL SETUSER .*", (DOCS / "operations.md").read_text())
    with redis.from_url(system.exports["TURNKEEP_REDIS_URL"]) as admin:
        admin.execute_command(*rule.replace("'", "").split())
        port = admin.connection_pool.connection_kwargs["port"]
    with redis.Redis("127.0.0.1", port, username="producer", password="PASSWORD") as producer:
        producer.xadd("turnkeep:turns", {"turn": '{"user": "limited", "content": "I keep bees."}'})
        for command in ("XRANGE turnkeep:turns - +", "DEL turnkeep:turns", "XADD other * a b", "KEYS *", "FLUSHALL"):
            with pytest.raises(redis.exceptions.NoPermissionError):
                producer.execute_command(*command.split())
    eventually(lambda: list(system.api.items("/v1/users/limited/facts")))


def test_a_worker_finishes_the_task_in_hand_on_sigterm(system):
    own = psutil.Process(system.pids()["worker-extract"])
    fact = {"turn": "t1", **dict.fromkeys(("quote", "text", "english"), "I hum")}
    with closing(ScriptedLlm(lambda *_: Reply({"facts": [fact]}, delay=3))) as llm:
        environment = system.environment | {"TURNKEEP_LLM_URL": llm.url}
        worker = psutil.Popen(system.command("worker", "--queues", "extract"), env=environment)
        own.suspend()
        try:
            system.api.call("POST", "/v1/users/drained/turns", {"turns": [{"id": "t", "content": "Well, I hum"}]})
            eventually(lambda: llm.requests)
            worker.send_signal(signal.SIGTERM)
            assert worker.wait(60) == 0
            assert system.api.call("GET", "/v1/users/drained/turns/t/progress")["stage"] != "accepted"
        finally:
            own.resume()
            if worker.poll() is None:
                worker.kill()


def find_files_holding(folder, words):
    return [path for path in folder.rglob("*") if path.is_file() and words in path.read_bytes()]


# Last, since it leaves the graph ahead of the first home's database.
def test_a_backup_is_restored_into_a_new_home_with_its_graph_and_keys(system, tmp_path):
    turns = [{"content": "I live in Lisbon.", "at": "2023-01-01"}, {"content": "I moved to Oslo.", "at": "2024-01-01"}]
    system.api.call("POST", "/v1/users/saved/turns", {"turns": turns}, wait=True)
    system.api.call("POST", "/v1/users/wiped/turns", {"turns": [{"content": "My boss is Zorblatt."}]}, wait=True)
    assert system.run("erase-user", "--user", "wiped", "--yes").returncode == 0
    key = system.run("keys", "issue", "kept", "--scope", "read").stdout.strip()
    # It borrows the first home's Neo4j, which takes long to start, and finds this user's graph gone from it.
    system.drain("saved")
    with closing(Graph(Stack(Settings(home=system.home)).settings())) as graph, graph.session() as session:
        session.run("MATCH (n:Memory {user_key: $user}) DETACH DELETE n", user=str(ids.user_id("saved"))).consume()
    neo4j = {f"neo4j_{part}": system.exports[f"TURNKEEP_NEO4J_{part.upper()}"] for part in ("url", "password")}
    file, other = tmp_path / "a backup", System(tmp_path / "home", **neo4j)
    assert system.run("backup", file).returncode == 0
    assert "is running" in system.run("restore", file).stderr
    assert "not a backup" in other.run("restore", __file__).stderr
    try:
        assert (restored := other.run("restore", file)).returncode == 0, restored.stderr
        other.up()
        other.drain("saved")
        reply = httpx.get(
            f"{other.exports['TURNKEEP_URL']}/v1/users/saved/export", headers={"Authorization": f"Bearer {key}"}
        )
        assert reply.json() == system.api.call("GET", "/v1/users/saved/export")
        (me,) = [entity for entity in other.api.items("/v1/users/saved/entities") if entity["is_user"]]
        assert [
            near["name"] for near in other.api.call("GET", f"/v1/users/saved/nodes/{me['id']}/neighbours")["items"]
        ] == ["Oslo"]
    finally:
        other.run("down")
    assert find_files_holding(other.home, b"Lisbon") and not find_files_holding(other.home, b"Zorblatt")
