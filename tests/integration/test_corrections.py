"""Replacing turns, correcting facts, and the feed that tells of both."""

from concurrent.futures import ThreadPoolExecutor


def current(memory):
    memory.drain()
    return [fact["text"] for fact in memory.items("/facts")]


def events(page):
    return [(change["event"], change["fact"] and change["fact"]["text"]) for change in page["items"]]


def test_a_replaced_turn_keeps_its_place_and_loses_its_old_facts(memory):
    memory.say("I live in Lisbon.", channel="home", agent_id="a")
    (before,) = memory.items("/turns")
    old_export = memory.call("GET", "/export")
    for city in ("Porto", "Lisbon", "Porto"):
        assert memory.call("PUT", "/turns/t1", {"content": f"I live in {city}."})["accepted"] == 1
        assert current(memory) == [f"I live in {city}."] and len(memory.facts()) == 1
    assert memory.call("PUT", "/turns/t1", {"content": "I live in Porto."})["duplicates"] == 1
    (after,) = memory.items("/turns")
    assert all(after[field] == before[field] for field in ("at", "conversation", "channel", "metadata"))
    assert "Lisbon" not in str(memory.call("GET", "/export"))
    # Neither a late redelivery nor an old export brings the old words back.
    assert memory.call("POST", "/turns", {"turns": [{"id": "t1", "content": "I live in Lisbon."}]})["duplicates"] == 1
    memory.call("POST", "/import", old_export)
    assert current(memory) == ["I live in Porto."]
    memory.assert_graph_matches_a_rebuild()


def test_put_creates_a_turn_and_changes_labels_without_a_new_fact(memory):
    memory.call("PUT", "/turns/a", {"content": "I keep bees.", "expires_at": "2999-01-01T00:00:00Z"})
    memory.drain()
    fact = memory.fact("bees")
    memory.call("PUT", "/turns/a", {"content": "I keep bees.", "metadata": {"x": 1}, "expires_at": None})
    assert [(now["id"], now["metadata"], now["expires_at"]) for now in memory.facts()] == [(fact["id"], {"x": 1}, None)]
    assert memory.request("PUT", "/turns/a", {"id": "b", "content": "x"}).status_code == 422


def test_a_corrected_fact_is_superseded_by_one_that_keeps_its_labels_and_its_time(memory):
    memory.say("I live in Lisbon.", agent_id="a")
    old = memory.call("PATCH", f"/facts/{memory.fact('Lisbon')['id']}", {"tags": ["home"], "pinned": True})
    new = memory.call("PATCH", f"/facts/{old['id']}", {"text": "I live in Porto."})
    assert "Lisbon" not in str(memory.recall("Where do I live?")["items"])
    assert current(memory) == ["I live in Porto."]
    now = memory.fact("Porto")
    assert (now["id"], now["attribute"]) == (new["id"], "home")
    assert all(now[field] == old[field] for field in ("tags", "pinned", "metadata", "occurred_at"))
    assert (memory.fact("Lisbon")["status"], memory.fact("Lisbon")["superseded_by"]) == ("superseded", new["id"])
    assert memory.call("PATCH", f"/facts/{old['id']}", {"text": "I live in Porto."})["id"] == new["id"]
    assert memory.request("PATCH", f"/facts/{old['id']}", {"text": "I live in Faro."}).status_code == 409
    memory.say("I moved to Oslo.")
    history = [event for event in events(memory.call("GET", f"/facts/{new['id']}/history")) if event[0] != "revised"]
    assert [text for event, text in history if event == "added"] == [old["text"], new["text"], "I moved to Oslo."]
    assert [text for event, text in history if event == "superseded"] == [old["text"], new["text"]]
    memory.assert_graph_matches_a_rebuild()


def test_a_correction_of_the_wording_alone_is_a_new_fact_too(memory):
    memory.say("i live in oslo", "I live in Oslo.")
    (old,) = memory.facts()
    new = memory.call("PATCH", f"/facts/{old['id']}", {"text": "I live in Oslo with Ivo."})
    assert current(memory) == ["I live in Oslo with Ivo."] and memory.fact("Ivo")["id"] == new["id"]


def test_the_feed_tells_of_each_change_and_keeps_no_erased_words(memory):
    start = memory.call("GET", "/changes")["cursor"]
    memory.say("I live in Lisbon.", "I moved to Oslo.")
    page = memory.call("GET", "/changes", cursor=start)
    assert sorted(events(page)) == [
        ("added", "I live in Lisbon."),
        ("added", "I moved to Oslo."),
        ("superseded", "I live in Lisbon."),
    ]
    assert memory.call("GET", "/changes", cursor=page["cursor"]) == {
        "items": [],
        "next": None,
        "cursor": page["cursor"],
    }
    memory.call("DELETE", "/turns/t2", permanent=True)
    later = memory.call("GET", "/changes", cursor=page["cursor"])
    assert set(events(later)) == {("erased", None), ("reinstated", "I live in Lisbon.")}
    assert "Oslo" not in str(memory.call("GET", "/changes"))
    memory.call("DELETE", "", confirm=memory.name)
    assert events(memory.call("GET", "/changes", cursor=later["cursor"])) == [("erased", None)]


def test_a_follower_of_the_feed_ends_with_the_facts_that_are_there(memory):
    mirror, cursor = {}, ""

    def follow():
        nonlocal cursor
        page = memory.call("GET", "/changes", limit=2, **({"cursor": cursor} if cursor else {}))
        mirror.update({change["fact_id"]: change["fact"] for change in page["items"]})
        cursor = page["cursor"]
        return page["items"]

    def work(word):
        memory.say(f"I collect {word}.", f"I moved to {word.title()}ville.")

    with ThreadPoolExecutor() as pool:
        running = [pool.submit(work, word) for word in ("stamps", "coins", "maps")]
        while not all(one.done() for one in running):
            follow()
    memory.drain()
    memory.call("DELETE", f"/facts/{memory.fact('coins')['id']}")
    while follow():
        pass
    assert {key: fact["status"] for key, fact in mirror.items() if fact} == {
        f["id"]: f["status"] for f in memory.facts()
    }
