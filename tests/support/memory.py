"""One user's memory over the real API and stores, with the stages run in this process."""

import itertools
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from turnkeep.transport import user_path
from turnkeep_schemas import ids
from turnkeep_schemas.envelope import SECTIONS
from turnkeep_services.pipeline.consolidate import consolidate
from turnkeep_services.pipeline.extract import extract
from turnkeep_services.pipeline.projection.project import project
from turnkeep_services.pipeline.summarize import summarize

START = datetime(2024, 1, 10, 12, tzinfo=UTC)


class Clock:
    """The real time, plus whatever a test has skipped."""

    def __init__(self):
        self.skipped = timedelta()

    def __call__(self):
        return datetime.now(UTC) + self.skipped

    def advance(self, **span):
        self.skipped += timedelta(**span)


class Memory:
    def __init__(self, runtime, http, name=None):
        self.runtime, self.http = runtime, http
        self.name = name or f"user-{uuid4().hex[:8]}"
        self.id = ids.user_id(self.name)
        self._count = itertools.count(1)

    def request(self, method, path, body=None, **query):
        return self.http.request(method, user_path(self.name, path), json=body, params=query)

    def call(self, method, path, body=None, **query):
        reply = self.request(method, path, body, **query)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def items(self, path, **query):
        return self.call("GET", path, limit=1000, **query)["items"]

    def publish(self, *texts, **fields):
        """Each turn gets the id t1, t2, ... and is said a month after the one before."""
        turns = []
        for text in texts:
            number = next(self._count)
            at = (START + timedelta(days=30 * number)).isoformat()
            turns.append({"id": f"t{number}", "conversation": f"c{number}", "content": text, "at": at, **fields})
        return self.call("POST", "/turns", {"turns": turns})

    def say(self, *texts, **fields):
        for text in texts:
            self.publish(text, **fields)
            self.drain()

    def upload(self, name, content, path="/documents", **query):
        reply = self.http.post(user_path(self.name, path), content=content, params={"name": name, **query})
        assert reply.is_success, reply.text
        return reply.json()

    def drain(self, stages=(extract, consolidate, summarize, project)):
        while any([stage(self.runtime, self.id) for stage in stages]):  # noqa: C419 - every stage must get its turn
            pass

    def facts(self, **query):
        return self.items("/facts", **{"status": "all", **query})

    def fact(self, word):
        (found,) = [fact for fact in self.facts() if word in fact["text"]]
        return found

    def statuses(self):
        return {fact["text"]: fact["status"] for fact in self.facts()}

    def entity(self, name, **query):
        (found,) = [entity for entity in self.items("/entities", **query) if entity["name"] == name]
        return found

    def recall(self, query, **options):
        return self.call("POST", "/recall", {"query": query, "reinforce": False, **options})

    def recalled(self, query, **options):
        return [item["text"] for item in self.recall(query, **options)["items"]]

    def run_job(self, name, **options):
        reply = self.http.post(f"/v1/jobs/{name}/run", params={"user": self.name, **options})
        assert reply.is_success, reply.text
        return reply.json()["result"]

    def actions(self, **query):
        return [entry["action"] for entry in self.items("/audit", **query)]

    def sql(self, query, *parameters):
        with self.runtime.db.autocommit() as tx:
            cursor = tx.connection.execute(query, parameters or None)
            return cursor.fetchall() if cursor.description else None

    def cypher(self, query, **parameters):
        with self.runtime.graph.session() as session:
            return session.run(query, parameters, user=str(self.id)).data()

    def graph(self):
        """Every node and edge of this user, in a form that compares."""
        nodes = self.cypher("MATCH (n:Memory {user_key: $user}) RETURN labels(n) AS labels, properties(n) AS fields")
        edges = self.cypher(
            "MATCH (a:Memory {user_key: $user})-[r]->(b)"
            " RETURN coalesce(a.key, a.id) AS a, type(r) AS type, properties(r) AS fields, coalesce(b.key, b.id) AS b"
        )
        return (
            sorted(str((sorted(node["labels"]), sorted(node["fields"].items()))) for node in nodes),
            sorted(str((edge["a"], edge["type"], sorted(edge["fields"].items()), edge["b"])) for edge in edges),
        )

    def assert_holds(self, envelope):
        """Every record and field of the envelope. A later version may have added fields."""
        found = self.call("GET", "/export")
        for section in set(SECTIONS) & envelope.keys():
            pairs = zip(envelope[section], found[section], strict=True)
            assert [{name: new.get(name) for name in old} for old, new in pairs] == envelope[section]

    def assert_graph_matches_a_rebuild(self):
        self.drain()
        grown = self.graph()
        assert self.http.post("/v1/graph/rebuild", params={"user": self.name}).status_code == 202
        self.drain()
        assert self.graph() == grown
