"""Erasing everything that is held on a user."""

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_schemas import ids
from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.operations import Receipt
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting import in_redis
from turnkeep_services.recall import index


def erase_user(runtime: Runtime, user: str, confirm: str, origin: Origin) -> Receipt:
    """The graph follows through the outbox. Turns published before now are refused if they still arrive."""
    if confirm != user:
        raise InvalidInput.at("confirm", "must repeat the user's name")
    with changing(runtime, ids.user_id(user), origin, register=user, close_intake=True) as change:
        change.mark_purged()
        counts: JsonObject = {
            **change.tx.row(queries.erasure.delete_user_memory),
            **change.tx.row(queries.erasure.delete_user_containers),
        }
        in_redis.erase_user(change)
        change.tx.run(queries.graph.start_over)
        change.trail.add("user.erased", **counts)
        change.wakes.add("project")
    index.drop_index(runtime, change.user)
    return Receipt(permanent=True, counts=counts)
