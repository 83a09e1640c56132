"""Routes for facts."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from turnkeep.api import waiting
from turnkeep.api.access import Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import Page
from turnkeep_schemas.changes import ChangeQuery, FactChanges
from turnkeep_schemas.editing import FactEdit, Link, Linked, Retirement
from turnkeep_schemas.facts import Fact, FactQuery, NewFact, Remembered
from turnkeep_services.editing import corrections, links
from turnkeep_services.editing import facts as editing
from turnkeep_services.intake import accept
from turnkeep_services.lookup import changes, facts

router = APIRouter(prefix="/v1/users/{user}", tags=["facts"])


@router.post(
    "/facts", name="remember", status_code=202, responses={200: {"model": Remembered, "description": "Consolidated"}}
)
async def remember_fact(
    runtime: Services, origin: Writer, user: PathName, fact: NewFact, response: Response, wait: bool = False
) -> Remembered:
    """Remember one fact directly. It goes through entity resolution and contradiction detection like any other."""
    accepted = await run_in_threadpool(accept.accept_fact, runtime, user, fact, origin)
    if wait and await waiting.wait_for_turns(runtime, user, accepted.ids, response):
        return await run_in_threadpool(facts.describe_remembered, runtime, user, accepted, fact.channel)
    return Remembered(**dict(accepted))


@router.get("/facts")
def list_facts(runtime: Services, origin: Reader, user: PathName, query: Annotated[FactQuery, Query()]) -> Page[Fact]:
    """Of every channel, in the order they were learned; by default the current and disputed ones."""
    return facts.list_facts(runtime, user, query)


@router.get("/facts/{id}")
def get_fact(runtime: Services, origin: Reader, user: PathName, id: UUID) -> Fact:
    return facts.get_fact(runtime, user, id)


@router.patch("/facts/{id}")
async def edit_fact(
    runtime: Services, origin: Writer, user: PathName, id: UUID, edit: FactEdit, response: Response
) -> Fact:
    """Change a fact's labels. With `text`, correct it: the reply is then the fact that replaces it."""
    if edit.text is None:
        return await run_in_threadpool(editing.edit_fact, runtime, user, id, edit, origin)
    new = await run_in_threadpool(corrections.correct_fact, runtime, user, id, edit.text, edit, origin)
    if await waiting.wait_for_turns(runtime, user, [source.turn for source in new.sources], response):
        return await run_in_threadpool(facts.get_fact, runtime, user, new.id)
    return new


@router.get("/facts/{id}/history")
def list_fact_history(
    runtime: Services, origin: Reader, user: PathName, id: UUID, query: Annotated[ChangeQuery, Query()]
) -> FactChanges:
    """What has happened to a fact, to those that it replaced and to those that replaced it, oldest first."""
    return changes.list_history(runtime, user, id, query)


@router.get("/changes")
def list_changes(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[ChangeQuery, Query()]
) -> FactChanges:
    """Every change to this user's facts, oldest first. Keep the reply's `cursor` to follow them without missing one."""
    return changes.list_changes(runtime, user, query)


@router.post("/facts/{id}/retire")
def retire_fact(runtime: Services, origin: Writer, user: PathName, id: UUID, how: Retirement | None = None) -> Fact:
    """End a fact by hand, let another supersede it, or retract it as never true."""
    return editing.retire_fact(runtime, user, id, how or Retirement(), origin)


@router.post("/facts/{id}/reinstate")
def reinstate_fact(runtime: Services, origin: Writer, user: PathName, id: UUID) -> Fact:
    """Make a superseded fact stand again, beside whatever replaced it. Also dismisses `maybe_superseded_by`."""
    return editing.reinstate_fact(runtime, user, id, origin)


@router.get("/facts/{id}/links")
def list_links(runtime: Services, origin: Reader, user: PathName, id: UUID) -> Page[Link]:
    return Page(items=links.list_links(runtime, user, id))


@router.put("/facts/{id}/links/{other}", status_code=204)
def add_link(runtime: Services, origin: Writer, user: PathName, id: UUID, other: UUID) -> None:
    links.set_link(runtime, user, id, other, True, origin)


@router.delete("/facts/{id}/links/{other}", status_code=204)
def delete_link(runtime: Services, origin: Writer, user: PathName, id: UUID, other: UUID) -> None:
    """A backfill does not bring it back."""
    links.set_link(runtime, user, id, other, False, origin)


@router.post("/links/backfill")
def backfill_links(runtime: Services, origin: Writer, user: PathName) -> Linked:
    """Link every fact to its nearest few."""
    return Linked(linked=links.backfill_links(runtime, user, origin))
