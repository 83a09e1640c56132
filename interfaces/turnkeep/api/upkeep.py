"""Routes for what the scheduled passes learn from and act on."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from turnkeep.api.access import QuietReader, Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import ALL_CHANNELS, Page, Paging
from turnkeep_schemas.conversations import Channel, ChannelEdit, Conversation, ConversationQuery, ConversationView
from turnkeep_schemas.feedback import Feedback, NewFeedback
from turnkeep_schemas.patterns import Insight, InsightEdit, InsightQuery, NewInsight, NewOutcome, Strategy
from turnkeep_schemas.recall import RecallRequest
from turnkeep_schemas.turns import Accepted
from turnkeep_services.editing import conversations, feedback
from turnkeep_services.lookup import conversations as conversation_lookup
from turnkeep_services.patterns import insights, strategies
from turnkeep_services.recall import search

router = APIRouter(prefix="/v1/users/{user}", tags=["upkeep"])


@router.post("/outcomes", status_code=202)
def report_outcome(runtime: Services, origin: Writer, user: PathName, outcome: NewOutcome) -> Accepted:
    """Say how a task went. The next pattern pass counts it."""
    return strategies.report_outcome(runtime, user, outcome, origin)


@router.get("/strategies")
def list_strategies(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[Paging, Query()]
) -> Page[Strategy]:
    return strategies.list_strategies(runtime, user, query)


@router.post("/insights", status_code=201)
def add_insight(runtime: Services, origin: Writer, user: PathName, insight: NewInsight) -> Insight:
    return insights.add_insight(runtime, user, insight, origin)


@router.get("/insights")
def list_insights(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[InsightQuery, Query()]
) -> Page[Insight]:
    """Of every channel."""
    found = None
    if query.query:
        request = RecallRequest(query=query.query, kinds=["insight"], channel=ALL_CHANNELS, k=min(query.limit, 200))
        found = [UUID(item.id) for item in search.recall(runtime, user, request, origin).items]
    return insights.list_insights(runtime, user, query, found)


@router.patch("/insights/{id}")
def edit_insight(runtime: Services, origin: Writer, user: PathName, id: UUID, edit: InsightEdit) -> Insight:
    return insights.mark_seen(runtime, user, id, edit.seen, origin)


@router.delete("/insights/{id}", status_code=204)
def delete_insight(runtime: Services, origin: Writer, user: PathName, id: UUID) -> None:
    """For good. A theme that still recurs is found again."""
    insights.delete_insight(runtime, user, id, origin)


@router.get("/conversations")
def list_conversations(
    runtime: Services, origin: QuietReader, user: PathName, query: Annotated[ConversationQuery, Query()]
) -> Page[Conversation]:
    """Each with its summary. With `channel`, only those that have a turn in that channel's view."""
    return conversation_lookup.list_conversations(runtime, user, query, origin)


@router.get("/conversations/{id}")
def get_conversation(
    runtime: Services, origin: QuietReader, user: PathName, id: PathName, view: Annotated[ConversationView, Query()]
) -> Conversation:
    return conversation_lookup.get_conversation(runtime, user, id, view, origin)


@router.post("/conversations/{id}/feedback", status_code=201)
def log_feedback(runtime: Services, origin: Writer, user: PathName, id: PathName, given: NewFeedback) -> Feedback:
    """Reweighs the facts that were used, retracts the corrected ones, and remembers the suggested ones."""
    return feedback.log_feedback(runtime, user, id, given, origin)


@router.get("/conversations/{id}/feedback")
def list_feedback(
    runtime: Services, origin: Reader, user: PathName, id: PathName, query: Annotated[Paging, Query()]
) -> Page[Feedback]:
    return feedback.list_feedback(runtime, user, id, query)


@router.get("/channels")
def list_channels(runtime: Services, origin: Reader, user: PathName) -> Page[Channel]:
    return Page(items=conversations.list_channels(runtime, user))


@router.put("/channels/{id}")
def set_channel(runtime: Services, origin: Writer, user: PathName, id: PathName, edit: ChannelEdit) -> Channel:
    """Opt a channel out of promotion, or back in."""
    return conversations.set_channel(runtime, user, id, edit, origin)
