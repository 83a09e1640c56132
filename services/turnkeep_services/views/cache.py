"""Texts made from a user's facts, kept in Redis until the facts change or their time is up."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from uuid import UUID

from pydantic import BaseModel, ValidationError

from turnkeep_infra.postgres import queries
from turnkeep_schemas import ids
from turnkeep_schemas.errors import Unavailable
from turnkeep_services.core.runtime import Runtime

Made = TypeVar("Made", bound=BaseModel)


def get_or_compute(
    runtime: Runtime, user: UUID, key: object, seconds: int, shape: type[Made], make: Callable[[], Made]
) -> Made:
    """With Redis away it is made each time."""
    slot = ids.derive(shape.__name__, key)
    with runtime.db.autocommit(user=user) as tx:
        state = tx.first(queries.overview.facts_version)
    if not state or state["redis_stale"]:
        return make()
    with suppress(Unavailable, KeyError, ValidationError):
        entry = runtime.ephemeral.entries(user, "cache", slot)["entry"]
        if entry["version"] == state["version"]:
            return shape.model_validate(entry["value"])
    made = make()
    # Under the lock that an erasure takes, and only if nothing changed: erased words must not be written back.
    with suppress(Unavailable), runtime.db.transaction(user=user) as tx:
        tx.run(queries.users.share_intake)
        if tx.first(queries.overview.facts_version) == state:
            runtime.ephemeral.put(user, "cache", slot, "entry", {"version": state["version"], "value": made}, seconds)
    return made
