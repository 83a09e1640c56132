"""Confirms the winners of a search in Postgres, and fills in what a caller is shown of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID

from turnkeep_infra.postgres.database import Row, Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS, GLOBAL_CHANNEL
from turnkeep_schemas.recall import RecallItem, RecallRequest
from turnkeep_services import dating
from turnkeep_services.outranking import outranked
from turnkeep_services.patterns import insights, strategies
from turnkeep_services.reading import entities, facts

# Enough to order facts that match alike, never enough to outweigh a better match.
_WEIGHT = 0.2


@dataclass(frozen=True)
class Hit:
    id: UUID
    kind: str
    parts: dict[str, float]
    outdated: bool = False
    believed: Row | None = None
    """For `known_at`: the fact's state then, if it has changed since."""


def filled_in(tx: Transaction, hits: list[Hit], request: RecallRequest) -> list[RecallItem]:
    by_kind: dict[str, dict[UUID, Hit]] = {}
    for hit in hits:
        by_kind.setdefault(hit.kind, {})[hit.id] = hit
    shown = [(hit, fields) for kind, own in by_kind.items() for hit, fields in _LOADERS[kind](tx, own, request)]
    # A turn that says no more than its fact is the same memory twice.
    stated = {(turn, _plain(fields["text"])) for hit, fields in shown if hit.kind == "fact" for turn in fields["turns"]}
    items = []
    for hit, fields in shown:
        if hit.kind != "turn" or (fields["id"], _plain(fields["text"])) not in stated:
            parts = hit.parts | fields.pop("parts", {})
            signals = {name: round(value, 4) for name, value in parts.items() if value} if request.explain else None
            scored = {
                "kind": hit.kind,
                "id": str(fields["id"]),
                "score": round(sum(parts.values()), 4),
                "signals": signals,
            }
            items.append(RecallItem.model_validate(fields | scored))
    return sorted(items, key=lambda item: -item.score)[: request.k]


def _plain(text: str) -> str:
    return text.casefold().rstrip(".! ")


def _facts(tx: Transaction, hits: dict[UUID, Hit], request: RecallRequest) -> Iterator[tuple[Hit, Row]]:
    rows = [row for row in facts.by_ids(tx, hits).values() if row["status"] != "trashed"]
    beaten = (
        outranked(rows, ids.channel_id(tx.defaults["user"], request.channel))
        if request.channel != GLOBAL_CHANNEL
        else set()
    )
    for row in rows:
        if row["id"] in beaten:
            continue
        hit = hits[row["id"]]
        then = hit.believed or row
        standing = (
            "disputed" if then["validity"] == "disputed" else "archived" if row["status"] == "archived" else "current"
        )
        yield (
            hit,
            row
            | {
                "turns": list(dict.fromkeys(source["turn"] for source in row["sources"])),
                "status": "superseded" if hit.outdated else standing,
                "at": row["occurred_at"],
                "ended_at": then["ended_at"] if hit.outdated else None,
                "parts": {"weight": _WEIGHT * (row["weight"] - 1)},
            },
        )


def _turns(tx: Transaction, hits: dict[UUID, Hit], _: RecallRequest) -> Iterator[tuple[Hit, Row]]:
    for row in tx.rows("recall.turns", ids=list(hits)):
        hit = hits[row["key"]]
        status = "superseded" if hit.outdated else None
        yield hit, row | {"turns": [row["id"]], "status": status, "at": dating.local(row["at"], row["utc_offset"])}


def _entities(tx: Transaction, hits: dict[UUID, Hit], request: RecallRequest) -> Iterator[tuple[Hit, Row]]:
    channel = GLOBAL_CHANNEL if request.channel == ALL_CHANNELS else request.channel
    for key, row in entities.by_ids(tx, hits, channel).items():
        if row["summary"] and not row["trashed_at"]:
            yield hits[key], {"id": key, "text": row["summary"], "subject": row["name"], "turns": []}


def _strategies(tx: Transaction, hits: dict[UUID, Hit], _: RecallRequest) -> Iterator[tuple[Hit, Row]]:
    for key, row in strategies.by_ids(tx, hits).items():
        # Laplace's estimate, so that nine of ten counts for more than one of one.
        merit = (row["successes"] + 1) / (row["successes"] + row["failures"] + 2)
        yield (
            hits[key],
            row | {"text": strategies.wording(row), "at": row["last_at"], "parts": {"success": 2 * merit - 1}},
        )


def _insights(tx: Transaction, hits: dict[UUID, Hit], _: RecallRequest) -> Iterator[tuple[Hit, Row]]:
    for key, row in insights.by_ids(tx, hits).items():
        yield hits[key], row | {"turns": [], "at": row["created_at"]}


_LOADERS = {"fact": _facts, "turn": _turns, "entity": _entities, "strategy": _strategies, "insight": _insights}
