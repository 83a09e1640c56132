import pytest

from turnkeep_schemas.errors import Unavailable
from turnkeep_services.pipeline.consolidate import consolidate
from turnkeep_services.pipeline.extract import extract
from turnkeep_services.pipeline.projection import project
from turnkeep_services.pipeline.summarize import summarize

STORY = (
    "I live in Lisbon. My sister Thea works at Glimmer Optics Ltd.",
    "I moved to Oslo in February.",
    "Glimmer Optics makes lenses. Thea Morland plays the oboe.",
    "Thanks!",
)


def test_the_graph_holds_what_postgres_holds(memory):
    memory.say(*STORY)
    facts = memory.cypher("MATCH (f:Fact {user_key: $user}) RETURN f.id AS id, f.status AS status")
    entities = memory.cypher("MATCH (e:Entity {user_key: $user}) RETURN e.id AS id, e.summary AS summary")
    assert {tuple(row.values()) for row in facts} == {(f["id"], f["status"]) for f in memory.facts()}
    assert {tuple(row.values()) for row in entities} == {(e["id"], e["summary"]) for e in memory.items("/entities")}
    assert memory.cypher(
        "MATCH (t:Turn)<-[:SOURCED_FROM]-(:TimelineEvent {user_key: $user})-[:SUPERSEDES]->(old)-[:MENTIONS]->(p:Place)"
        " RETURN t.id AS turn, p.name AS place"
    ) == [{"turn": "t2", "place": "Lisbon"}]
    assert memory.cypher(
        "MATCH (a:Person {user_key: $user})-[r:RELATES_TO]->(b:Organization) RETURN a.name AS who, r.relation AS how"
    ) == [{"who": "Thea Morland", "how": "work at"}]


def test_every_node_has_an_edge_and_a_stamp(memory):
    memory.say(*STORY)
    nodes = memory.cypher(
        "MATCH (n:Memory {user_key: $user})"
        " RETURN labels(n) AS labels, COUNT { (n)--() } AS edges, [n.writer, n.door] AS stamp, n.conversation AS chat"
    )
    assert {"User", "Channel", "Conversation", "Turn", "Entity", "Fact"} <= {
        x for node in nodes for x in node["labels"]
    }
    assert all(node["edges"] and node["stamp"] == ["root", "http"] and node["chat"] for node in nodes)


def test_a_rebuild_recreates_a_damaged_graph(memory, monkeypatch):
    memory.say(*STORY)
    whole = memory.graph()
    memory.cypher("MATCH (n:Place {user_key: $user}) DETACH DELETE n")
    memory.cypher("CREATE (:Memory:Fact {id: $user, user_key: $user})")
    memory.cypher("MATCH (f:Fence {id: $user}) SET f.version = 9999")
    monkeypatch.setattr(project, "_BATCH", 3)
    memory.http.post("/v1/graph/rebuild", params={"user": memory.name})
    memory.drain()
    assert memory.graph() == whole


def test_a_frozen_writer_cannot_bring_back_an_erased_user(memory, monkeypatch):
    memory.publish("I live in Lisbon.")
    graph, writes = memory.runtime.graph, []
    write = graph.write
    monkeypatch.setattr(graph, "write", lambda *arguments: writes.append(arguments) or write(*arguments))
    memory.drain()
    memory.call("DELETE", "", confirm=memory.name)
    memory.drain()
    assert write(*writes[0]) is None
    assert memory.graph() == ([], [])


def test_without_neo4j_writes_go_on_and_recall_says_so(make_memory, closed_port):
    memory = make_memory(neo4j_url=f"bolt://127.0.0.1:{closed_port}")
    memory.publish("Thea plays the oboe.")
    memory.drain([extract, consolidate, summarize])
    with pytest.raises(Unavailable):
        project.project(memory.runtime, memory.id)
    answer = memory.recall("What does Thea play?")
    assert (answer["items"][0]["text"], answer["degraded"]) == ("Thea plays the oboe.", ["neo4j"])
    assert memory.call("GET", "/backlog")["graph_pending"] > 0
    assert memory.http.get("/health").status_code == 503
    back = make_memory(memory.name)
    back.drain()
    assert len(back.cypher("MATCH (f:Fact {user_key: $user}) RETURN f")) == 1


def test_a_read_that_was_too_slow_turns_away_reads_and_no_write(memory):
    with pytest.raises(Unavailable):
        memory.runtime.graph.read("read.fences", 0)
    with pytest.raises(Unavailable, match="a moment ago"):
        memory.runtime.graph.read("read.ping")
    memory.say("I keep bees.")
    assert memory.call("GET", "/backlog")["graph_pending"] == 0
