"""One recall: score in memory, walk the graph, then confirm and fill in the winners from Postgres."""

from contextlib import suppress
from typing import get_args
from uuid import UUID

import numpy as np

from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS
from turnkeep_schemas.errors import Unavailable
from turnkeep_schemas.recall import Kind, Recalled, RecallItem, RecallRequest
from turnkeep_services.audit import Origin, Trail
from turnkeep_services.change import scope
from turnkeep_services.recall import context, index, question, signals, view
from turnkeep_services.recall.items import Hit, filled_in
from turnkeep_services.recall.signals import Hop
from turnkeep_services.runtime import Runtime

_GRAPH_SECONDS = 1.0
_HUB_DEGREE = 300
_TIME_FILTERS = {"as_of", "known_at", "when_from", "when_to", "learned_from", "learned_to"}


def recall(runtime: Runtime, name: str, request: RecallRequest, origin: Origin) -> Recalled:
    if question.is_small_talk(request.query):
        return Recalled(question_class="none", items=[], context="", degraded=[])
    user = ids.user_id(name)
    now = request.as_of or runtime.clock()
    asked = question.read(request.query, now)
    degraded: list[str] = []
    items: list[RecallItem] = []
    named: list[UUID] = []
    with runtime.db.read(**scope(user)) as tx:
        if owner := tx.first("users.get"):
            with index.current(runtime, tx, owner) as memory:
                named = memory.names.in_question(request.query, memory.has_word)
                if speakers := [str(speaker) for speaker in memory.columns.speaker.codes if speaker]:
                    asked = question.read(request.query, now, speakers)
                vector = runtime.embedder.query(asked.topic)
                seen = view.of(tx, memory, request)
                # The graph leads only to facts.
                hops = _hops(runtime, named, request, degraded) if "fact" in (request.kinds or ["fact"]) else []
                scored = signals.score(memory, seen, asked, vector, named, hops)
                hits = _best(memory, seen, scored, named, request)
            items = filled_in(tx, hits, request)
        trail = Trail(runtime, user, origin)
        across = request.channel == ALL_CHANNELS
        trail.add("recall", level="writes" if across else "reads", items=len(items), all_channels=across)
        for item in items:
            fact, turn = (
                UUID(item.id) if item.kind == "fact" else None,
                ids.turn_id(user, item.id) if item.kind == "turn" else None,
            )
            trail.add("recall.hit", level="verbose", fact=fact, turn=turn, kind=item.kind, score=item.score)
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


def _best(
    memory: index.Index, seen: view.View, scored: signals.Signals, named: list[UUID], request: RecallRequest
) -> list[Hit]:
    kinds, total = request.kinds or get_args(Kind), scored.total
    wanted = np.flatnonzero(seen.visible & scored.relevant & memory.columns.kind.among(kinds))
    hits = []
    # More than asked for: some will turn out to repeat others, or to be gone.
    for at in wanted[np.argsort(-total[wanted], kind="stable")[: request.k + (request.k if len(kinds) > 1 else 0) + 4]]:
        item, parts = memory.items[at], {name: float(part[at]) for name, part in scored.parts.items()}
        hits.append(Hit(item["id"], item["kind"], parts, bool(seen.outdated[at]), seen.believed.get(item["id"])))
    # A summary is today's, and knows no dates.
    timeless = not any(request.model_dump(include=_TIME_FILTERS).values())
    for entity in named if "entity" in kinds and timeless else ():
        about = [at for at in memory.columns.facts_about.get(entity, ()) if seen.visible[at]]
        hits.append(Hit(entity, "entity", {"entity": float(total[about].mean()) - 1 if about else 0.0}))
    return hits


def _reinforce(runtime: Runtime, user: UUID, used: list[UUID]) -> None:
    with suppress(Unavailable), runtime.db.read(user=user) as tx:
        tx.run("recall.reinforce", ids=used)
