"""Routes for dead letters: one user's, and for an admin, everyone's."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from turnkeep.api.access import Admin, Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import Page, Paging
from turnkeep_schemas.operations import DeadLetter, Replay, Replayed
from turnkeep_services.core import dead_letters
from turnkeep_services.pipeline.replay import replay

router = APIRouter(prefix="/v1", tags=["dead letters"])


@router.get("/users/{user}/dead-letters")
def list_dead_letters(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[Paging, Query()]
) -> Page[DeadLetter]:
    return dead_letters.list_letters(runtime, user, query)


@router.get("/users/{user}/dead-letters/{id}")
def get_dead_letter(runtime: Services, origin: Reader, user: PathName, id: UUID) -> DeadLetter:
    return dead_letters.get_letter(runtime, user, id)


@router.post("/users/{user}/dead-letters/{id}/replay", status_code=202)
def replay_dead_letter(
    runtime: Services, origin: Writer, user: PathName, id: UUID, how: Replay | None = None
) -> Replayed:
    """Try it again, or in place of a refused stream entry, a corrected `turn`. Refused again, it stays."""
    return replay(runtime, user, id, how.turn if how else None, origin)


@router.delete("/users/{user}/dead-letters/{id}", status_code=204)
def drop_dead_letter(runtime: Services, origin: Writer, user: PathName, id: UUID) -> None:
    """A refused entry is gone for good. A turn that was accepted stays stored, without facts."""
    dead_letters.drop_letter(runtime, user, id, origin)


@router.get("/dead-letters")
def list_all_dead_letters(runtime: Services, origin: Admin, query: Annotated[Paging, Query()]) -> Page[DeadLetter]:
    """Including stream entries that name no user."""
    return dead_letters.list_letters(runtime, None, query)


@router.get("/dead-letters/{id}")
def get_any_dead_letter(runtime: Services, origin: Admin, id: UUID) -> DeadLetter:
    return dead_letters.get_letter(runtime, None, id)


@router.post("/dead-letters/{id}/replay", status_code=202)
def replay_any_dead_letter(runtime: Services, origin: Admin, id: UUID, how: Replay | None = None) -> Replayed:
    return replay(runtime, None, id, how.turn if how else None, origin)


@router.delete("/dead-letters/{id}", status_code=204)
def drop_any_dead_letter(runtime: Services, origin: Admin, id: UUID) -> None:
    dead_letters.drop_letter(runtime, None, id, origin)
