"""Routes for all that is known of one entity."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from turnkeep.api.access import QuietReader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.profiles import Dossier, Profile, ProfileQuery
from turnkeep_schemas.steering import NewNote, Note
from turnkeep_services.personal import notes
from turnkeep_services.views.profiles import dossier, profile

router = APIRouter(prefix="/v1/users/{user}", tags=["profiles"])


@router.get("/profile")
def get_profile(
    runtime: Services, origin: QuietReader, user: PathName, query: Annotated[ProfileQuery, Query()]
) -> Profile:
    """Of the entity with the closest name."""
    return profile.get_profile(runtime, user, query, origin)


@router.get("/dossier")
def get_dossier(
    runtime: Services, origin: QuietReader, user: PathName, query: Annotated[ProfileQuery, Query()]
) -> Dossier:
    """The profile as a card. It is cached for a day, or until a fact changes."""
    return dossier.get_dossier(runtime, user, query, origin)


@router.put("/entities/{id}/reading")
def set_reading(runtime: Services, origin: Writer, user: PathName, id: UUID, note: NewNote) -> Note:
    """What you make of an entity, kept apart from the facts."""
    return Note.model_validate(notes.set_reading(runtime, user, id, note.text, origin))


@router.delete("/entities/{id}/reading", status_code=204)
def delete_reading(runtime: Services, origin: Writer, user: PathName, id: UUID) -> None:
    notes.set_reading(runtime, user, id, None, origin)
