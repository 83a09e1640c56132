import json
import signal
import subprocess
import sys

import httpx
import psutil
import pytest

from tests.support.system import System, eventually
from turnkeep_infra.stack.home import cache_folder
from turnkeep_schemas.settings import Settings
from turnkeep_services.jobs.schedule import JOBS


def test_the_demo_shows_what_the_pipeline_made(system):
    result = system.run("demo")
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert result.returncode == 0, result.stderr
    assert "I live in Lisbon. superseded 2023-02-11 2024-05-27 I moved to Oslo last week." in lines
    assert {"now I moved to Oslo last week.", "as of 2023-12-01 I live in Lisbon."} <= set(lines)
    (bakery,) = [entity for entity in system.api.items("/v1/users/turnkeep-demo/entities") if entity["public_summary"]]
    assert "invoice" in bakery["summary"]
    expected = "Fjordlys Bakery is a bakery in Oslo. It sells rye bread and cardamom buns. It opens at 7am."
    assert bakery["public_summary"] == expected


def test_conversations_are_shown_newest_first_with_their_summaries(system):
    with system.client() as client:
        client.publish("talker", "Which train goes to Kyoto?", conversation="trip")
        client.publish("talker", "How do I prune a fig?", conversation="garden")
        assert client.get_conversation("talker", "trip").summary == "Began with: “Which train goes to Kyoto?”"
    listed = json.loads(system.run("conversations", "--user", "talker", "--json").stdout)
    assert [conversation["id"] for conversation in listed] == ["garden", "trip"]
    shown = system.run("conversations", "trip", "--user", "talker").stdout
    assert "Kyoto" in shown and "fig" not in shown


def test_ingest_keeps_good_lines_and_reports_bad_ones_by_number(system, tmp_path):
    lines = [
        '{"id": "a", "content": "I play the oboe."}',
        "{broken",
        "",
        '{"role": "user"}',
        '{"id": "a", "content": "x"}',
    ]
    file = tmp_path / "turns.jsonl"
    file.write_text("\r\n".join([*lines, '{"content": "I keep bees."}']), "utf-16")
    first = system.run("ingest", file, "--user", "reader", "--wait")
    assert (first.returncode, first.stdout.strip()) == (0, "2 accepted, 0 duplicates, 3 skipped.")
    assert all(problem in first.stderr for problem in ("line 2: not JSON", "line 4: content", "line 5: id"))
    again = system.run("ingest", file, "--user", "reader", "--strict")
    assert (again.returncode, again.stdout.strip()) == (1, "0 accepted, 2 duplicates, 3 skipped.")
    found = json.loads(system.run("recall", "Which instrument do I play?", "--user", "reader", "--json").stdout)
    assert found["items"][0]["text"] == "I play the oboe."
    assert {entry["door"] for entry in json.loads(system.run("audit", "-u", "reader", "--json").stdout)} == {
        "cli",
        "worker",
    }


def test_a_missing_file_is_one_clear_line(system):
    result = system.run("ingest", "no-such-file", "--user", "reader")
    assert result.returncode == 1
    assert result.stderr.strip().endswith("turnkeep: Cannot read no-such-file: No such file or directory.")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["documents", "show", "no-id"], "id: Input should be a valid UUID"),
        (["reminders", "--by", "soon"], "by: Input should be a valid datetime"),
        (["forget"], "body: give either `about` or `filter`"),
        (["note", "values", "caf\udce9"], "The text is not valid UTF-8."),
    ],
)
def test_a_malformed_argument_is_one_clear_line(system, arguments, complaint):
    result = system.run(*arguments, "--user", "reader")
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and line.startswith(f"turnkeep: {complaint}")


def test_the_command_line_starts_without_loading_the_client():
    script = "import sys, turnkeep.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"turnkeep.client", "httpx"} & set(loaded)


def test_flower_lists_tasks_by_stage_behind_its_password(system):
    system.api.call("POST", "/v1/users/flora/turns", {"turns": [{"content": "I grow dahlias."}]}, wait=True)
    url = httpx.URL(system.exports["TURNKEEP_FLOWER_URL"])
    assert httpx.get(url.copy_with(userinfo=b"", path="/api/tasks")).status_code == 401
    stages = {f"turnkeep.{stage}" for stage in ("extract", "consolidate", "summarize", "project")}
    eventually(lambda: stages <= {task["name"] for task in httpx.get(url.copy_with(path="/api/tasks")).json().values()})
    assert "dahlias" not in httpx.get(url.copy_with(path="/api/tasks")).text


def test_beat_has_run_every_job_and_one_can_be_run_now(system):
    eventually(lambda: all(job["ok"] for job in system.api.call("GET", "/v1/jobs")["items"]))
    assert "ok:" in system.run("jobs", "run", "sweep").stdout
    assert "The jobs are: sweep" in system.run("jobs", "run", "nonsense").stderr


def test_beat_fires_each_pass_through_a_worker_on_its_schedule(system):
    system.api.call("POST", "/v1/users/beaten/turns", {"turns": [{"content": "I grow dahlias."}]}, wait=True)
    seen = {}

    def each_has_run_twice_more():
        for job in system.api.call("GET", "/v1/jobs")["items"]:
            if job["ok"]:
                seen.setdefault(job["name"], set()).add(job["started_at"])
        return len(seen) == len(JOBS) and all(len(runs) >= 3 for runs in seen.values())

    hurried = {f"TURNKEEP_{cadence}_SECONDS": "3" for cadence in ("SWEEP", "HOURLY", "DAILY")}
    beat = psutil.Popen(system.command("beat"), env=system.environment | hurried)
    try:
        eventually(each_has_run_twice_more, 120)
    finally:
        beat.terminate()
        beat.wait(30)
    assert not any("dahlias" in log.read_text() for log in (system.home / "logs").glob("*.log"))


def test_forget_shows_what_it_would_erase_and_export_shows_what_is_left(system):
    system.api.call("POST", "/v1/users/gone/turns", {"turns": [{"content": "I keep bees. I play chess."}]}, wait=True)
    assert "I keep bees." in system.run("forget", "bees", "--user", "gone", "--permanent", "--yes").stdout
    assert [fact["text"] for fact in json.loads(system.run("export", "--user", "gone").stdout)["facts"]] == [
        "I play chess."
    ]


def test_forget_leaves_out_what_it_is_told_to_and_says_when_nothing_matches(system):
    turns = [{"id": "kept", "content": "I keep bees."}, {"id": "other", "content": "I fear bees."}]
    system.api.call("POST", "/v1/users/picky/turns", {"turns": turns}, wait=True)
    assert system.run("forget", "wasps", "--user", "picky").stdout == "Nothing matches.\n"
    assert "other" in system.run("forget", "bees", "--user", "picky", "--leave-out", "kept", "--yes").stdout
    assert [turn["id"] for turn in system.api.items("/v1/users/picky/turns")] == ["kept"]


def test_erase_user_asks_first_and_says_when_the_name_holds_nothing(system):
    system.api.call("POST", "/v1/users/leaver/turns", {"turns": [{"content": "I keep bees."}]}, wait=True)
    assert system.run("erase-user", "--user", "leaver", input="n\n").returncode == 1
    assert "Check its spelling" in system.run("erase-user", "--user", "laever", "--yes").stderr
    assert "Erased: 1 turn, 1 fact, 1 entity," in system.run("erase-user", "--user", "leaver", input="y\n").stdout
    assert list(system.api.items("/v1/users/leaver/turns")) == []


def test_explain_says_what_and_why(system):
    assert "the home of its subject" in system.run("explain", "Porto", "--after", "assistant:Where do you live?").stdout


def test_the_graph_is_rebuilt_from_the_command_line(system):
    system.api.call("POST", "/v1/users/rebuilt/turns", {"turns": [{"content": "I live in Oslo."}]}, wait=True)
    assert "rebuilt: 4 " in system.run("graph", "rebuild", "--user", "rebuilt").stdout


def test_the_api_docs_load_nothing_from_outside(system):
    page = httpx.get(f"{system.exports['TURNKEEP_URL']}/docs").text
    assert "swagger-ui-bundle.js" in page and "://" not in page


def test_a_second_up_changes_nothing(system):
    before = system.pids()
    assert "up already" in system.up().stdout
    assert system.pids() == before


def test_a_second_home_runs_without_neo4j_and_ctrl_c_leaves_nothing(system, tmp_path, closed_port):
    cache = tmp_path / "cache"
    cache.mkdir()
    for installed in cache_folder(Settings()).iterdir():
        if not installed.name.startswith("neo4j"):
            (cache / installed.name).symlink_to(installed)
    other = System(tmp_path / "home", cache=cache, maven_repository=f"http://127.0.0.1:{closed_port}")
    # As in a shell where `turnkeep env` was run for the first home.
    other.environment = system.exports | other.environment
    foreground = psutil.Popen(other.command("up"), env=other.environment, stdout=-1, stderr=-2, text=True)
    try:
        assert any("TURNKEEP_NEO4J_URL" in line for line in foreground.stdout)
        other.read_exports()
        assert other.exports["TURNKEEP_POSTGRES_URL"] != system.exports["TURNKEEP_POSTGRES_URL"]
        other.api.call("POST", "/v1/users/ana/turns", {"turns": [{"content": "I live in Oslo."}]}, wait=True)
        status = other.status()
        assert [check["name"] for check in status["checks"] if not check["ok"]] == ["neo4j"]
        assert (status["backlog"]["pending"], bool(status["backlog"]["graph_pending"])) == (0, True)
        started = psutil.Process(other.pids()["supervisor"]).children(recursive=True)
        foreground.send_signal(signal.SIGINT)
        assert foreground.wait(90) == 0
        assert [process for process in started if process.is_running() and process.status() != "zombie"] == []
        assert other.run("status").returncode == 1
    finally:
        other.run("down")
