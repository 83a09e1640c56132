"""Routes for the trash and for erasure."""

from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Query

from turnkeep.api.access import Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import Name, Page, Paging
from turnkeep_schemas.forgetting import ForgetRequest, Forgotten, Trashed
from turnkeep_schemas.operations import Receipt
from turnkeep_services.core.apart import run_apart_if_large
from turnkeep_services.forgetting import bulk, forget, trash, users
from turnkeep_services.forgetting.selection import Kind

router = APIRouter(prefix="/v1/users/{user}", tags=["forgetting"])


@router.delete("")
def erase_user(runtime: Services, origin: Writer, user: PathName, confirm: Name) -> Receipt:
    """Erase everything held on this user, for good. `confirm` must repeat the user's name."""
    return users.erase_user(runtime, user, confirm, origin)


def _add_routes(kind: Kind, plural: str, id_type: Any) -> None:
    def delete(runtime: Services, origin: Writer, user: PathName, id: id_type, permanent: bool = False) -> Receipt:
        """To the trash; with `permanent`, erased with all that rests on it alone. Summaries follow before the reply."""
        if kind in ("turn", "fact") and not permanent:
            return forget.delete_item(runtime, user, kind, id, permanent, origin)
        return run_apart_if_large(forget.delete_item, runtime, user, kind, id, permanent, origin)

    def restore(runtime: Services, origin: Writer, user: PathName, id: id_type) -> Receipt:
        """Out of the trash, with all that went in with it."""
        return forget.restore_item(runtime, user, kind, id, origin)

    router.delete(f"/{plural}/{{id}}", name=f"delete_{kind}")(delete)
    if kind != "channel":
        router.post(f"/{plural}/{{id}}/restore", name=f"restore_{kind}")(restore)


_add_routes("turn", "turns", PathName)
_add_routes("conversation", "conversations", PathName)
_add_routes("channel", "channels", PathName)
_add_routes("fact", "facts", UUID)
_add_routes("entity", "entities", UUID)
_add_routes("document", "documents", UUID)


@router.get("/trash")
def list_trash(runtime: Services, origin: Reader, user: PathName, query: Annotated[Paging, Query()]) -> Page[Trashed]:
    return trash.list_trash(runtime, user, query)


@router.post("/forget", name="forget")
def forget_matches(runtime: Services, origin: Writer, user: PathName, request: ForgetRequest) -> Forgotten:
    """Everything about something, or what a named filter matches. Without `confirm`, a count and a sample."""
    return run_apart_if_large(bulk.forget_matches, runtime, user, request, origin)
