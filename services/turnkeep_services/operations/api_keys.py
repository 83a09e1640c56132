"""API keys: issued once, stored as hashes, scoped and revocable."""

import hashlib
import hmac
import secrets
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

    def require(self, scope: Scope, user: str | None) -> None:
        """`user` is None for something that concerns all users."""
        if _SCOPES.index(self.scope) < _SCOPES.index(scope):
            raise Forbidden(f"This needs a key with the scope `{scope}`; this key has `{self.scope}`.")
        if self.user_id and (user is None or ids.user_id(user) != self.user_id):
            raise Forbidden("This key is for one user only, and this is not about that user.")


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
    user, flower = None, urlsplit(runtime.settings.flower_url or "")
    if grant.user_id:
        with runtime.db.autocommit(user=grant.user_id) as tx:
            if known := tx.first(queries.users.get):
                user = known["name"]
    shown = (
        flower._replace(netloc=flower.netloc.rpartition("@")[2]).geturl()
        if grant.scope == "admin" and not grant.user_id
        else ""
    )
    return Caller(name=grant.name, scope=grant.scope, all_users=not grant.user_id, user=user, flower_url=shown or None)


def issue_key(runtime: Runtime, wanted: NewKey, origin: Origin) -> IssuedKey:
    key, key_id, user = f"tk_{secrets.token_hex(24)}", uuid4(), ids.user_id(wanted.user) if wanted.user else None
    with runtime.db.transaction(user=user, id=key_id) as tx:
        if user:
            tx.run(queries.users.register, name=wanted.user)
        tx.run(queries.keys.add, name=wanted.name, scope=wanted.scope, hash=_hash(key))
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
