"""Confirms the winners of a search in Postgres, and fills in what a caller is shown of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction, as_json
from turnkeep_infra.postgres.queries.recall import PastBeliefRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS, GLOBAL_CHANNEL
from turnkeep_schemas.recall import RecallItem, RecallRequest
from turnkeep_services.language import date_wording
from turnkeep_services.language.hidden_text import remove_hidden
from turnkeep_services.language.secrets import find_secrets
from turnkeep_services.language.withholding import withhold
from turnkeep_services.lookup import channels, entity_views, facts
from turnkeep_services.lookup.outranking import find_outranked_in_view
from turnkeep_services.memory.summaries import rewrite
from turnkeep_services.patterns import insights, strategies

# Enough to order facts that match alike, never enough to outweigh a better match.
_WEIGHT, _TENSE = 0.2, 0.1
_MOST_LINKED = 3

ItemFields = dict[str, Any]
"""What a `RecallItem` is made from. Each kind of item gives other fields, and the model checks them."""


@dataclass(frozen=True)
class Hit:
    id: UUID
    kind: str
    parts: dict[str, float]
    outdated: bool = False
    believed: PastBeliefRow | None = None
    """For `known_at`: the fact's state then, if it has changed since."""
    tense: str = "current"
    """The one that the question asks for."""
    later: UUID | None = None
    """A fact that probably outdates it."""
    relevance: float = 1.0
    turn: UUID | None = None
    """For a fact: the turn that it best stands for."""


@dataclass(frozen=True)
class Found:
    hit: Hit
    fields: ItemFields
    parts: dict[str, float]

    @property
    def score(self) -> float:
        return sum(self.parts.values())

    def shown(self, explain: bool) -> RecallItem:
        signals = {name: round(value, 4) for name, value in self.parts.items() if value} if explain else None
        scored = {"kind": self.hit.kind, "id": str(self.fields["id"]), "score": round(self.score, 4)}
        scored["relevance"] = round(self.hit.relevance, 3)
        return RecallItem.model_validate(self.fields | scored | {"signals": signals})


def confirm_hits(
    tx: Transaction, hits: list[Hit], request: RecallRequest, standing: Callable[[UUID], bool]
) -> list[Found]:
    """`standing` tells whether the request may see a fact, and it holds at the time asked about."""
    by_kind: dict[str, dict[UUID, Hit]] = {}
    for hit in hits:
        by_kind.setdefault(hit.kind, {})[hit.id] = hit
    found = [
        Found(hit, fields, hit.parts | fields.pop("parts", {}))
        for kind, own in by_kind.items()
        for hit, fields in _LOADERS[kind](tx, own, request)
    ]
    for item in found:
        if links := item.fields.pop("links", None):
            item.fields["linked"] = [link for link in links if link["text"] and standing(UUID(link["id"]))][
                :_MOST_LINKED
            ]
    return found


def _facts(tx: Transaction, hits: dict[UUID, Hit], request: RecallRequest) -> Iterator[tuple[Hit, ItemFields]]:
    in_a_channel = request.channel not in (GLOBAL_CHANNEL, ALL_CHANNELS)
    found = tx.rows(queries.recall.facts, ids=list(hits), rivals=in_a_channel, wanted=as_json(request.metadata or {}))
    rows = [facts.in_local_time(row) for row in found]
    entity_views.rename_subjects(tx, rows, request.channel)
    beaten = find_outranked_in_view(tx.defaults["user"], request.channel, rows)
    for row in rows:
        if row["id"] in beaten:
            continue
        hit = hits[row["id"]]
        then = hit.believed or row
        turns = dict.fromkeys(source["turn"] for source in row["sources"])
        standing = (
            "disputed" if then["validity"] == "disputed" else "archived" if row["status"] == "archived" else "current"
        )
        yield (
            hit,
            {
                **row,
                "turns": sorted(turns, key=lambda name: ids.turn_id(tx.defaults["user"], name) != hit.turn),
                "said_at": date_wording.to_local_time(row["said_at"], row["utc_offset"]),
                "status": "superseded" if hit.outdated else standing,
                "at": row["occurred_at"],
                "document": next(filter(None, (source.get("document") for source in row["sources"])), None),
                "ended_at": then["ended_at"] if hit.outdated else None,
                "parts": {"weight": _WEIGHT * (row["weight"] - 1), "tense": _TENSE * (row["tense"] == hit.tense)},
            },
        )


def load_shown_turns(tx: Transaction, keys: list[UUID], withhold_retracted: bool = True) -> dict[UUID, ItemFields]:
    """The turns as a reader may see them: without the words of facts that are in the trash or were never true."""
    shown = {}
    for row in tx.rows(queries.recall.turns, ids=keys, retracted=withhold_retracted):
        spans = [(start, end) for start, end in row["withheld"]]
        text = remove_hidden(withhold(row["text"], spans) if spans else row["text"])
        if text and not spans:
            # A bare "Hunter22" can only be masked together with the words that say it is a password.
            text = next(filter(find_secrets, row["completions"]), text)
        speaker = None if row["document"] and row["speaker"] == "user" else row["speaker"]
        at = date_wording.to_local_time(row["at"], row["utc_offset"])
        if text:
            shown[row["key"]] = {**row, "text": text, "turns": [row["id"]], "speaker": speaker, "at": at, "said_at": at}
    return shown


def _turns(tx: Transaction, hits: dict[UUID, Hit], request: RecallRequest) -> Iterator[tuple[Hit, ItemFields]]:
    # What was believed at `known_at` may have been retracted since.
    for key, fields in load_shown_turns(tx, list(hits), withhold_retracted=not request.known_at).items():
        yield hits[key], fields | {"status": "superseded" if hits[key].outdated else None}


def _entities(tx: Transaction, hits: dict[UUID, Hit], request: RecallRequest) -> Iterator[tuple[Hit, ItemFields]]:
    channel = ids.channel_id(tx.defaults["user"], channels.summary_channel(request.channel))
    rows = tx.rows(queries.recall.entities, ids=list(hits), channel=channel)
    entity_views.rename_subjects(tx, rows, request.channel)
    for row in rows:
        text = row["text"]
        if row["is_stale"]:
            text = _draft_summary(tx, row["id"], row["channel_id"])
        if text:
            yield hits[row["id"]], {"id": row["id"], "subject": row["subject"], "text": text, "turns": []}


def _draft_summary(tx: Transaction, entity: UUID, channel: UUID) -> str:
    """Write the entity's private summary by rule, to stand in until the stored one is rewritten."""
    drafts = rewrite.draft_summaries(tx, [entity])
    draft = drafts.get((entity, channel, "private")) or drafts.get((entity, tx.defaults["global"], "private"))
    return draft.text if draft else ""


def _strategies(tx: Transaction, hits: dict[UUID, Hit], _: RecallRequest) -> Iterator[tuple[Hit, ItemFields]]:
    for key, row in strategies.by_ids(tx, hits).items():
        # Laplace's estimate, so that nine of ten counts for more than one of one.
        merit = (row["successes"] + 1) / (row["successes"] + row["failures"] + 2)
        yield (
            hits[key],
            {**row, "text": strategies.wording(row), "at": row["last_at"], "parts": {"success": 2 * merit - 1}},
        )


def _insights(tx: Transaction, hits: dict[UUID, Hit], _: RecallRequest) -> Iterator[tuple[Hit, ItemFields]]:
    for key, row in insights.by_ids(tx, hits).items():
        yield hits[key], {**row, "turns": [], "at": row["created_at"]}


_LOADERS = {
    "fact": _facts,
    "turn": _turns,
    "document": _turns,
    "entity": _entities,
    "strategy": _strategies,
    "insight": _insights,
}
