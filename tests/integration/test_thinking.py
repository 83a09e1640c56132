import pytest

from turnkeep.transport import user_path

LIFE = (
    "I live in Lisbon.",
    "I moved to Oslo.",
    "I don't like olives.",
    "I sold my Vespa.",
    "Norvik Labs missed two deadlines in March.",
    "My sister Anna works at Norvik Labs.",
    "Norvik Labs is based in Bergen.",
    "Tomas Berg lives in Bergen.",
    "Priya Nair teaches the violin.",
    "Diego Ruiz plays the cello.",
    "I only drink coffee on Sundays.",
)


@pytest.fixture(scope="module")
def life(make_lasting_memory):
    memory = make_lasting_memory()
    memory.say(*LIFE)
    memory.say("Priya Nair works at Norvik Labs.", channel="secret")
    return memory


@pytest.mark.parametrize(
    ("claim", "verdict", "found"),
    [
        ("I live in Lisbon.", "opposed", {"I moved to Oslo.": "opposes", "I live in Lisbon.": "qualifies"}),
        ("I like olives", "opposed", {"I don't like olives.": "opposes"}),
        ("I own a Vespa.", "opposed", {"I sold my Vespa.": "opposes"}),
        ("Anna works at Acme Corp.", "opposed", {LIFE[5]: "opposes"}),
        ("Norvik Labs is reliable.", "qualified", {LIFE[4]: "qualifies"}),
        ("I drink coffee.", "qualified", {LIFE[10]: "qualifies"}),
        ("I live in Oslo.", "nothing", {}),
        ("I like pizza.", "nothing", {}),
        ("Tomas Berg likes olives.", "nothing", {}),
    ],
)
def test_a_challenge_finds_what_opposes_or_qualifies_a_claim(life, claim, verdict, found):
    answer = life.call("POST", "/challenge", {"claim": claim})
    assert (answer["verdict"], {item["text"]: item["stance"] for item in answer["items"]}) == (verdict, found)
    assert all(0 < item["score"] <= 1 and life.call("GET", f"/facts/{item['id']}") for item in answer["items"])


def bridge(memory, a, b, **options):
    return [stop["name"] for stop in memory.call("POST", "/connect", {"a": a, "b": b, **options})["path"]]


def test_a_bridge_is_shortest_and_comes_with_a_fact_for_each_step(life):
    assert bridge(life, "Anna", "tomas berg") == ["Anna", "Norvik Labs", "Bergen", "Tomas Berg"]
    assert [fact["text"] for fact in life.call("POST", "/connect", {"a": "Tomas", "b": "Anna"})["facts"]] == [
        LIFE[7],
        LIFE[6],
        LIFE[5],
    ]
    assert bridge(life, "Anna", "Tomas Berg", max_hops=2) == []
    assert bridge(life, "Oslo", "Anna") == ["Oslo", life.name, "Anna"]
    assert bridge(life, "missed deadlines", "Bergen") == ["Norvik Labs", "Bergen"]


def test_no_bridge_goes_through_another_channel_and_the_closest_approach_stands_in(life):
    assert bridge(life, "Priya", "Anna", channel="secret") == ["Priya Nair", "Norvik Labs", "Anna"]
    assert bridge(life, "Priya", "Anna") == []
    closest = life.call("POST", "/connect", {"a": "Priya", "b": "Diego"})["closest"]
    assert (closest["a"]["text"], closest["b"]["text"]) == (LIFE[8], LIFE[9])


def test_clusters_emerge_and_are_approved_or_skipped_once(memory):
    memory.say(
        "I bake sourdough bread every Sunday.",
        "I bought a sourdough starter.",
        "I took a sourdough baking class in May.",
    )
    memory.say("I own a sea kayak.", "I bought a new kayak paddle.", "I live in Oslo.")
    memory.upload("notes.md", b"# Sourdough\n\nWhy does a sourdough starter need feeding before baking?")
    memory.drain()
    found = memory.call("GET", "/emerge")
    ((large,), (small,)) = found["clusters"], found["too_small"]
    assert ("Sourdough" in large["name"], small["name"]) == (True, "Kayak")
    assert sorted(member["kind"] for member in large["members"]) == ["fact", "fact", "fact", "section"]

    def decide(cluster, **verdict):
        return memory.call("POST", "/emerge", {"members": [member["id"] for member in cluster["members"]], **verdict})

    concept = decide(large, decision="approve", name="Baking")["concept"]
    decide(small, decision="skip")
    memory.drain()
    assert memory.call("GET", "/emerge") == {"clusters": [], "too_small": []}
    profile = memory.call("GET", "/profile", name="Baking")
    assert (profile["entity"]["id"], profile["entity"]["type"], len(profile["facts"])) == (concept, "concept", 4)
    memory.call("DELETE", f"/entities/{concept}", permanent=True)
    memory.drain()
    assert len(memory.call("GET", "/emerge")["clusters"]) == 1


def test_the_report_has_its_parts_and_remembered_text_stays_text(memory):
    memory.say(
        "My sister Anna works at Norvik Labs.", "Anna is allergic to nuts.", "I live in Lisbon.", "I moved to Oslo."
    )
    memory.call("POST", "/facts", {"text": "A | B ![x](http://x.example) <b>\n# bold"})
    memory.drain()
    reply = memory.http.get(user_path(memory.name, "/report"))
    headings = [line for line in reply.text.splitlines() if line.startswith("#")]
    assert reply.headers["Content-Type"].startswith("text/markdown") and len(headings) == 6
    assert "| superseded | I live in Lisbon. |" in reply.text and "| Anna |" in reply.text.partition(headings[-1])[2]
    assert r"A \| B \!\[x\](http:\//x.example) \<b\> \# bold" in reply.text


def test_the_graph_view_filters_pivots_searches_and_shows_the_trash(memory):
    memory.say("My sister Anna works at Norvik Labs.", "Norvik Labs is based in Bergen.", "I live in Oslo.")

    def names(**query):
        return {node["name"] for node in memory.call("GET", "/graph", **query)["nodes"]} - {memory.name}

    whole, firm = memory.call("GET", "/graph"), memory.entity("Norvik Labs")["id"]
    assert whole["types"] == {"person": 2, "organization": 1, "place": 2} and len(whole["edges"]) == 4
    assert names(type="place") == {"Bergen", "Oslo"} and names(type="place", search="norvk") == {
        "Bergen",
        "Oslo",
        "Norvik Labs",
    }
    assert names(around=firm) == {"Anna", "Norvik Labs", "Bergen"}
    memory.call("DELETE", f"/entities/{firm}")
    assert names() == {"Anna", "Oslo"} and names(with_trashed=True, around=firm) == {"Anna", "Norvik Labs", "Bergen"}


def cypher(memory, query, **options):
    return memory.http.post("/v1/cypher", json={"query": query, **options})


def test_cypher_reads_and_warns_of_what_the_graph_does_not_have(life):
    query = "MATCH (e:Person {user: $user, name: 'Anna'})-[r:RELATES_TO]->(o:Organization) RETURN o.name, e, r"
    found = cypher(life, query, parameters={"user": life.name}).json()
    assert (found["columns"][0], found["rows"][0][0], found["rows"][0][2]["type"], found["warnings"]) == (
        "o.name",
        "Norvik Labs",
        "RELATES_TO",
        [],
    )
    assert set(cypher(life, "MATCH (:Persn)-[:KNOWS]->(n) RETURN n").json()["warnings"]) == {
        "The graph has no label Persn.",
        "The graph has no relationship type KNOWS.",
    }
    assert cypher(life, "UNWIND range(1, 5) AS n RETURN n", limit=2).json()["truncated"]
    assert "Invalid input" in cypher(life, "MATCH (").json()["detail"]


def test_cypher_changes_nothing_and_reaches_nothing_outside(life, closed_port):
    before = life.graph()
    refused = [
        "MATCH (n) DETACH DELETE n",
        "CALL () { CREATE (:X) } RETURN 1",
        "CREATE INDEX x FOR (n:X) ON (n.x)",
        "CALL db.labels()",
        "SHOW TRANSACTIONS",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-1'",
        "LOAD CSV FROM 'file:///x.csv' AS row RETURN row",
        f"LOAD CSV FROM 'http://127.0.0.1:{closed_port}/' AS row RETURN row",
    ]
    assert {query: cypher(life, query).status_code for query in refused} == dict.fromkeys(refused, 403)
    assert [cypher(life, query).status_code for query in ("RETURN 1; CREATE (:X)", "USE system SHOW USERS")] == [
        422,
        422,
    ]
    assert life.graph() == before


def test_cypher_is_stopped_at_its_time_limit_and_recall_still_has_the_graph(life):
    slow = cypher(life, "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN count(a + b)", seconds=0.3)
    assert "time limit" in slow.json()["detail"] and life.recall("Where does Anna work?")["degraded"] == []


def test_a_setting_applies_in_every_process_without_a_restart(make_memory):
    memory, elsewhere = make_memory(), make_memory()
    elsewhere.say("I play the oboe.")
    try:
        changed = memory.http.patch("/v1/settings", json={"context_tokens": 1, "recall_techniques": {"graph": False}})
        assert {setting["name"] for setting in changed.json()["items"] if setting["changed"]} == {
            "context_tokens",
            "recall_techniques",
        }
        elsewhere.runtime.refresh_settings()
        found = elsewhere.recall("oboe", explain=True)
        assert found["context"] == "" and "graph" not in found["reading"]["techniques"]
        for bad in (
            {"archive_below": 2, "context_tokens": 5},
            {"postgres_url": "x"},
            {"recall_techniques": {"magic": True}},
        ):
            assert memory.http.patch("/v1/settings", json=bad).json()["errors"][0]["field"].startswith(next(iter(bad)))
    finally:
        memory.http.patch("/v1/settings", json={"context_tokens": None, "recall_techniques": None})
    assert not any(setting["changed"] for setting in memory.http.get("/v1/settings").json()["items"])


def test_an_entity_of_another_channel_is_not_found_by_name_or_role(memory):
    memory.say("I keep bees.")
    memory.say("My psychiatrist is Helen Marsh.", channel="health")
    for path in ("/profile", "/dossier"):
        found = [memory.request("GET", path, name="my psychiatrist", channel=c).status_code for c in ("health", "work")]
        assert found == [200, 404]
    assert "Helen" not in str(memory.recall("Who is my psychiatrist?", channel="work", explain=True))
    assert "Helen" not in str(memory.call("POST", "/connect", {"a": "my psychiatrist", "b": "me", "channel": "work"}))


def test_a_fact_that_the_channel_outranks_opposes_nothing(memory):
    memory.say("I live in Lisbon.")
    memory.say("I live in Oslo.", channel="game")
    verdicts = [
        memory.call("POST", "/challenge", {"claim": "I live in Oslo.", "channel": channel})["verdict"]
        for channel in ("game", "_global")
    ]
    assert verdicts == ["nothing", "opposed"]
