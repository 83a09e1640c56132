"""One recall: score in memory, walk the graph, then confirm and fill in the winners from Postgres."""

from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

import numpy as np

from turnkeep_infra.postgres.database import Row, Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS
from turnkeep_schemas.errors import Unavailable
from turnkeep_schemas.recall import Recalled, RecallItem, RecallRequest
from turnkeep_services import dating
from turnkeep_services.audit import Origin, Trail
from turnkeep_services.change import scope
from turnkeep_services.outranking import outranked
from turnkeep_services.reading import facts
from turnkeep_services.recall import context, index, question, signals, view
from turnkeep_services.recall.signals import Hop
from turnkeep_services.runtime import Runtime

_GRAPH_SECONDS = 1.0
_HUB_DEGREE = 300


@dataclass(frozen=True)
class _Hit:
    id: UUID
    kind: str
    parts: dict[str, float]
    replaced: bool


def recall(runtime: Runtime, name: str, request: RecallRequest, origin: Origin) -> Recalled:
    if question.is_small_talk(request.query):
        return Recalled(question_class="none", items=[], context="", degraded=[])
    user = ids.user_id(name)
    asked = question.read(request.query, request.as_of or runtime.clock())
    vector = runtime.embedder.query(request.query)
    degraded: list[str] = []
    items: list[RecallItem] = []
    named: list[UUID] = []
    with runtime.db.read(**scope(user)) as tx:
        if owner := tx.first("users.get"):
            with index.current(runtime, tx, owner) as memory:
                named = memory.names.in_question(request.query, memory.has_word)
                seen = view.of(tx, memory, request)
                scored = signals.score(memory, seen, asked, vector, named, _hops(runtime, named, request, degraded))
                hits = _best(memory, seen, scored, request)
            items = _filled_in(tx, hits, seen, request)
        trail = Trail(runtime, user, origin)
        across = request.channel == ALL_CHANNELS
        trail.add("recall", level="writes" if across else "reads", items=len(items), all_channels=across)
        for item in items:
            subject = {"fact": UUID(item.id)} if item.kind == "fact" else {"turn": ids.turn_id(user, item.id)}
            trail.add("recall.hit", level="verbose", score=item.score, **subject)  # type: ignore[arg-type]
        trail.write(tx)
    if request.reinforce and (used := [UUID(item.id) for item in items if item.kind == "fact"]):
        runtime.background.submit(_reinforce, runtime, user, used)
    block = context.block(items, request.max_tokens or runtime.settings.context_tokens)
    return Recalled(question_class=asked.classify(bool(named)), items=items, context=block, degraded=degraded)


def _hops(runtime: Runtime, named: list[UUID], request: RecallRequest, degraded: list[str]) -> list[Hop]:
    if not named:
        return []
    try:
        rows = runtime.graph.read(
            "read.facts_around",
            _GRAPH_SECONDS,
            entities=[str(entity) for entity in named],
            channels=view.channels(request),
            hub_degree=_HUB_DEGREE,
            second_hop=True,
        )
    except Unavailable:
        degraded.append("neo4j")
        return []
    return [Hop(row["via"] and UUID(row["via"]), [UUID(fact) for fact in row["facts"]]) for row in rows]


def _best(memory: index.Index, seen: view.View, scored: signals.Signals, request: RecallRequest) -> list[_Hit]:
    c = memory.columns
    wanted = np.flatnonzero(seen.visible & scored.relevant & c.kind.among(request.kinds or ("fact", "turn")))
    outdated = seen.replaced.copy()
    outdated[c.turn_of_pair[seen.replaced[c.fact_of_pair]]] = True
    # Twice as many as asked for: some will turn out to repeat others.
    best = wanted[np.argsort(-scored.total[wanted], kind="stable")[: 2 * request.k + 10]]
    return [
        _Hit(
            memory.items[at]["id"],
            memory.items[at]["kind"],
            {name: float(part[at]) for name, part in scored.parts.items()},
            bool(outdated[at]),
        )
        for at in best
    ]


def _filled_in(tx: Transaction, hits: list[_Hit], seen: view.View, request: RecallRequest) -> list[RecallItem]:
    rows: dict[UUID, Row] = {}
    if wanted := [hit.id for hit in hits if hit.kind == "fact"]:
        rows = {key: row for key, row in facts.by_ids(tx, wanted).items() if row["status"] != "trashed"}
        for beaten in outranked(list(rows.values()), ids.channel_id(tx.defaults["user"], request.channel)):
            del rows[beaten]
    stated = {
        (source["turn"], row["text"].casefold().rstrip(".!")) for row in rows.values() for source in row["sources"]
    }
    if wanted := [hit.id for hit in hits if hit.kind == "turn"]:
        found = tx.rows("recall.turns", ids=wanted)
        rows |= {row["key"]: row for row in found if (row["id"], row["text"].casefold().rstrip(".!")) not in stated}
    items = [_item(hit, rows[hit.id], seen, request.explain) for hit in hits if hit.id in rows]
    return sorted(items, key=lambda item: -item.score)[: request.k]


def _item(hit: _Hit, row: Row, seen: view.View, explain: bool) -> RecallItem:
    parts = dict(hit.parts)
    if hit.kind == "fact":
        parts["weight"] = 0.2 * (row["weight"] - 1)
        then = seen.believed.get(hit.id, row)
        standing = (
            "disputed" if then["validity"] == "disputed" else "archived" if row["status"] == "archived" else "current"
        )
        fields = {
            "id": str(row["id"]),
            "turns": list(dict.fromkeys(source["turn"] for source in row["sources"])),
            "status": "superseded" if hit.replaced else standing,
            "at": row["occurred_at"],
            "ended_at": then["ended_at"] if hit.replaced else None,
        }
    else:
        fields = {
            "turns": [row["id"]],
            "status": "superseded" if hit.replaced else None,
            "at": dating.local(row["at"], row["utc_offset"]),
        }
    shown = {name: round(value, 4) for name, value in parts.items() if value} if explain else None
    return RecallItem.model_validate(
        row | fields | {"kind": hit.kind, "score": round(sum(parts.values()), 4), "signals": shown}
    )


def _reinforce(runtime: Runtime, user: UUID, used: list[UUID]) -> None:
    with suppress(Unavailable), runtime.db.read(user=user) as tx:
        tx.run("recall.reinforce", ids=used)
