"""Summaries of conversations, in one channel's view.

A summary is composed when it is read, so it follows the trash, erasures and retractions at once. Only the LLM's
rewording is stored, and it is shown only while the summary that it rewords is unchanged.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.conversation_summaries import SpokenConversationRow
from turnkeep_schemas.conversations import MCP_CONVERSATION
from turnkeep_schemas.facts import MANUAL_CONVERSATION
from turnkeep_schemas.patterns import OUTCOMES_CONVERSATION
from turnkeep_services.core.paging import EARLIEST, LATEST
from turnkeep_services.lookup import channels
from turnkeep_services.lookup.conversation_drafts import Draft, compose_draft, make_showable

# These collect what callers hand in directly. Nobody converses in them.
_UNSUMMARIZED = [MANUAL_CONVERSATION, MCP_CONVERSATION, OUTCOMES_CONVERSATION]

# These bound what one summary costs, however long its conversation is.
_QUOTABLE_TURNS_AT_EACH_END = 5
_CHARS_OF_A_TURN = 6000
_TURNS_WITH_FACTS_AT_EACH_END = 40
_FACTS_READ = 10

_LATEST_TURNS = 1000
# They stand in for conversations that turn out to have nothing to quote.
_SPARE_CONVERSATIONS = 3


@dataclass(frozen=True)
class ConversationSummary:
    id: UUID
    name: str
    last_at: datetime
    """The time of its last turn in the reader's view."""
    text: str
    turns: tuple[str, ...]
    """The names of the turns that it quotes, from where it stopped back to where it began."""


def load_recent_summaries(
    tx: Transaction,
    channel: str,
    *,
    limit: int,
    since: datetime | None = None,
    until: datetime | None = None,
    leaving_out: UUID | None = None,
) -> list[ConversationSummary]:
    """Summarize the conversations that were last spoken in, newest first.

    `since` leaves out the conversations that were over by then. `until` leaves out later turns, so a conversation
    that went on is summarized as far as it had got. Both include the moment that they name.
    """
    found = find_recent_conversations(
        tx, channel, limit + _SPARE_CONVERSATIONS, since or EARLIEST, until or LATEST, leaving_out
    )
    summaries = _summarize_conversations(tx, channel, found[:limit], until or LATEST)
    if len(summaries) < limit:
        summaries += _summarize_conversations(tx, channel, found[limit:], until or LATEST)
    return summaries[:limit]


def load_summaries(tx: Transaction, channel: str, conversations: list[UUID]) -> list[ConversationSummary]:
    """Summarize those of these conversations that have a summary in the channel's view."""
    found = _find_newest(tx, channel, conversations, len(conversations))
    return _summarize_conversations(tx, channel, found, LATEST)


def find_recent_conversations(
    tx: Transaction,
    channel: str,
    limit: int,
    since: datetime = EARLIEST,
    until: datetime = LATEST,
    leaving_out: UUID | None = None,
) -> list[SpokenConversationRow]:
    """Find the newest conversations that can have a summary.

    The user's latest turns usually name enough of them. If not, each conversation's last turn is looked up.
    """
    latest = tx.row(queries.conversation_summaries.latest_turns, since=since, until=until, limit=_LATEST_TURNS)
    found = _find_newest(tx, channel, latest["conversations"], limit, since, until, leaving_out)
    if latest["earliest_at"] is None or latest["turns"] < _LATEST_TURNS:
        return found
    if len(found) == limit and all(row["last_at"] > latest["earliest_at"] for row in found):
        return found
    return _find_newest(tx, channel, None, limit, since, until, leaving_out)


def _find_newest(
    tx: Transaction,
    channel: str,
    among: list[UUID] | None,
    limit: int,
    since: datetime = EARLIEST,
    until: datetime = LATEST,
    leaving_out: UUID | None = None,
) -> list[SpokenConversationRow]:
    return tx.rows(
        queries.conversation_summaries.newest,
        ids=among,
        channels=channels.ids_seen_from(tx, channel),
        unsummarized=_UNSUMMARIZED,
        since=since,
        until=until,
        leaving_out=leaving_out,
        limit=limit,
    )


def draft_summaries(
    tx: Transaction, channel: str, conversations: list[UUID], until: datetime = LATEST
) -> dict[UUID, Draft]:
    """Compose the rule-based summary of each of these conversations that has something to quote."""
    view = {"ids": conversations, "channels": channels.ids_seen_from(tx, channel), "until": until}
    turns = defaultdict(list)
    for turn in tx.rows(
        queries.conversation_summaries.turns, **view, each_end=_QUOTABLE_TURNS_AT_EACH_END, chars=_CHARS_OF_A_TURN
    ):
        turns[turn["conversation_id"]].append(turn)
    facts = defaultdict(list)
    for fact in tx.rows(
        queries.conversation_summaries.facts, **view, each_end=_TURNS_WITH_FACTS_AT_EACH_END, limit=_FACTS_READ
    ):
        facts[fact["conversation_id"]].append(fact)
    return {key: draft for key in conversations if (draft := compose_draft(turns[key], facts[key]))}


def _summarize_conversations(
    tx: Transaction, channel: str, conversations: Sequence[SpokenConversationRow], until: datetime
) -> list[ConversationSummary]:
    if not conversations:
        return []
    drafts = draft_summaries(tx, channel, [row["id"] for row in conversations], until)
    stored = tx.rows(queries.conversation_summaries.rewordings, ids=list(drafts))
    rewordings = {(row["conversation_id"], row["digest"]): row["text"] for row in stored}
    summaries = []
    for row in conversations:
        if draft := drafts.get(row["id"]):
            reworded = make_showable(rewordings.get((row["id"], draft.digest)) or "")
            text = reworded or draft.text
            summaries.append(ConversationSummary(row["id"], row["name"], row["last_at"], text, draft.turns))
    return summaries
