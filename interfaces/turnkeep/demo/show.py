"""Publishes the bundled conversations through the Redis stream, and shows what the API then answers."""

import json
import sys
from pathlib import Path
from typing import Any

from turnkeep.cli.terminal import format_time, out, print_table, wait_for_backlog
from turnkeep.transport import Transport, user_path
from turnkeep_infra.stream import STREAM
from turnkeep_schemas.settings import Settings
from turnkeep_services.core.runtime import Runtime

USER = "turnkeep-demo"

_QUESTION = "Where do I live?"
_EARLIER = "2023-12-01"


def _heading(text: str) -> None:
    out.print(f"\n{text}", style="bold")


def run_demo(settings: Settings) -> None:
    api = Transport(settings.url, settings.api_key, "cli")
    lines = Path(__file__).with_name("conversations.jsonl").read_text("utf-8").splitlines()
    turns = [json.loads(line) | {"user": USER} for line in lines]
    _heading(f"1. {len(turns)} turns go to the Redis stream {STREAM}")
    print_table(("said", "role", "turn"), ((turn["at"][:10], turn["role"], turn["content"]) for turn in turns))
    Runtime(settings).stream.publish(map(json.dumps, turns))
    wait_for_backlog(api, [USER], "pending", "Consolidating")

    _facts(list(api.items(user_path(USER, "/facts"), status="all")))
    _heading(f"3. “{_QUESTION}”")
    answers = []
    for when, options in (("now", {}), (f"as of {_EARLIER}", {"as_of": _EARLIER})):
        request = {"query": _QUESTION, "kinds": ["fact"], "k": 1, **options}
        answers += [(when, item["text"]) for item in api.call("POST", user_path(USER, "/recall"), request)["items"]]
    print_table(("asked", "best answer"), answers)

    _heading("4. Summaries: the public one draws only on facts that describe")
    entities = [entity for entity in api.items(user_path(USER, "/entities")) if entity["public_summary"]]
    print_table(("entity", "private", "public"), ((e["name"], e["summary"], e["public_summary"]) for e in entities))

    _heading("5. The audit trail of the facts: ids and reasons, never the words")
    entries = [entry for entry in api.items(user_path(USER, "/audit")) if entry["fact"]]
    print_table(
        ("at", "action", "fact", "turn", "reason"),
        ((format_time(e["at"])[11:], e["action"], e["fact"][:8], e["turn"], e["reason"]) for e in entries),
    )
    command = sys.argv[0] if sys.argv[0].endswith("turnkeep") else "turnkeep"
    out.print(
        f'\nAsk something yourself:  {command} recall "What is my sister allergic to?" --user {USER}', soft_wrap=True
    )
    out.print(f"Stop everything:         {command} down", soft_wrap=True)


def _facts(facts: list[dict[str, Any]]) -> None:
    _heading("2. They became facts that know when they were true")
    texts = {fact["id"]: fact["text"] for fact in facts}
    rows = (
        (
            f["text"],
            f["status"],
            f["occurred_at"][:10],
            "never true" if f["validity"] == "retracted" else (f["ended_at"] or "")[:10],
            texts.get(f["superseded_by"]),
        )
        for f in facts
    )
    print_table(("fact", "status", "from", "until", "replaced by"), rows)
