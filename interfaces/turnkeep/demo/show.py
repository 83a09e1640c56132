"""Publishes the bundled conversations through the Redis stream, and shows what the API then answers."""

import json
import sys
from pathlib import Path

from turnkeep import Fact
from turnkeep.cli.client import CliClient
from turnkeep.cli.terminal import PAGE_SIZE, format_date, format_time, out, print_table, wait_for_backlog
from turnkeep_infra.stream import STREAM
from turnkeep_schemas.settings import Settings
from turnkeep_services.core.runtime import Runtime

USER = "turnkeep-demo"

_QUESTION = "Where do I live?"
_EARLIER = "2023-12-01"


def _heading(text: str) -> None:
    out.print(f"\n{text}", style="bold")


def run_demo(settings: Settings) -> None:
    client = CliClient(settings.url, settings.api_key, timeout=120, retries=0)
    lines = Path(__file__).with_name("conversations.jsonl").read_text("utf-8").splitlines()
    turns = [json.loads(line) | {"user": USER} for line in lines]
    _heading(f"1. {len(turns)} turns go to the Redis stream {STREAM}")
    print_table(("said", "role", "turn"), ((turn["at"][:10], turn["role"], turn["content"]) for turn in turns))
    Runtime(settings).stream.publish(map(json.dumps, turns))
    wait_for_backlog(client, [USER], "pending", "Consolidating")

    _print_facts(list(client.each(client.list_facts, USER, status="all", limit=PAGE_SIZE)))
    _heading(f"3. “{_QUESTION}”")
    answers = []
    for when, as_of in (("now", None), (f"as of {_EARLIER}", _EARLIER)):
        found = client.recall(USER, _QUESTION, kinds=["fact"], k=1, as_of=as_of)
        answers += [(when, item.text) for item in found.items]
    print_table(("asked", "best answer"), answers)

    _heading("4. Summaries: the public one draws only on facts that describe")
    entities = client.each(client.list_entities, USER, limit=PAGE_SIZE)
    summaries = [(entity.name, entity.summary, entity.public_summary) for entity in entities if entity.public_summary]
    print_table(("entity", "private", "public"), summaries)

    _heading("5. The audit trail of the facts: ids and reasons, never the words")
    trail = [
        (format_time(entry.at, "%H:%M:%S"), entry.action, str(entry.fact)[:8], entry.turn, entry.reason)
        for entry in client.each(client.list_audit, USER, limit=PAGE_SIZE)
        if entry.fact
    ]
    print_table(("at", "action", "fact", "turn", "reason"), trail)
    command = sys.argv[0] if sys.argv[0].endswith("turnkeep") else "turnkeep"
    out.print(
        f'\nAsk something yourself:  {command} recall "What is my sister allergic to?" --user {USER}', soft_wrap=True
    )
    out.print(f"Stop everything:         {command} down", soft_wrap=True)


def _print_facts(facts: list[Fact]) -> None:
    _heading("2. They became facts that know when they were true")
    texts = {fact.id: fact.text for fact in facts}
    rows = []
    for fact in facts:
        until = "never true" if fact.validity == "retracted" else format_date(fact.ended_at)
        replaced_by = texts.get(fact.superseded_by) if fact.superseded_by else None
        rows.append((fact.text, fact.status, format_date(fact.occurred_at), until, replaced_by))
    print_table(("fact", "status", "from", "until", "replaced by"), rows)
