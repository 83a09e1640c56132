"""Routes for API keys."""

from uuid import UUID

from fastapi import APIRouter

from turnkeep.api.access import Admin, AnyKey, Services
from turnkeep_schemas.base import Page
from turnkeep_schemas.keys import Caller, IssuedKey, Key, NewKey
from turnkeep_services.operations import api_keys

router = APIRouter(prefix="/v1", tags=["keys"])


@router.post("/keys", status_code=201)
def issue_key(runtime: Services, origin: Admin, key: NewKey) -> IssuedKey:
    """The key itself is in this reply only."""
    return api_keys.issue_key(runtime, key, origin)


@router.get("/keys")
def list_keys(runtime: Services, origin: Admin) -> Page[Key]:
    return Page(items=api_keys.list_keys(runtime))


@router.delete("/keys/{key}")
def revoke_key(runtime: Services, origin: Admin, key: UUID) -> Key:
    return api_keys.revoke_key(runtime, key, origin)


@router.get("/caller")
def get_caller(runtime: Services, grant: AnyKey) -> Caller:
    """What the key that is sent may do."""
    return api_keys.describe_caller(runtime, grant)
