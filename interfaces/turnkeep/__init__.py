"""Turnkeep: long-term memory for AI agents. What this module exports is its public Python API."""

from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from turnkeep_schemas.errors import (
    Conflict,
    Forbidden,
    InvalidInput,
    NotFound,
    Overloaded,
    SetupError,
    TooLarge,
    TurnkeepError,
    Unauthorized,
    Unavailable,
)

if TYPE_CHECKING:
    from turnkeep.client.clients import AsyncClient, Client
    from turnkeep.client.producer import Producer
    from turnkeep_schemas.base import Page
    from turnkeep_schemas.changes import FactChange, FactChanges
    from turnkeep_schemas.checkpoints import Checkpoint
    from turnkeep_schemas.context import Context
    from turnkeep_schemas.conversations import Channel, Conversation
    from turnkeep_schemas.documents import Document, DocumentWithText, Estimate
    from turnkeep_schemas.editing import (
        Declared,
        ExplainedClaim,
        ExplainedEntity,
        Explanation,
        Link,
        Linked,
        Merged,
        PastMerge,
        Review,
        Scan,
        Skipped,
    )
    from turnkeep_schemas.entities import Entity
    from turnkeep_schemas.envelope import Imported
    from turnkeep_schemas.facts import Fact, InDocument, Remembered, Source
    from turnkeep_schemas.feedback import Feedback
    from turnkeep_schemas.forgetting import Forgotten, Item, MatchedItem, Trashed
    from turnkeep_schemas.keys import Caller, IssuedKey, Key
    from turnkeep_schemas.operations import (
        AuditEntry,
        DeadLetter,
        GraphHealth,
        Job,
        KnownUser,
        LlmUsage,
        Queued,
        Receipt,
        Replayed,
        Setting,
    )
    from turnkeep_schemas.overview import Domain, Expansion, MemoryIndex, Neighbour, Node, Synopsis
    from turnkeep_schemas.patterns import Insight, Strategy
    from turnkeep_schemas.profiles import (
        Detail,
        Dossier,
        DossierLine,
        DossierSection,
        Line,
        Match,
        Moment,
        Profile,
        Relation,
    )
    from turnkeep_schemas.recall import LinkedFact, Reading, Recalled, RecallItem, Reembedded
    from turnkeep_schemas.steering import Intention, NextQuestion, Note, StyleField
    from turnkeep_schemas.summaries import PublicEntity, Summary, Timeline
    from turnkeep_schemas.thinking import (
        Approach,
        Challenged,
        Cluster,
        Connection,
        CypherResult,
        Decided,
        Emerged,
        GraphEdge,
        GraphNode,
        GraphView,
        Member,
        Objection,
        Step,
        Stop,
    )
    from turnkeep_schemas.turns import Accepted, Backlog, Progress, StoredTurn, ToolUse, Turn
    from turnkeep_schemas.working import Scratch, WorkingMemory

__version__ = version("turnkeep")

__all__ = [
    "Accepted",
    "Approach",
    "AsyncClient",
    "AuditEntry",
    "Backlog",
    "Caller",
    "Challenged",
    "Channel",
    "Checkpoint",
    "Client",
    "Cluster",
    "Conflict",
    "Connection",
    "Context",
    "Conversation",
    "CypherResult",
    "DeadLetter",
    "Decided",
    "Declared",
    "Detail",
    "Document",
    "DocumentWithText",
    "Domain",
    "Dossier",
    "DossierLine",
    "DossierSection",
    "Emerged",
    "Entity",
    "Estimate",
    "Expansion",
    "ExplainedClaim",
    "ExplainedEntity",
    "Explanation",
    "Fact",
    "FactChange",
    "FactChanges",
    "Feedback",
    "Forbidden",
    "Forgotten",
    "GraphEdge",
    "GraphHealth",
    "GraphNode",
    "GraphView",
    "Imported",
    "InDocument",
    "Insight",
    "Intention",
    "InvalidInput",
    "IssuedKey",
    "Item",
    "Job",
    "Key",
    "KnownUser",
    "Line",
    "Link",
    "Linked",
    "LinkedFact",
    "LlmUsage",
    "Match",
    "MatchedItem",
    "Member",
    "MemoryIndex",
    "Merged",
    "Moment",
    "Neighbour",
    "NextQuestion",
    "Node",
    "NotFound",
    "Note",
    "Objection",
    "Overloaded",
    "Page",
    "PastMerge",
    "Producer",
    "Profile",
    "Progress",
    "PublicEntity",
    "Queued",
    "Reading",
    "RecallItem",
    "Recalled",
    "Receipt",
    "Reembedded",
    "Relation",
    "Remembered",
    "Replayed",
    "Review",
    "Scan",
    "Scratch",
    "Setting",
    "SetupError",
    "Skipped",
    "Source",
    "Step",
    "Stop",
    "StoredTurn",
    "Strategy",
    "StyleField",
    "Summary",
    "Synopsis",
    "Timeline",
    "TooLarge",
    "ToolUse",
    "Trashed",
    "Turn",
    "TurnkeepError",
    "Unauthorized",
    "Unavailable",
    "WorkingMemory",
]

# These are loaded when an export is first used, since every command and worker imports this package.
_LAZY_MODULES = (
    "turnkeep_schemas.base",
    "turnkeep_schemas.changes",
    "turnkeep_schemas.checkpoints",
    "turnkeep_schemas.conversations",
    "turnkeep_schemas.documents",
    "turnkeep_schemas.context",
    "turnkeep_schemas.editing",
    "turnkeep_schemas.entities",
    "turnkeep_schemas.envelope",
    "turnkeep_schemas.facts",
    "turnkeep_schemas.feedback",
    "turnkeep_schemas.forgetting",
    "turnkeep_schemas.keys",
    "turnkeep_schemas.operations",
    "turnkeep_schemas.overview",
    "turnkeep_schemas.patterns",
    "turnkeep_schemas.profiles",
    "turnkeep_schemas.recall",
    "turnkeep_schemas.steering",
    "turnkeep_schemas.summaries",
    "turnkeep_schemas.thinking",
    "turnkeep_schemas.turns",
    "turnkeep_schemas.working",
    "turnkeep.client.producer",
    "turnkeep.client.clients",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in __all__:
            for module in _LAZY_MODULES:
                export = getattr(import_module(module), name, None)
                if isinstance(export, type) and export.__module__ == module:
                    return export
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
