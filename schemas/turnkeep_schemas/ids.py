"""Row ids. Each is derived from names, so a retry or an import arrives at the same row."""

import hashlib
import json
from uuid import UUID


def derive(*parts: object) -> UUID:
    digest = hashlib.sha256(json.dumps(parts, default=str).encode()).digest()
    return UUID(bytes=digest[:16], version=5)


def user_id(name: str) -> UUID:
    return derive("user", name)


def channel_id(user: UUID, name: str) -> UUID:
    return derive("channel", user, name)


def conversation_id(user: UUID, name: str) -> UUID:
    return derive("conversation", user, name)


def turn_id(user: UUID, name: str) -> UUID:
    return derive("turn", user, name)
