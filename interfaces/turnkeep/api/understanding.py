"""Routes for how turns are understood: dry runs, the review queue, vocabulary and reprocessing."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from turnkeep.api.access import Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import Name, Page
from turnkeep_schemas.editing import (
    Attribute,
    Declared,
    EntityType,
    ExplainRequest,
    Explanation,
    Review,
    ReviewQuery,
    Settlement,
)
from turnkeep_schemas.operations import Queued
from turnkeep_services.editing import declarations
from turnkeep_services.editing.reviews import decide_review
from turnkeep_services.extraction.explain import explain
from turnkeep_services.lookup import reviews
from turnkeep_services.pipeline.reprocess import reprocess

router = APIRouter(prefix="/v1/users/{user}", tags=["understanding"])


@router.post("/explain")
def explain_text(runtime: Services, origin: Reader, user: PathName, request: ExplainRequest) -> Explanation:
    """What would be extracted from a text, and why. Nothing is stored."""
    return explain(runtime, user, request)


@router.post("/reprocess", status_code=202)
def reprocess_turns(runtime: Services, origin: Writer, user: PathName, conversation: Name | None = None) -> Queued:
    """Run stored turns through the current extractor. Facts keep their ids, verdicts and links."""
    return Queued(queued=reprocess(runtime, user, conversation, origin))


@router.get("/reviews")
def list_reviews(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[ReviewQuery, Query()]
) -> Page[Review]:
    """Disputed facts, and entities that may be one."""
    return reviews.list_reviews(runtime, user, query)


@router.post("/reviews/{review}", status_code=204)
def settle_review(runtime: Services, origin: Writer, user: PathName, review: UUID, settlement: Settlement) -> None:
    decide_review(runtime, user, review, settlement.decision, origin)


@router.get("/vocabulary")
def get_vocabulary(runtime: Services, origin: Reader, user: PathName) -> Declared:
    """The entity types and attributes declared for this user, or for all users in the settings."""
    return declarations.get_vocabulary(runtime, user)


@router.put("/vocabulary/entity-types/{name}")
def declare_entity_type(
    runtime: Services, origin: Writer, user: PathName, name: PathName, kind: EntityType
) -> Declared:
    return declarations.set_type(runtime, user, name, kind.base_type, origin)


@router.delete("/vocabulary/entity-types/{name}")
def delete_entity_type(runtime: Services, origin: Writer, user: PathName, name: PathName) -> Declared:
    return declarations.set_type(runtime, user, name, None, origin)


@router.put("/vocabulary/attributes/{name}")
def declare_attribute(
    runtime: Services, origin: Writer, user: PathName, name: PathName, attribute: Attribute
) -> Declared:
    """Say whether an attribute, as a fact or `explain` names it, holds one value."""
    return declarations.set_attribute(runtime, user, name, attribute.single, origin)


@router.delete("/vocabulary/attributes/{name}")
def delete_attribute(runtime: Services, origin: Writer, user: PathName, name: PathName) -> Declared:
    return declarations.set_attribute(runtime, user, name, None, origin)
