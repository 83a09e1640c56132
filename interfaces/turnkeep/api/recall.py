"""Routes for recall."""

from fastapi import APIRouter

from turnkeep.api.access import QuietReader, Services
from turnkeep.api.paths import PathName
from turnkeep_schemas.recall import Recalled, RecallRequest
from turnkeep_services.recall import search

router = APIRouter(prefix="/v1/users/{user}", tags=["recall"])


@router.post("/recall")
def recall(runtime: Services, origin: QuietReader, user: PathName, request: RecallRequest) -> Recalled:
    """The memories that best answer a question, and a block of them for a prompt."""
    return search.recall(runtime, user, request, origin)
