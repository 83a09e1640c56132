"""Bringing a home's stack up and down."""

import os
import socket
import sys
import time
import urllib.request
from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

from filelock import FileLock

from turnkeep_infra import redis_advice, redis_store
from turnkeep_infra.graph.store import Graph
from turnkeep_infra.models import embedders
from turnkeep_infra.postgres.migrate import migrate
from turnkeep_infra.postgres.sessions import OWN_SCHEMA
from turnkeep_infra.queues import celery_app
from turnkeep_infra.stack import installs, local_neo4j, local_postgres, local_redis
from turnkeep_infra.stack.home import DEFAULT_API_PORT, EXPORTED, LOOPBACK, Home, State, chosen, free_port
from turnkeep_infra.stack.programs import Program
from turnkeep_infra.stack.supervisor import NAME, Supervisor
from turnkeep_schemas.errors import SetupError, Unavailable
from turnkeep_schemas.settings import Settings

_START_SECONDS = 180
_OUTSIDE_SECONDS = 15
_STORES = {"postgres": local_postgres.prepare, "redis": local_redis.prepare, "neo4j": local_neo4j.prepare}
_WITHOUT_NEO4J = (
    "Turnkeep runs on without the graph, whose backlog waits. Set TURNKEEP_NEO4J_URL, TURNKEEP_NEO4J_USER and"
    " TURNKEEP_NEO4J_PASSWORD to a Neo4j of your own, or TURNKEEP_MAVEN_REPOSITORY to a mirror, then run"
    " `turnkeep down` and `turnkeep up`."
)


class Stack:
    def __init__(self, settings: Settings, report: installs.Report = lambda _: None) -> None:
        self._settings = chosen(settings)
        self._report = report
        self.home = Home(settings)
        self.supervisor = Supervisor(self.home)

    def up(self, stores_only: bool = False, before_migrating: Callable[[str], None] | None = None) -> bool:
        """Returns once it is ready, and whether this call started it. A failed start leaves nothing running."""
        with FileLock(self.home.folder("run") / "up.lock"):
            if self.supervisor.process(NAME):
                self._wait_until_ready(stores_only)
                return False
            self.supervisor.stop()
            try:
                self._start(stores_only)
                if before_migrating:
                    self._wait("postgres", partial(before_migrating, self.settings().postgres_url or ""))
                self._wait_until_ready(stores_only)
            except BaseException:
                self.supervisor.stop()
                raise
            return True

    def down(self) -> bool:
        return self.supervisor.stop()

    def settings(self) -> Settings:
        return self._settings.model_copy(update=self.home.load().addresses)

    def _start(self, stores_only: bool) -> None:
        settings, state = self._settings, self.home.load()
        installs.parser(settings, self._report)
        if embedders.is_default(settings):
            self._report("Checking the embedding model")
            embedders.fetch_default()
        # Saved before any store is created with them, so that an interrupted start loses no password.
        for name in (*_STORES, NAME, "api", "flower"):
            state.password(name)
        self.home.save(state)
        programs = self._stores(state) + self._roles(state)
        state.port(NAME)
        state.addresses = {name: value for name in EXPORTED if (value := getattr(settings, name))}
        for program in programs:
            state.addresses |= program.addresses
        self.home.save(state)
        self._report("Starting the stores")
        # Not the shell's addresses, which may be another home's. Without the mark, these are taken as they are.
        inherited = {k: v for k, v in os.environ.items() if k not in [f"TURNKEEP_{n.upper()}" for n in EXPORTED]}
        environment = inherited | self.home.exports() | {"TURNKEEP_EXPORTED": ""}
        self.supervisor.start(state, [p for p in programs if p.store or not stores_only], environment)

    def _stores(self, state: State) -> list[Program]:
        programs = []
        state.problems = {}
        for name, prepare in _STORES.items():
            if getattr(self._settings, f"{name}_url"):
                state.ports.pop(name, None)
                continue
            try:
                programs.append(prepare(self._settings, self.home, state, self._report))
            except SetupError as error:
                if name != "neo4j":
                    raise SetupError(f"{error} To use a server of your own, set TURNKEEP_{name.upper()}_URL.") from None
                state.problems[name] = f"{error} {_WITHOUT_NEO4J}"
        return programs

    def _roles(self, state: State) -> list[Program]:
        settings = self._settings
        if settings.port and not free_port(settings.port):
            raise SetupError(f"Port {settings.port} is in use. Free it, or set TURNKEEP_PORT to another.")
        port = settings.port or state.port("api", DEFAULT_API_PORT)
        host = LOOPBACK if settings.host == "0.0.0.0" else settings.host
        api = {"url": f"http://{host}:{port}", "api_key": settings.api_key or f"tk_{state.password('api')}"}
        flower = settings.flower_url or f"http://turnkeep:{state.password('flower')}@{host}:{state.port('flower')}"
        extractors = settings.extract_processes or max(1, min(4, (os.cpu_count() or 2) // 2))

        def role(name: str, *arguments: str, **addresses: str) -> Program:
            return Program(name, [sys.executable, "-m", "turnkeep", *arguments], addresses=addresses)

        def worker(name: str, queues: str, processes: int) -> Program:
            return role(f"worker-{name}", "worker", f"--queues={queues}", f"--processes={processes}", f"--name={name}")

        # Three workers, so that only one holds the models and a slow Neo4j holds up no fact.
        return [
            role("api", "serve", f"--port={port}", **api),
            role("consumer", "consume"),
            worker("extract", "extract", extractors),
            worker("memory", "consolidate,summarize", settings.memory_processes),
            worker("graph", "project,upkeep", 2),
            role("beat", "beat"),
            role("flower", "flower", flower_url=flower),
        ]

    def _wait_until_ready(self, stores_only: bool) -> None:
        settings = self.settings()
        # Our own server is shared with no application.
        for_new_tables = OWN_SCHEMA if self._settings.postgres_url else "public"
        self._wait("postgres", lambda: migrate(settings.postgres_url or "", settings.postgres_schema, for_new_tables))
        self._wait("redis", lambda: _check_redis(settings, self._report))
        if not stores_only:
            if not self.supervisor.process("api"):
                self._report("Starting the API, the consumer, the workers, beat and Flower")
            self._wait(NAME, self.supervisor.start_rest)
        if settings.neo4j_url:
            graph = Graph(settings)
            try:
                self._wait("neo4j", graph.ensure_schema)
                self._wait("neo4j", graph.warm_up)
            finally:
                graph.close()
        if not stores_only:
            self._wait("api", lambda: _answers(f"{settings.url}/v1/caller", settings.api_key))
            flower = urlsplit(settings.flower_url or "")
            self._wait("flower", lambda: _answers(f"http://{flower.hostname}:{flower.port}/healthcheck"))
            for name in self.supervisor.processes():
                if name.startswith("worker-"):
                    self._wait(name, partial(_ping_worker, settings, name))

    def _wait(self, name: str, probe: Callable[[], object]) -> None:
        ours = name in self.supervisor.processes()
        deadline = time.monotonic() + (_START_SECONDS if ours else _OUTSIDE_SECONDS)
        lives = set()
        while True:
            try:
                probe()
            except (Unavailable, OSError) as error:
                lives.add(self.supervisor.noted_pid(name))
                if len(lives) > 5 or time.monotonic() > deadline:
                    raise SetupError(self._why_not(name, ours, error)) from None
                time.sleep(0.25)
            else:
                return

    def _why_not(self, name: str, ours: bool, error: Exception) -> str:
        if not ours:
            return f"Could not reach the server in TURNKEEP_{name.upper()}_URL: {error}"
        log = self.home.log(name)
        tail = log.read_text(errors="replace").splitlines()[-8:] if log.exists() else []
        return "\n".join([f"{name} did not come up: {error}. The end of {log}:", *tail])


def _check_redis(settings: Settings, report: installs.Report) -> None:
    with redis_store.outages(), redis_store.connect(settings.redis_url or "") as client:
        client.ping()
        for risk in redis_advice.find_risks(client):
            report(f"Warning about Redis: {risk}")


def _ping_worker(settings: Settings, program: str) -> None:
    with celery_app(settings.redis_url) as app:
        node = f"{program.removeprefix('worker-')}@{socket.gethostname()}"
        if not app.control.ping([node], timeout=0.5):
            raise Unavailable("it does not answer a ping")


def _answers(url: str, key: str | None = None) -> None:
    """With the key, another home that took the port in the meantime does not pass for this one."""
    request = urllib.request.Request(url, headers={"Authorization": f"Bearer {key}"} if key else {})
    # No proxy: the address is on this machine.
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=5).close()
