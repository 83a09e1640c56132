"""What a key that is limited to channels may reach. For any other key, these change nothing."""

from typing import TypeVar
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.context import ContextRequest
from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.recall import RecallRequest
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import facts

Asked = TypeVar("Asked", RecallRequest, ContextRequest)


def narrow_request(origin: Origin, request: Asked) -> Asked:
    origin.require_channel(request.channel)
    if origin.may_use(GLOBAL_CHANNEL):
        return request
    return request.model_copy(update={"include_global": False})


def require_turn(runtime: Runtime, name: str, turn: str, origin: Origin) -> None:
    if origin.channels:
        with runtime.db.autocommit(user=(user := ids.user_id(name))) as tx:
            found = tx.first(queries.turns.with_place, ids=[ids.turn_id(user, turn)])
        if not found or not origin.may_use(found["channel"]):
            raise NotFound("This user has no such turn.")


def require_fact(runtime: Runtime, name: str, fact: UUID, origin: Origin) -> None:
    if origin.channels and not origin.may_use(facts.get_fact(runtime, name, fact).channel):
        raise NotFound("This user has no such fact.")
