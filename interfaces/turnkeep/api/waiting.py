"""`wait=true`: hold the reply until the turns are through, without holding a thread."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from fastapi import Response
from starlette.concurrency import run_in_threadpool

from turnkeep.api.gate import leave_gate
from turnkeep_schemas.errors import Unavailable
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.pipeline import progress


async def wait_for_work(runtime: Runtime, state_of: Callable[[], progress.State], response: Response) -> bool:
    """Turns the reply's 202 into 200 if the work is done in time."""
    leave_gate()
    deadline, pause = time.monotonic() + runtime.settings.wait_seconds, 0.01
    while True:
        try:
            state = await run_in_threadpool(state_of)
        except Unavailable:
            # It is accepted all the same, and the reply must say so.
            state = "pending"
        if state == "done":
            response.status_code = 200
        if state != "pending" or time.monotonic() > deadline:
            return state == "done"
        await asyncio.sleep(pause := min(0.25, pause * 1.2))


async def wait_for_turns(runtime: Runtime, user: str, turns: list[str], response: Response) -> bool:
    return await wait_for_work(runtime, partial(progress.state_of_turns, runtime, user, turns), response)


async def wait_for_backlog(runtime: Runtime, user: str, response: Response) -> bool:
    return await wait_for_work(
        runtime, lambda: "pending" if progress.measure_backlog(runtime, user).pending else "done", response
    )
