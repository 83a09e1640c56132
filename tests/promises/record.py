"""Records the checked-out version as a release: `make record-release NAME=0.2.0`.

offers.json   its routes, commands, MCP tools, tasks, settings, Python API and migrations
backup.dump   a `turnkeep backup` of made-up users, with a row in every table
export.json   a `turnkeep export` of one of them
answers.json  what that version answered about this user
"""

import sys
import tempfile
from pathlib import Path

from fastapi.testclient import TestClient

from tests.promises.offers import describe_offers
from tests.promises.releases import Release
from tests.support.furnished import furnish
from tests.support.memory import Clock, Memory
from turnkeep.api import app
from turnkeep_infra.stack.lifecycle import Stack
from turnkeep_schemas.settings import Settings
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.jobs import schedule
from turnkeep_services.operations import backups
from turnkeep_services.pipeline.consolidate import consolidate
from turnkeep_services.pipeline.extract import extract

USER = "ana"
BUSY_USER = "ben"

USER_LISTS = (
    "/turns /facts?status=all /entities /reviews /merges /trash /documents /goals /tasks /notes /insights /strategies"
    " /conversations /channels"
)
SYSTEM_LISTS = f"/v1/keys /v1/llm-usage /v1/dead-letters /v1/graph/health /v1/users/{USER}/audit"
RECALLS = [
    {"query": "Where do I live?", "kinds": ["fact"]},
    {"query": "Where do I live?", "kinds": ["fact"], "as_of": "2024-02-20T00:00:00Z"},
    {"query": "Where does Anna work?", "kinds": ["fact"]},
    {"query": "Which language do I use at work?", "kinds": ["fact"], "channel": "work"},
    {"query": "Who plays chess?", "kinds": ["turn"]},
    {"query": "Where does Ivo live?", "kinds": ["document"]},
    {"query": "How do I book a ferry?", "kinds": ["strategy"]},
]


def fill_system_tables(memory):
    """Returns an API key that was issued."""
    key = memory.http.post("/v1/keys", json={"name": "reader", "scope": "read", "user": USER}).json()["key"]
    memory.http.patch("/v1/settings", json={"half_life_days": 120}).raise_for_status()
    memory.http.post("/v1/jobs/graph-health/run").raise_for_status()
    memory.sql("INSERT INTO llm_usage VALUES (current_date, 'extract', 3, 1, 900, 120)")
    return key


def leave_work_unfinished(memory):
    """Work waits before every stage, as in a backup of a system that is busy."""
    memory.publish("I live in Tartu.")
    memory.drain((extract, consolidate))
    memory.publish("I work at Kestrel Foods.")
    memory.drain((extract,))
    memory.publish("I am allergic to walnuts.")
    schedule.start_run(memory.runtime, "decay")


def find_empty_tables(memory):
    tables = memory.sql(
        "SELECT relname FROM pg_class WHERE relkind IN ('r', 'p') AND NOT relispartition"
        " AND relnamespace = 'public'::regnamespace"
    )
    return [row["relname"] for row in tables if not memory.sql(f"SELECT 1 FROM {row['relname']} LIMIT 1")]


def collect_answers(memory):
    def list_items(path):
        return memory.http.get(f"{path}{'&' if '?' in path else '?'}limit=1000").raise_for_status().json()["items"]

    return {
        "at": memory.runtime.clock().isoformat(),
        "user_lists": {path: list_items(f"/v1/users/{USER}{path}") for path in USER_LISTS.split()},
        "system_lists": {path: list_items(path) for path in SYSTEM_LISTS.split()},
        "recalls": [{"request": request, "first": memory.recall(**request)["items"][0]["id"]} for request in RECALLS],
    }


def record_memory(release, settings):
    runtime = Runtime(settings, Clock())
    http = TestClient(app.create(runtime), headers={"Authorization": f"Bearer {settings.api_key}"})
    memory = Memory(runtime, http, USER)
    try:
        furnish(memory)
        key = fill_system_tables(memory)
        leave_work_unfinished(Memory(runtime, http, BUSY_USER))
        if empty := find_empty_tables(memory):
            raise SystemExit(f"These tables have no row: {', '.join(empty)}. Add one in tests/support/furnished.py.")
        release.write("answers.json", collect_answers(memory) | {"read_key": key})
        release.write("export.json", memory.call("GET", "/export"))
        backups.back_up(settings, release.path("backup.dump"), print)
    finally:
        runtime.close()


def main(name):
    release = Release(name)
    if release.path("offers.json").exists():
        raise SystemExit(f"{name} is recorded already, and a record is never remade.")
    release.path("").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        stack = Stack(Settings(home=Path(home), wait_seconds=0.2))
        stack.up(stores_only=True)
        try:
            record_memory(release, stack.settings())
        finally:
            stack.down()
    release.write("offers.json", describe_offers())


if __name__ == "__main__":
    main(*sys.argv[1:])
