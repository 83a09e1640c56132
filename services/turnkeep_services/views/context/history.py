"""The block's lines on what happened lately: earlier conversations, changed facts, and the last turns."""

from datetime import datetime, timedelta
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_services.language import wordlists
from turnkeep_services.language.secrets import complete_answer, mask_secrets
from turnkeep_services.lookup import channels, conversation_summaries, current_facts, facts
from turnkeep_services.memory.doubts import put_later_first
from turnkeep_services.recall import items
from turnkeep_services.recall.question import Question
from turnkeep_services.views.context import lines
from turnkeep_services.views.context.lines import Line

_ASKS_FOR_A_RECAP = wordlists.pattern("questions", "recap")
_ASKS_FOR_CHANGES = wordlists.pattern("questions", "changes")
_MOST_CONVERSATIONS = 3
_MOST_CHANGES = 30
_LATELY = timedelta(days=7)


def load_conversations(tx: Transaction, channel: str, question: Question | None, live: UUID | None) -> list[Line]:
    """The last one at a conversation's start, and a few when they are asked about."""
    if question is None:
        found = conversation_summaries.load_recent_summaries(tx, channel, limit=1)
    elif _ASKS_FOR_A_RECAP.search(question.text) or _ASKS_FOR_CHANGES.search(question.text):
        found = conversation_summaries.load_recent_summaries(
            tx, channel, limit=_MOST_CONVERSATIONS, since=question.start, until=question.end, leaving_out=live
        )
        # A caller may keep everything in one conversation.
        found = found or conversation_summaries.load_recent_summaries(
            tx, channel, limit=1, since=question.start, until=question.end
        )
    else:
        return []
    return [Line(lines.write_line(summary.text, summary.last_at)) for summary in found]


def load_changes(tx: Transaction, channel: str, question: Question | None, now: datetime) -> list[Line]:
    if question is None or not _ASKS_FOR_CHANGES.search(question.text):
        return []
    keys = tx.column(
        queries.context.changed_facts,
        channels=channels.ids_seen_from(tx, channel),
        since=question.start or (question.end or now) - _LATELY,
        until=question.end or now,
        limit=_MOST_CHANGES,
    )
    found = facts.by_ids(tx, keys)
    changed = [found[key] for key in keys if key in found]
    return [lines.describe_fact(fact) for fact in put_later_first(changed, current_facts.load_later_facts(tx, changed))]


def load_last_turns(tx: Transaction, channel: str, conversation: UUID, count: int) -> dict[str, tuple[str, Line]]:
    """By their names, the newest first: each turn's words, and its line."""
    seen = channels.ids_seen_from(tx, channel)
    keys = tx.column(queries.context.last_turns, conversation=conversation, channels=seen, limit=count)
    shown = items.load_shown_turns(tx, keys)
    last, before = {}, ""
    for turn in (shown[key] for key in reversed(keys) if key in shown):
        # The turn may not have been read yet, and may answer "what is your password?".
        text = mask_secrets(complete_answer(before, turn["text"]) or turn["text"])
        last[turn["id"]] = (turn["text"], Line(lines.write_line(text, turn["at"], turn["speaker"])))
        before = turn["text"]
    return dict(reversed(last.items()))
