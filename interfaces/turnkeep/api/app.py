"""Builds and serves the API."""

import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import cache, partial
from typing import Any

import uvicorn
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

import turnkeep
from turnkeep.api import (
    checkpoints,
    console,
    dead_letters,
    documents,
    entities,
    exchange,
    facts,
    forgetting,
    keys,
    monitoring,
    operations,
    problems,
    profiles,
    recall,
    steering,
    summaries,
    thinking,
    turns,
    understanding,
    upkeep,
    working,
)
from turnkeep.api.gate import Gate, TooLargeAsProblem
from turnkeep.api.paths import KeepEncodedSlashes
from turnkeep.mcp import over_http
from turnkeep_infra.stack.home import DEFAULT_API_PORT
from turnkeep_schemas.errors import Unavailable
from turnkeep_services.core.runtime import Runtime

MAX_BODY_BYTES = 32 * 2**20

_ROUTES = (
    turns,
    facts,
    entities,
    summaries,
    recall,
    working,
    profiles,
    steering,
    checkpoints,
    thinking,
    documents,
    understanding,
    upkeep,
    forgetting,
    exchange,
    dead_letters,
    keys,
    operations,
    monitoring,
)


def create(runtime: Runtime) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with mcp.run_manager():
            yield
        runtime.close()

    # The offline variant serves the docs page's scripts itself, where FastAPI would load them from a CDN.
    app = FastAPIOffline(
        title="Turnkeep",
        version=turnkeep.__version__,
        description="Long-term memory for AI agents.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        responses=problems.RESPONSES,
        generate_unique_id_function=lambda route: route.name,
        max_body_size=MAX_BODY_BYTES,
        strict_content_type=False,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False},
        lifespan=lifespan,
    )
    app.state.runtime = runtime
    app.add_middleware(Gate)
    app.add_middleware(KeepEncodedSlashes)
    problems.install_handlers(app)
    mcp = over_http.Endpoint(app)
    console.install_console(app)
    for routes in _ROUTES:
        app.include_router(routes.router)
    app.openapi = cache(partial(_with_problem_schema, app.openapi))  # type: ignore[method-assign]
    app.middleware_stack = TooLargeAsProblem(app.build_middleware_stack())
    return app


def _with_problem_schema(generate: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    spec = generate()
    problem = problems.Problem.model_json_schema(ref_template="#/components/schemas/{model}")
    spec["components"]["schemas"] |= {**problem.pop("$defs"), "Problem": problem}
    return spec


def serve_api(runtime: Runtime, port: int | None) -> None:
    settings = runtime.settings
    runtime.required("api_key")
    # Loaded now, so that the first recall is as quick as the rest.
    with suppress(Unavailable):
        _ = runtime.dimension
    # A thread that computes hands over sooner than Python's 5 ms, which a quick request would pay at every query.
    sys.setswitchinterval(0.0005)
    # No access log: paths and queries hold users' names.
    uvicorn.run(
        create(runtime),
        host=settings.host,
        port=port or settings.port or DEFAULT_API_PORT,
        log_config=None,
        access_log=False,
        timeout_graceful_shutdown=10,
    )
