"""API keys."""

from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from turnkeep_schemas.base import ChannelName, Name, Reply, Request

Scope = Literal["public", "read", "write", "admin"]
"""Each may do all that the ones before it may."""


class NewKey(Request):
    name: Name
    """Stamped on what it writes, and kept in the audit trail."""
    scope: Scope
    user: Name | None = None
    """Default: all users."""
    other_users: list[Name] = Field(default_factory=list, max_length=100)
    """With `user`: more users that it covers, such as a team."""
    channels: list[ChannelName] | None = Field(None, min_length=1, max_length=100)
    """Default: all channels. It sees `_global` only if that is listed."""

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        if self.other_users and not self.user:
            raise ValueError("`other_users` needs `user`; without it, the key covers all users")
        if self.channels and self.scope not in ("read", "write"):
            raise ValueError("only a `read` or `write` key can be limited to channels")
        return self


class Key(Reply):
    id: UUID
    name: str
    scope: Scope
    all_users: bool
    user: str | None
    """Null for all users, and for a user with nothing stored."""
    other_users: list[str] = []
    channels: list[str] | None = None
    """Null for all channels."""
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
    other_users: list[str] = []
    channels: list[str] | None = None
    """Null for all channels."""
    flower_url: str | None
    """For an admin of all users; without its password."""
