"""API keys."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from turnkeep_schemas.base import Name, Reply, Request

Scope = Literal["public", "read", "write", "admin"]
"""Each may do all that the ones before it may."""


class NewKey(Request):
    name: Name
    """Stamped on what it writes, and kept in the audit trail."""
    scope: Scope
    user: Name | None = None
    """Default: all users."""


class Key(Reply):
    id: UUID
    name: str
    scope: Scope
    all_users: bool
    user: str | None
    """Null for all users, and for a user with nothing stored."""
    created_at: datetime
    revoked_at: datetime | None


class IssuedKey(Key):
    key: str
    """Shown only now."""


class Caller(Reply):
    name: str
    scope: Scope
    all_users: bool
    user: str | None
    """Null for all users, and for a user with nothing stored."""
    flower_url: str | None
    """For an admin of all users; without its password."""
