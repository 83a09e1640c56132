"""The routes that a key limited to channels may use. A route that is not named here is closed to it."""

from uuid import UUID

from fastapi import Request

from turnkeep.api import paths
from turnkeep_schemas.base import ALL_CHANNELS, GLOBAL_CHANNEL
from turnkeep_schemas.errors import Forbidden, InvalidInput
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.operations import channel_keys

# These check the channels in their bodies themselves, or tell nothing that was said.
_OPEN = {"publish", "replace_turn", "remember", "recall", "get_context", "get_backlog"}
_LISTS = {"list_turns", "list_facts", "list_changes", "list_fact_history"}
# A channel's view takes in `_global`, so the key must have both.
_VIEWS = {
    "get_synopsis",
    "get_index",
    "expand_node",
    "list_neighbours",
    "get_profile",
    "get_dossier",
    "list_goals",
    "list_tasks",
    "list_reminders",
}
_OF_A_TURN = {"get_turn", "get_turn_progress", "delete_turn", "restore_turn"}
_OF_A_FACT = {"get_fact", "edit_fact", "delete_fact", "restore_fact", "list_fact_history"}


def check_route(runtime: Runtime, request: Request, user: str | None, origin: Origin) -> None:
    route = request.scope["route"].name
    if not user or route not in _OPEN | _LISTS | _VIEWS | _OF_A_TURN | _OF_A_FACT:
        raise Forbidden("This reaches every channel, and this key is limited to some.")
    if route in _LISTS | _VIEWS:
        for channel in request.query_params.getlist("channel") or [ALL_CHANNELS]:
            origin.require_channel(channel)
    if route in _VIEWS:
        origin.require_channel(GLOBAL_CHANNEL)
    if route in _OF_A_TURN:
        channel_keys.require_turn(runtime, user, paths.read_name(request, "id") or "", origin)
    if route in _OF_A_FACT:
        channel_keys.require_fact(runtime, user, _read_id(request), origin)


def _read_id(request: Request) -> UUID:
    try:
        return UUID(request.path_params["id"])
    except ValueError:
        raise InvalidInput.at("id", "must be a UUID") from None
