"""Tools that list and read the chat transcripts on this machine."""

from contextvars import ContextVar
from pathlib import Path
from typing import Annotated, Any

from anyio import to_thread
from pydantic import Field

from turnkeep_services.transfer.chat_history import saved_chats

sources: ContextVar[tuple[Path, ...]] = ContextVar("turnkeep_transcript_sources", default=())
"""Set by whoever starts the server. A tool call names a chat, never a path."""


async def list_transcripts(
    project: Annotated[str | None, Field(description="Only projects whose name holds this.")] = None,
    limit: Annotated[int, Field(ge=1, le=500)] = 30,
) -> dict[str, Any]:
    """List the chats saved on this machine, latest first: id, project, date, message count and how each begins.
    They are files, and not in memory unless someone has ingested them."""
    found = await to_thread.run_sync(saved_chats.list_chats, sources.get(), project)
    return {"items": found[:limit], "total": len(found)}


async def read_transcript(
    id: Annotated[str, Field(description="From `list_transcripts`.")],
    offset: Annotated[int, Field(ge=0)] = 0,
    limit: Annotated[int, Field(ge=1, le=200)] = 40,
) -> dict[str, Any]:
    """Read what was said in a saved chat, a page at a time, without tool output. Long messages are cut."""
    turns = await to_thread.run_sync(saved_chats.read_chat, sources.get(), id)
    page = [{"role": turn.role, "at": turn.at, "content": turn.content} for turn in turns[offset : offset + limit]]
    return {"messages": page, "total": len(turns)}
