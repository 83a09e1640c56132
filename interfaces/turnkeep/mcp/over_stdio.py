"""MCP over standard input and output, for a client that starts its servers itself."""

from collections.abc import Sequence
from pathlib import Path

from turnkeep.mcp import server, session, transcripts
from turnkeep_services.transfer.chat_history import saved_chats


async def serve_mcp(user: str | None, sources: Sequence[Path]) -> None:
    async with session.McpClient() as client:
        session.current.set(session.Session(client, user))
        transcripts.sources.set(tuple(sources) or saved_chats.find_default_sources())
        await server.build(with_transcripts=True).run_stdio_async()
