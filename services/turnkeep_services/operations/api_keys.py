"""API keys: issued once, stored as hashes, scoped and revocable."""

import hashlib
import hmac
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args
from urllib.parse import urlsplit
from uuid import UUID, uuid4

from turnkeep_infra.postgres import queries
from turnkeep_schemas import ids
from turnkeep_schemas.errors import Forbidden, NotFound, Unauthorized
from turnkeep_schemas.keys import Caller, IssuedKey, Key, NewKey, Scope
from turnkeep_services.core.audit import Origin, Trail
from turnkeep_services.core.runtime import Runtime

_SCOPES = get_args(Scope)


@dataclass(frozen=True)
class Grant:
    name: str
    scope: Scope
    user_id: UUID | None
    other_user_ids: Sequence[UUID] = ()
    channels: Sequence[str] | None = None

    def require(self, scope: Scope, user: str | None) -> None:
        """`user` is None for something that concerns all users."""
        if _SCOPES.index(self.scope) < _SCOPES.index(scope):
            raise Forbidden(f"This needs a key with the scope `{scope}`; this key has `{self.scope}`.")
        if self.user_id and (user is None or ids.user_id(user) not in (self.user_id, *self.other_user_ids)):
            raise Forbidden("This key is only for the users that it was issued for, and this is not about one of them.")


def _hash(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()


def root_grant(runtime: Runtime, key: str) -> Grant | None:
    """The key in the settings. It needs no store, so it also works while Postgres is away."""
    return Grant("root", "admin", None) if hmac.compare_digest(_hash(key), _hash(runtime.required("api_key"))) else None


def find_grant(runtime: Runtime, key: str) -> Grant:
    with runtime.db.autocommit() as tx:
        if row := tx.first(queries.keys.by_hash, hash=_hash(key)):
            return Grant(**row)
    raise Unauthorized("That key is not known, or was revoked.")


def describe_caller(runtime: Runtime, grant: Grant) -> Caller:
    user, others, flower_url = None, [], None
    if grant.user_id:
        with runtime.db.autocommit() as tx:
            user = tx.value(queries.keys.user_names, ids=[grant.user_id])
            others = tx.column(queries.keys.user_names, ids=list(grant.other_user_ids))
    elif grant.scope == "admin" and runtime.settings.flower_url:
        flower = urlsplit(runtime.settings.flower_url)
        flower_url = flower._replace(netloc=flower.netloc.rpartition("@")[2]).geturl()
    return Caller(
        name=grant.name,
        scope=grant.scope,
        all_users=not grant.user_id,
        user=user,
        other_users=others,
        channels=list(grant.channels) if grant.channels else None,
        flower_url=flower_url,
    )


def issue_key(runtime: Runtime, wanted: NewKey, origin: Origin) -> IssuedKey:
    key, key_id, user = f"tk_{secrets.token_hex(24)}", uuid4(), ids.user_id(wanted.user) if wanted.user else None
    with runtime.db.transaction(user=user, id=key_id) as tx:
        for name in sorted({wanted.user, *wanted.other_users}) if wanted.user else ():
            tx.run(queries.users.register, user=ids.user_id(name), name=name)
        limits = {"others": list(map(ids.user_id, wanted.other_users)), "channels": wanted.channels}
        tx.run(queries.keys.add, name=wanted.name, scope=wanted.scope, hash=_hash(key), **limits)
        trail = Trail(runtime, user, origin)
        trail.add("key.issued", key=key_id, scope=wanted.scope)
        trail.write(tx)
        return IssuedKey.model_validate(tx.row(queries.keys.issued) | {"key": key, "user": wanted.user})


def list_keys(runtime: Runtime) -> list[Key]:
    with runtime.db.autocommit() as tx:
        return [Key.model_validate(row) for row in tx.rows(queries.keys.issued, id=None)]


def revoke_key(runtime: Runtime, key: UUID, origin: Origin) -> Key:
    with runtime.db.transaction(id=key) as tx:
        if not tx.run(queries.keys.revoke):
            raise NotFound("There is no such key.")
        trail = Trail(runtime, None, origin)
        trail.add("key.revoked", key=key)
        trail.write(tx)
        return Key.model_validate(tx.row(queries.keys.issued))
