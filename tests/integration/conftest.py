from functools import cache
from uuid import uuid4

import pytest
from fastapi.testclient import TestClient

from benchmarks.scripted_llm import ScriptedLlm
from tests.integration import result_types
from tests.support.memory import Clock, Memory
from tests.support.reading import load_clause_model, load_judge_model
from turnkeep.api import app
from turnkeep_infra.models import embedders
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.stack.lifecycle import Stack
from turnkeep_schemas.settings import Settings
from turnkeep_services.core.runtime import Runtime


@pytest.fixture(scope="session")
def stores(tmp_path_factory):
    """Settings for a real Postgres, Redis and Neo4j of the tests' own."""
    stack = Stack(Settings(home=tmp_path_factory.mktemp("stores"), retry_seconds=0, wait_seconds=0.2))
    stack.up(stores_only=True)
    yield stack.settings()
    stack.down()


@pytest.fixture(scope="session", autouse=True)
def type_mismatches():
    """How the results of queries have differed from their declared types.

    They are collected and not raised, since the services would take an error for a poison turn and carry on.
    """
    found = set()

    def checking(fetch):
        def fetch_and_check(tx, query, /, **parameters):
            results = fetch(tx, query, **parameters)
            found.update(result_types.find_mismatches(query, results))
            return results

        return fetch_and_check

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Transaction, "rows", checking(Transaction.rows))
        patch.setattr(Transaction, "column", checking(Transaction.column))
        yield found


@pytest.fixture(autouse=True)
def results_match_their_types(type_mismatches):
    yield
    found = sorted(type_mismatches)
    type_mismatches.clear()
    assert not found, "\n".join(["These results differ from the types in postgres/queries:", *found])


@pytest.fixture(scope="session")
def embedder(stores):
    return embedders.load(stores)


@pytest.fixture
def clock():
    return Clock()


@cache
def _shared_app():
    return app.create(Runtime(Settings()))


def on_the_shared_app(runtime):
    """Building an app's routes takes longer than most tests do."""

    async def serve(scope, receive, send):
        _shared_app().state.runtime = runtime
        await _shared_app()(scope, receive, send)

    return serve


def memories(stores, parser, embedder, clock, serve):
    runtimes = []

    def make(name=None, **settings):
        runtime = Runtime(stores.model_copy(update=settings), clock)
        runtime.parser, runtime.clause_model, runtime.judge_model = parser, load_clause_model(), load_judge_model()
        if not any(name.startswith("embedder") for name in settings):
            runtime.embedder = embedder
        runtimes.append(runtime)
        headers = {"Authorization": f"Bearer {stores.api_key}"}
        return Memory(runtime, TestClient(serve(runtime), headers=headers), name)

    yield make
    for runtime in runtimes:
        runtime.close()


@pytest.fixture
def make_memory(stores, parser, embedder, clock):
    """A new user, on a runtime with these settings changed."""
    yield from memories(stores, parser, embedder, clock, on_the_shared_app)


@pytest.fixture(scope="module")
def make_lasting_memory(stores, parser, embedder):
    yield from memories(stores, parser, embedder, Clock(), app.create)


@pytest.fixture
def memory(make_memory):
    return make_memory()


@pytest.fixture
def empty_database(memory, stores):
    name = f"empty_{uuid4().hex}"
    memory.sql(f"CREATE DATABASE {name}")
    return stores.postgres_url.removesuffix("postgres") + name


@pytest.fixture
def llm():
    server = ScriptedLlm()
    yield server
    server.close()
