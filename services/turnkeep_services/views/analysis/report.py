"""A user's memory at a glance, as Markdown."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_schemas.overview import NodeQuery
from turnkeep_schemas.thinking import ReportQuery
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language.secrets import mask_secrets
from turnkeep_services.lookup import channels, current_facts, entities, facts
from turnkeep_services.lookup.channels import read_view
from turnkeep_services.views.overview import nodes

_ROWS = 10
_MARKUP = re.compile(r"[][\\`*_<>|&~#!]|(?<=:)/|(?<=www)\.|@")


def _text(value: object) -> str:
    """Remembered text stays text: no markup, no link, and no end of a row."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(mask_secrets(str(value)).split()))


def _table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(_text, row))} |" for row in rows]
    body = [f"| {' | '.join(columns)} |", "|" + "---|" * len(columns), *lines] if lines else ["None."]
    return "\n".join([f"## {title}", "", *body])


def write_report(runtime: Runtime, name: str, query: ReportQuery, origin: Origin) -> str:
    index = nodes.get_index(runtime, name, NodeQuery(channel=query.channel, limit=_ROWS), origin)
    with read_view(runtime, name, query.channel, origin, "report") as tx:
        since, view = tx.now - timedelta(days=query.days), channels.ids_seen_from(tx, query.channel)
        changed = tx.column(queries.analysis.changed_facts, since=since, channels=view, limit=2 * _ROWS)
        outlines = [row for row in current_facts.load_outlines(tx, query.channel) if row["domain"] != "general"]
        domain = {row["id"]: row["domain"] for row in outlines}
        links = [(row["fact_id"], row["other_id"]) for row in tx.rows(queries.analysis.links)]
        links = [(a, b) for a, b in links if a in domain and b in domain and domain[a] != domain[b]][:_ROWS]
        spans: defaultdict[UUID, set[str]] = defaultdict(set)
        for row in outlines:
            for entity in row["entity_ids"]:
                spans[entity].add(row["domain"])
        named = entities.by_ids(tx, (entity for entity, domains in spans.items() if len(domains) > 1), query.channel)
        stored = facts.by_ids(tx, {*changed, *(fact for link in links for fact in link)})
    bridging = sorted((row for row in named.values() if not row["is_user"]), key=lambda row: -len(spans[row["id"]]))
    across = [(", ".join(sorted(spans[row["id"]])), row["name"]) for row in bridging[:_ROWS]]
    across += [(f"{domain[a]}, {domain[b]}", f"{stored[a]['text']} ↔ {stored[b]['text']}") for a, b in links]
    recent = [stored[key] for key in changed]
    parts = [
        f"# The memory of {_text(name)}",
        _table("Domains", ("domain", "facts", "weight"), ((d.name, d.facts, f"{d.weight:.1f}") for d in index.domains)),
        _table(
            "Heaviest entities",
            ("entity", "type", "weight"),
            ((e.name, e.type, f"{e.weight:.1f}") for e in index.entities),
        ),
        _table("Heaviest facts", ("fact", "weight"), ((fact.name, f"{fact.weight:.2f}") for fact in index.facts)),
        _table(
            f"Changes in the last {query.days} days",
            ("day", "now", "fact"),
            ((f"{fact['known_from']:%Y-%m-%d}", fact["status"], fact["text"]) for fact in recent),
        ),
        _table("Links across domains", ("domains", "through"), across),
    ]
    return "\n\n".join(parts) + "\n"
