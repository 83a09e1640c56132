"""Whose client a tool call goes through, and whose memory it means unless it says."""

from contextvars import ContextVar
from dataclasses import dataclass

from turnkeep.client.clients import AsyncClient
from turnkeep_schemas.errors import InvalidInput


class McpClient(AsyncClient):
    _door = "mcp"


@dataclass(frozen=True)
class Session:
    client: AsyncClient
    user: str | None


current: ContextVar[Session] = ContextVar("turnkeep_mcp_session")


def choose_memory(user: str | None) -> tuple[AsyncClient, str]:
    """Return the session's client, and the user that the call names or else the session's own."""
    session = current.get()
    if not (name := user or session.user):
        raise InvalidInput.at("user", "say whose memory, since this server was started without a default")
    return session.client, name
