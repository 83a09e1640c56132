"""The hourly pass in which the LLM rewords the summaries of conversations that have gone quiet."""

import json
import logging
import time
from collections import defaultdict
from datetime import timedelta
from uuid import UUID

from turnkeep_infra.models.llm import Llm, LlmAway, LlmError
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_schemas.base import ALL_CHANNELS, storable
from turnkeep_services.core import prompts
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import excerpts
from turnkeep_services.lookup.conversation_drafts import Draft
from turnkeep_services.lookup.conversation_summaries import draft_summaries, find_recent_conversations
from turnkeep_services.memory.summaries.by_llm import Prose

_QUIET = timedelta(minutes=30)
# Older ones keep their rule-based summary, so that importing a long history does not cost a call for each.
_LATEST_CONVERSATIONS = 100
# A task visits ten users within its time limit. What is left waits for the next pass.
_SECONDS_A_USER = 30
_MOST_WORDS = 100

log = logging.getLogger(__name__)


def reword_summaries(runtime: Runtime, user: UUID, dry_run: bool) -> dict[str, int]:
    """Have the LLM reword each summary that it has not seen yet, newest first and with no transaction open."""
    if not (llm := runtime.llm):
        return {}
    with runtime.db.autocommit(user=user) as tx:
        due = _find_due_drafts(tx)
    if dry_run:
        return {"reworded": len(due)}
    reworded = 0
    deadline = time.monotonic() + _SECONDS_A_USER
    for conversation, draft in due:
        try:
            text = _ask_for_rewording(llm, draft)
        except LlmAway as error:
            log.warning("the LLM did not summarize", extra={"fields": {"reason": str(error)}})
            break
        if _save_rewording(runtime, user, conversation, draft, text) and text:
            reworded += 1
        if time.monotonic() > deadline:
            break
    return {"reworded": reworded}


def _find_due_drafts(tx: Transaction) -> list[tuple[UUID, Draft]]:
    """Find the summaries to reword. One that quotes a single turn is left alone, since it is prose already."""
    recent = find_recent_conversations(tx, ALL_CHANNELS, _LATEST_CONVERSATIONS)
    quiet = [row["id"] for row in recent if row["last_at"] <= tx.now - _QUIET]
    stored = tx.rows(queries.conversation_summaries.rewordings, ids=quiet)
    seen = {(row["conversation_id"], row["digest"]) for row in stored}
    drafts = _draft_every_view(tx, quiet)
    return [
        (conversation, draft)
        for conversation in quiet
        for draft in drafts[conversation].values()
        if len(draft.turns) > 1 and (conversation, draft.digest) not in seen
    ]


def _draft_every_view(tx: Transaction, conversations: list[UUID]) -> defaultdict[UUID, dict[UUID, Draft]]:
    """Compose each conversation's summaries, by digest. Views that see the same words share one."""
    by_channel = defaultdict(list)
    for row in tx.rows(queries.conversation_summaries.channels, ids=conversations):
        by_channel[row["channel"]].append(row["conversation_id"])
    by_channel[ALL_CHANNELS] = conversations
    drafts: defaultdict[UUID, dict[UUID, Draft]] = defaultdict(dict)
    for channel, spoken_in in sorted(by_channel.items()):
        for conversation, draft in draft_summaries(tx, channel, spoken_in).items():
            drafts[conversation][draft.digest] = draft
    return drafts


def _ask_for_rewording(llm: Llm, draft: Draft) -> str | None:
    """Return the LLM's wording, or None if its answer is of no use."""
    material = json.dumps({"excerpts": draft.text}, ensure_ascii=False)
    try:
        answer = llm.ask("conversation", prompts.CONVERSATION_SUMMARY, material, Prose)
    except LlmAway:
        raise
    except LlmError as error:
        log.warning("the LLM did not summarize", extra={"fields": {"reason": str(error)}})
        return None
    text = " ".join(storable(answer.summary).split())
    if not text or excerpts.count_words(text) > _MOST_WORDS:
        return None
    return text


def _save_rewording(runtime: Runtime, user: UUID, conversation: UUID, draft: Draft, text: str | None) -> bool:
    """Store the wording unless its summary has changed: words may have been erased while the LLM wrote."""
    with runtime.db.transaction(user=user) as tx:
        tx.run(queries.users.lock)
        in_use = list(_draft_every_view(tx, [conversation])[conversation])
        if draft.digest not in in_use:
            return False
        tx.run(
            queries.conversation_summaries.save_rewording,
            id=conversation,
            digest=draft.digest,
            text=text,
            in_use=in_use,
        )
    return True
