"""Chats in files, before they are imported."""

from datetime import datetime

from turnkeep_schemas.base import Reply


class ChatOutline(Reply):
    id: str
    format: str
    title: str
    project: str
    at: datetime | None
    """Of its first message."""
    messages: int = 0
    preview: str = ""
