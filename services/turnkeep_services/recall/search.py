"""One recall: read the question, ask the models and the graph, score in memory, then confirm in Postgres."""

import heapq
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from turnkeep_infra.models import embedders
from turnkeep_infra.models.bearing_model import turn_towards_answers
from turnkeep_infra.models.llm import LlmError
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS, GLOBAL_CHANNEL
from turnkeep_schemas.errors import TurnkeepError
from turnkeep_schemas.recall import QuestionClass, Reading, Recalled, RecallItem, RecallRequest
from turnkeep_schemas.working import WORKING_TURNS
from turnkeep_services.core.audit import Origin, Trail
from turnkeep_services.core.change import scope
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import search_terms
from turnkeep_services.lookup import channels
from turnkeep_services.memory import working_memory
from turnkeep_services.recall import (
    candidates,
    context,
    hops,
    hyde,
    index,
    items,
    later_first,
    masking,
    matching,
    names_in_view,
    places,
    plan,
    question,
    reinforcing,
    relevance,
    rerank,
    rewriting,
    scratch,
    signals,
    view,
)
from turnkeep_services.recall.features import Cues
from turnkeep_services.recall.index import Scores
from turnkeep_services.recall.items import Found, Hit
from turnkeep_services.recall.question import Known, Question

_TIME_FILTERS = {"as_of", "known_at", "when_from", "when_to", "learned_from", "learned_to"}


def recall(runtime: Runtime, name: str, request: RecallRequest, origin: Origin, with_context: bool = True) -> Recalled:
    if question.is_small_talk(request.query):
        return Recalled(question_class="none", items=[], context="", degraded=[])
    search = _Search(runtime, name, request, origin)
    found = search.answer()
    if request.other_users and not search.is_memory_off:
        found = _add_other_users(runtime, name, request, origin, found)
    if request.reinforce and (used := [UUID(item.id) for item in found if item.kind == "fact"]):
        reinforcing.reinforce(runtime, used)
    max_tokens = request.max_tokens or runtime.settings.context_tokens
    return Recalled(
        question_class=search.question_class,
        items=found,
        context=context.block(found, max_tokens) if with_context else "",
        degraded=search.degraded,
        reading=search.reading() if request.explain else None,
    )


def _add_other_users(
    runtime: Runtime, name: str, request: RecallRequest, origin: Origin, own: list[RecallItem]
) -> list[RecallItem]:
    """Merge by relevance, which means the same in every memory. Each user's items keep their order."""
    # The live conversation belongs to the user in the route.
    asked = request.model_copy(update={"conversation": None})
    answers = [own]
    for other in dict.fromkeys(request.other_users):
        if other != name:
            found = _Search(runtime, other, asked, origin).answer()
            answers.append([item.model_copy(update={"user": other}) for item in found])
    return list(heapq.merge(*answers, key=lambda item: -item.relevance))[: request.k]


class _Search:
    """No connection or lock is held while a model or the graph is asked, and no connection while waiting for a lock."""

    def __init__(self, runtime: Runtime, name: str, request: RecallRequest, origin: Origin) -> None:
        self._runtime, self._user, self._request, self._origin = runtime, ids.user_id(name), request, origin
        self._plan = plan.make_plan(runtime.settings, request)
        self._index = index.index_for(runtime, self._user)
        self._held = working_memory.Held()
        self._walks: hops.Walks = {}
        # Today's summaries and scratch know no dates.
        self._timeless = not any(request.model_dump(include=_TIME_FILTERS).values())
        self.asked = Question(request.query, request.query)
        self.named: list[UUID] = []
        self._names: dict[UUID, str] = {}
        self._named_in_view: list[UUID] = []
        self.question_class: QuestionClass = "general"
        self.degraded: list[str] = []
        self.is_memory_off = False

    @contextmanager
    def _if_there(self, part: str) -> Iterator[None]:
        try:
            yield
        except (TurnkeepError, LlmError):
            self.degraded.append(part)

    def answer(self) -> list[RecallItem]:
        found = masking.mask_items(self._run(), self._request.query)
        _audit(self._runtime, self._user, self._request, found, self._origin)
        return found

    def _run(self) -> list[RecallItem]:
        runtime, request, chosen = self._runtime, self._request, self._plan
        with self._index.lock, runtime.recall_db.autocommit(**scope(self._user)) as tx:
            remembers = self._load(tx)
            self._read(tx, remembers)
        if not remembers:
            return []
        probe, reached = self._probe(), []
        # The graph leads only to facts.
        if chosen.uses("graph") and "fact" in chosen.kinds:
            with self._if_there("neo4j"):
                start = self.named if self.asked.may_need_a_hop or request.hops else []
                reached = hops.walk(runtime, start, request.channel, chosen.hops, self._walks)
        with self._index.lock, runtime.recall_db.autocommit(**scope(self._user)) as tx:
            found = self._find(tx, probe, Cues(self.asked, self.named, reached, self._held.turns))
        # Scratch belongs to no channel, so a key that is limited to some has none.
        if "scratch" in chosen.kinds and self._timeless and not self._origin.channels:
            found += scratch.search(self._held.scratch, probe, runtime.settings.vector_space)
        if chosen.uses("rerank"):
            with self._if_there("reranker"):
                rerank.rerank(runtime.reranker, request.query, found, self.asked.past)
        later_first.lift_later_items(found)
        return [item.shown(request.explain) for item in sorted(found, key=lambda item: -item.score)[: request.k]]

    def _load(self, tx: Transaction) -> bool:
        """Returns whether there is a memory to search."""
        owner, conversation = (
            tx.first(queries.recall.user_state, limit=WORKING_TURNS),
            working_memory.find_conversation(tx, self._request.conversation),
        )
        self.is_memory_off = bool(conversation and not conversation["memory"])
        if not owner or self.is_memory_off:
            return False
        with self._if_there("redis"):
            self._runtime.ephemeral.check()
            self._held = working_memory.load_held(self._runtime, owner, conversation)
        self._index.refresh(tx, owner, self._runtime.settings, self._held.turns)
        if not owner["graph_behind"]:
            self._walks = self._index.walks
        return True

    def _read(self, tx: Transaction, remembers: bool) -> None:
        memory, request, known = self._index, self._request, Known()
        if remembers:
            seen = channels.seen_from(request.channel) or memory.channels
            speakers = names_in_view.find_named_speakers(tx, memory, request)
            known = Known(speakers, seen, memory.names.of_type, memory.columns.domain.names)
            self._names = names_in_view.find_named_entities(tx, memory, request)
        asked = question.read_question(request.query, request.as_of or self._runtime.clock(), known)
        self.question_class = asked.classify(bool(self._names))
        if self._plan.uses("filters"):
            self.asked = asked
        if self._plan.uses("graph"):
            self.named = list(self._names)

    @property
    def _statement(self) -> str:
        return rewriting.as_statement(self.asked.topic) if self._plan.uses("rewrite") else self.asked.topic

    def _probe(self) -> matching.Probe:
        runtime, topic, imagined = self._runtime, self.asked.topic, ""
        terms = search_terms.query_terms(rewriting.keywords(topic) if self._plan.uses("rewrite") else topic)
        if not self._plan.uses("vectors"):
            return matching.Probe(terms, None)
        if self._plan.uses("hyde"):
            with self._if_there("llm"):
                imagined = hyde.imagine(runtime, self.asked.text)
        with self._if_there("embedder"):
            embedder = runtime.embedder
            vector = embedder.query(self._statement)
            if imagined:
                vector = embedders.unit(vector + embedder.passages([imagined])[0])
            words = terms if self._plan.uses("keywords") else []
            if embedders.is_default(runtime.settings):
                return matching.Probe(words, vector, bearing=turn_towards_answers(vector))
            return matching.Probe(words, vector, embedders.unrelated_similarity(embedder))
        return matching.Probe(terms, None)

    def _find(self, tx: Transaction, probe: matching.Probe, cues: Cues) -> list[Found]:
        memory = self._index
        if memory.is_partial:
            memory.bring_in(tx, candidates.find_candidates(tx, self._request, probe, cues, memory.model))
        seen = view.make_view(tx, memory, self._request, self.asked.channel)
        self._named_in_view = [entity for entity in self.named if (memory.columns.about([entity]) & seen.scope).any()]
        match = matching.match(memory, seen.scope, probe, self._plan.fusion)
        if (match.unembedded & seen.visible & ~memory.columns.waiting & (memory.columns.length > 0)).any():
            self.degraded.append("vectors")
        scored = signals.score(memory, seen, match, cues, self._plan)
        relevant = relevance.estimate_relevance(memory, seen, match, scored.features, self.asked)
        hits = self._best(seen, match, scored, relevant)
        if "fact" in self._plan.kinds:
            hits = later_first.add_later_hits(hits, memory, seen, match)
        return items.confirm_hits(tx, hits, self._request, seen.stands)

    def _best(self, seen: view.View, match: matching.Match, scored: signals.Signals, relevant: Scores) -> list[Hit]:
        memory, kinds, total = self._index, self._plan.kinds, scored.total
        wanted = seen.visible & memory.columns.kind.among(kinds) & (relevant >= self._plan.min_relevance)
        wanted &= ~places.find_turns_that_match_by_withdrawn_facts(memory.columns, seen, match)
        # More than asked for: some will turn out to be gone, or in a channel, to be outranked.
        spare = 2 if self._request.channel == GLOBAL_CHANNEL else self._request.k + 2
        most = max(self._request.k + spare, rerank.CANDIDATES * self._plan.uses("rerank"))
        hits = []
        for place in places.Places(memory.columns, seen, match, total, set(kinds)).give_out(wanted, most):
            item = memory.items[place.shown]
            hits.append(
                Hit(
                    id=item.id,
                    kind=item.kind,
                    parts={name: float(part[place.ranked_by]) for name, part in scored.parts.items()},
                    outdated=bool(seen.outdated[place.shown]),
                    believed=seen.believed.get(item.id),
                    tense=self.asked.tense,
                    relevance=float(relevant[[place.shown, place.ranked_by]].max()),
                    turn=None if place.turn is None else memory.items[place.turn].id,
                )
            )
        # A speaker's summary says too little on any one thing to be worth a place.
        asks_for_a_detail = bool(self.asked.speakers) and len(match.counts) > 1 and len(kinds) > 1
        for entity in self._named_in_view if "entity" in kinds and self._timeless and not asks_for_a_detail else ():
            about = memory.columns.about([entity]) & seen.visible
            if about.any() and (nearest := float(relevant[about].max())) >= self._plan.min_relevance:
                hits.append(Hit(entity, "entity", {"entity": float(total[about].mean()) - 1}, relevance=nearest))
        return hits

    def reading(self) -> Reading:
        asked = self.asked
        return Reading(
            statement=self._statement,
            entities=[self._names[entity] for entity in self._named_in_view],
            speakers=list(asked.speakers),
            when_from=asked.start,
            when_to=asked.end,
            tense=asked.tense,
            types=list(asked.types),
            domains=list(asked.domains),
            channel=asked.channel or self._request.channel,
            techniques=list(self._plan.techniques),
        )


def _audit(runtime: Runtime, user: UUID, request: RecallRequest, found: list[RecallItem], origin: Origin) -> None:
    trail, across = Trail(runtime, user, origin), request.channel == ALL_CHANNELS
    conversation = ids.conversation_id(user, request.conversation) if request.conversation else None
    trail.add(
        "recall",
        level="writes" if across else "reads",
        conversation=conversation,
        items=len(found),
        all_channels=across,
    )
    for item in found if runtime.settings.audit_level == "verbose" else ():
        fact = UUID(item.id) if item.kind == "fact" else None
        turn = ids.turn_id(user, item.id) if item.kind == "turn" else None
        trail.add("recall.hit", level="verbose", fact=fact, turn=turn, kind=item.kind, score=item.score)
    if trail.rows:
        with runtime.db.autocommit() as tx:
            trail.write(tx)
