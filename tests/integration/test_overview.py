from turnkeep_services.recall import context


def test_the_synopsis_is_cached_until_a_fact_changes(memory):
    memory.say("I live in Lisbon.", "I have asthma.")
    first = memory.call("GET", "/synopsis")
    memory.say("Thanks a lot!")
    assert memory.call("GET", "/synopsis") == first
    memory.say("I moved to Oslo.")
    text = memory.call("GET", "/synopsis")["text"]
    assert ["Lisbon" in first["text"], "Lisbon" in text, "Oslo" in text, "asthma" in text] == [True, False, True, True]


def test_the_synopsis_fits_and_puts_what_lasts_first(memory):
    memory.publish(*[f"I bought {count} red kites in Ghent on market day." for count in range(2, 40)])
    memory.say("I am allergic to peanuts.")
    memory.say("I owe Tobias rent.", channel="private")
    block = memory.call("GET", "/synopsis", max_tokens=60)["context"]
    assert context.tokens(block) <= 60
    assert ("peanuts" in block, "Tobias" in memory.call("GET", "/synopsis", max_tokens=5000)["text"]) == (True, False)


def test_the_synopsis_needs_no_redis_and_no_facts(make_memory, closed_port):
    memory = make_memory(redis_url=f"redis://127.0.0.1:{closed_port}")
    assert memory.call("GET", "/synopsis")["context"] == ""
    memory.say("I keep bees.")
    assert "bees" in memory.call("GET", "/synopsis")["text"]


def test_from_the_index_to_a_node_and_its_neighbours(memory):
    memory.say("Ewan Sorley works at Kestrel Dynamics.", "Ewan Sorley has asthma.", "Ewan Sorley lives in Ghent.")
    index = memory.call("GET", "/index")
    assert {domain["name"] for domain in index["domains"]} == {"work", "health", "home"}
    ewan = index["entities"][0]
    assert (ewan["name"], round(ewan["weight"])) == ("Ewan Sorley", 3)
    assert len(memory.call("GET", f"/nodes/{ewan['id']}")["facts"]) == 3
    ghent = memory.fact("Ghent")["id"]
    assert [turn["id"] for turn in memory.call("GET", f"/nodes/{ghent}")["turns"]] == ["t3"]

    def near(node, **query):
        return {item["name"] for item in memory.call("GET", f"/nodes/{node}/neighbours", **query)["items"]}

    assert near(ewan["id"]) == {"Kestrel Dynamics", "Ghent"}
    assert {"Ewan Sorley", "Ghent"} <= near(ghent)
    memory.sql("UPDATE facts SET strength = 0.2 WHERE id = %s", ghent)
    assert near(ewan["id"], min_weight=0.5) == {"Kestrel Dynamics"}


def test_no_node_leads_into_another_channel_or_user(make_memory):
    memory = make_memory()
    memory.say("Ewan Sorley keeps bees.")
    memory.say("Ewan Sorley works at Kestrel Dynamics.", channel="work")
    ewan, job = memory.entity("Ewan Sorley")["id"], memory.fact("Kestrel")["id"]
    for path in ("/index", f"/nodes/{ewan}", f"/nodes/{ewan}/neighbours"):
        assert "Kestrel" not in str(memory.call("GET", path))
        assert "Kestrel" in str(memory.call("GET", path, channel="work"))
    assert memory.request("GET", f"/nodes/{job}").status_code == 404
    assert make_memory().request("GET", f"/nodes/{ewan}/neighbours").status_code == 404
    memory.call("GET", "/index", channel="*")
    assert memory.actions(action="index") == ["index"]
