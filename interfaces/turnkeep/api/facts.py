"""Routes for facts."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from turnkeep.api import waiting
from turnkeep.api.access import Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import Page
from turnkeep_schemas.facts import Fact, FactQuery, NewFact, Remembered
from turnkeep_services.intake import accept
from turnkeep_services.reading import facts

router = APIRouter(prefix="/v1/users/{user}", tags=["facts"])


@router.post("/facts", status_code=202, responses={200: {"model": Remembered, "description": "Consolidated"}})
async def remember_fact(
    runtime: Services, origin: Writer, user: PathName, fact: NewFact, response: Response, wait: bool = False
) -> Remembered:
    """Remember one fact directly. It goes through entity resolution and contradiction detection like any other."""
    accepted = await run_in_threadpool(accept.accept_fact, runtime, user, fact, origin)
    found = []
    if wait and await waiting.until_settled(runtime, user, accepted.ids, response):
        query = FactQuery(status="all", turn=accepted.ids[0])
        found = (await run_in_threadpool(facts.listed, runtime, user, query)).items
    return Remembered(**dict(accepted), fact=next(iter(found), None))


@router.get("/facts")
def list_facts(runtime: Services, origin: Reader, user: PathName, query: Annotated[FactQuery, Query()]) -> Page[Fact]:
    """Of every channel, in the order they were learned; by default the current and disputed ones."""
    return facts.listed(runtime, user, query)


@router.get("/facts/{fact}")
def get_fact(runtime: Services, origin: Reader, user: PathName, fact: UUID) -> Fact:
    return facts.get(runtime, user, fact)
