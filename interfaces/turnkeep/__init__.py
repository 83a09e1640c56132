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
    from turnkeep_schemas.documents import Document
    from turnkeep_schemas.entities import Entity
    from turnkeep_schemas.facts import Fact
    from turnkeep_schemas.profiles import Profile
    from turnkeep_schemas.recall import Recalled, RecallItem
    from turnkeep_schemas.turns import Accepted, StoredTurn, Turn

__version__ = version("turnkeep")

__all__ = [
    "Accepted",
    "AsyncClient",
    "Client",
    "Conflict",
    "Document",
    "Entity",
    "Fact",
    "Forbidden",
    "InvalidInput",
    "NotFound",
    "Overloaded",
    "Page",
    "Producer",
    "Profile",
    "RecallItem",
    "Recalled",
    "SetupError",
    "StoredTurn",
    "TooLarge",
    "Turn",
    "TurnkeepError",
    "Unauthorized",
    "Unavailable",
]

# Loaded when first used, since every command and worker imports this package.
_MODULES = {
    "turnkeep.client.clients": ("AsyncClient", "Client"),
    "turnkeep.client.producer": ("Producer",),
    "turnkeep_schemas.base": ("Page",),
    "turnkeep_schemas.documents": ("Document",),
    "turnkeep_schemas.entities": ("Entity",),
    "turnkeep_schemas.facts": ("Fact",),
    "turnkeep_schemas.profiles": ("Profile",),
    "turnkeep_schemas.recall": ("Recalled", "RecallItem"),
    "turnkeep_schemas.turns": ("Accepted", "StoredTurn", "Turn"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
