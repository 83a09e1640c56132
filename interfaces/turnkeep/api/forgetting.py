"""Routes for the trash and for erasure."""

from fastapi import APIRouter

from turnkeep.api.access import Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import Name
from turnkeep_schemas.operations import Receipt
from turnkeep_services.forgetting import users

router = APIRouter(prefix="/v1/users/{user}", tags=["forgetting"])


@router.delete("")
def erase_user(runtime: Services, origin: Writer, user: PathName, confirm: Name) -> Receipt:
    """Erase everything held on this user, for good. `confirm` must repeat the user's name."""
    return users.erase_user(runtime, user, confirm, origin)
