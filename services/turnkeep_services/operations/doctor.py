"""Tries every store and endpoint in the settings, and says what is wrong and how to mend it."""

import time
from collections.abc import Callable, Iterator

import httpx
import psycopg
import redis
from kombu.exceptions import OperationalError

from turnkeep_infra import redis_advice, troubles
from turnkeep_infra.models.llm import CutOff, LlmError
from turnkeep_infra.postgres import migrate, sessions
from turnkeep_schemas.errors import TurnkeepError
from turnkeep_schemas.operations import Finding
from turnkeep_schemas.settings import Settings
from turnkeep_services.core.runtime import Runtime

_THINKS = (
    "It thinks before it answers, which is slow and uses up the reply's tokens."
    """ Try TURNKEEP_LLM_EXTRA='{"reasoning_effort": "none"}'."""
)
_LONG_MATERIAL = "The ferry to the island leaves at nine, and it is back by five. " * 300


class _Warning(str):
    """A remark on something that works, but not as well as it should."""


def examine_system(settings: Settings) -> list[Finding]:
    runtime = Runtime(settings)
    parts: dict[str, tuple[Callable[[Runtime], Iterator[str]], str]] = {
        "postgres": (_try_postgres, "Check TURNKEEP_POSTGRES_URL."),
        "redis": (_try_redis, "Check TURNKEEP_REDIS_URL. For a private CA, add `?ssl_ca_certs=FILE` to it."),
        "neo4j": (_try_neo4j, "Check TURNKEEP_NEO4J_URL, TURNKEEP_NEO4J_USER and TURNKEEP_NEO4J_PASSWORD."),
        "embedder": (_try_embedder, ""),
        "llm": (_try_llm, "Check TURNKEEP_LLM_URL, TURNKEEP_LLM_MODEL, TURNKEEP_LLM_API_KEY and TURNKEEP_LLM_EXTRA."),
        "api": (_try_api, "Check TURNKEEP_URL and TURNKEEP_API_KEY, or run `turnkeep up`."),
    }
    try:
        return [
            finding for part, (attempt, advice) in parts.items() for finding in _try(runtime, part, attempt, advice)
        ]
    finally:
        runtime.close()


def _try(runtime: Runtime, part: str, attempt: Callable[[Runtime], Iterator[str]], advice: str) -> Iterator[Finding]:
    try:
        for remark in attempt(runtime):
            yield Finding(part=part, level="warning" if isinstance(remark, _Warning) else "ok", detail=str(remark))
    except (TurnkeepError, LlmError, psycopg.Error, redis.RedisError, OperationalError, httpx.HTTPError) as error:
        # Nobody's text was sent, so a library's own words are safe to show.
        problem = str(error).strip().split("\n")[0].rstrip(".")
        yield Finding(part=part, level="failure", detail=f"{problem[:1].upper()}{problem[1:]}. {advice}".strip())


def _try_postgres(runtime: Runtime) -> Iterator[str]:
    url = runtime.required("postgres_url")
    with psycopg.connect(url, connect_timeout=5, prepare_threshold=None) as connection:
        migrate.check_version(connection)
        schema = sessions.find_schema(connection, runtime.settings.postgres_schema)
        way = "through a pooler" if sessions.is_behind_pooler(connection) else "directly"
        yield f"Postgres {connection.info.server_version // 10_000} answers {way}. The schema is {schema}."
        if not sessions.read_value(connection, "SELECT true FROM pg_available_extensions WHERE name = 'vector'"):
            raise TurnkeepError("It has no pgvector. Install it, or switch it on at your provider")
        if due := migrate.list_due(connection, schema):
            yield _Warning(f"{len(due)} migrations are due. Run `turnkeep migrate`.")
        if sessions.read_value(connection, "SHOW synchronous_commit") == "off":
            yield _Warning("A crash may lose accepted turns. Set `synchronous_commit = on`.")


def _try_redis(runtime: Runtime) -> Iterator[str]:
    runtime.redis.ping()
    with runtime.queues.app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
    yield "Redis answers, also to Celery."
    yield from map(_Warning, redis_advice.find_risks(runtime.redis))


def _try_neo4j(runtime: Runtime) -> Iterator[str]:
    (server,) = runtime.graph.read("read.version")
    if tuple(int(part) for part in server["version"].replace("-", ".").split(".")[:2]) < (5, 26):
        raise TurnkeepError(f"This is Neo4j {server['version']}. Turnkeep needs 5.26 or newer")
    yield f"Neo4j {server['version']} answers."
    if runtime.settings.redis_url and (problem := troubles.read_trouble(runtime.redis, "neo4j")):
        raise TurnkeepError(problem)


def _try_embedder(runtime: Runtime) -> Iterator[str]:
    (vector,) = runtime.embedder.passages([_LONG_MATERIAL[:3000]])
    yield f"{runtime.settings.embedder} gives vectors of {len(vector)} dimensions."


def _try_llm(runtime: Runtime) -> Iterator[str]:
    if not runtime.llm:
        yield "None is set, and none is needed."
        return
    started = time.monotonic()
    message = runtime.llm.try_out()
    yield f"It answers to the schema, in {time.monotonic() - started:.1f} s."
    if message.get("reasoning") or message.get("reasoning_content") or "<think>" in str(message.get("content")):
        yield _Warning(_THINKS)
    try:
        runtime.llm.try_out(_LONG_MATERIAL)
    except CutOff:
        yield _Warning("Its context is too small for long turns. Give it 8,192 tokens (OLLAMA_CONTEXT_LENGTH).")


def _try_api(runtime: Runtime) -> Iterator[str]:
    headers = {"Authorization": f"Bearer {runtime.required('api_key')}"}
    reply = httpx.get(f"{runtime.required('url').rstrip('/')}/v1/caller", headers=headers, timeout=10, trust_env=False)
    if not reply.is_success:
        raise TurnkeepError(f"It answered {reply.status_code}")
    yield "It answers, and takes the key."
