"""Working memory: what a live conversation has at hand."""

from datetime import datetime
from typing import Annotated, Literal

from turnkeep_schemas.base import Reply, Request, text_of
from turnkeep_schemas.turns import StoredTurn

WORKING_TURNS = 50
MAX_SCRATCH_ENTRIES = 100
MAX_SCRATCH_CHARS = 50_000

ScratchKind = Literal["note", "tool_output", "goal"]


class NewScratch(Request):
    text: Annotated[str, *text_of(MAX_SCRATCH_CHARS)]
    kind: ScratchKind = "note"


class Scratch(Reply):
    id: str
    text: str
    kind: ScratchKind
    at: datetime


class WorkingMemory(Reply):
    turns: list[StoredTurn]
    """The latest, oldest first."""
    scratch: list[Scratch]
    expires_at: datetime | None
