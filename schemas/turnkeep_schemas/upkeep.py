"""A released path to these types, kept for the programs that import it. New code imports their own modules."""

from turnkeep_schemas.conversations import Channel, ChannelEdit, Conversation, ConversationEdit, ConversationQuery
from turnkeep_schemas.feedback import Correction, Feedback, NewFeedback, Sentiment
from turnkeep_schemas.operations import GraphHealth
from turnkeep_schemas.patterns import (
    OUTCOMES_CONVERSATION,
    Insight,
    InsightEdit,
    InsightQuery,
    NewInsight,
    NewOutcome,
    Strategy,
)

__all__ = [
    "OUTCOMES_CONVERSATION",
    "Channel",
    "ChannelEdit",
    "Conversation",
    "ConversationEdit",
    "ConversationQuery",
    "Correction",
    "Feedback",
    "GraphHealth",
    "Insight",
    "InsightEdit",
    "InsightQuery",
    "NewFeedback",
    "NewInsight",
    "NewOutcome",
    "Sentiment",
    "Strategy",
]
