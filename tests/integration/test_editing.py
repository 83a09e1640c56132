import pytest

from turnkeep_services.memory.resolution import clustering


def test_a_first_name_is_judged_again_when_a_namesake_appears(memory):
    memory.say("Ilka Soby lives in Graz.", "Ilka lives in Linz.")
    assert memory.fact("Graz")["status"] == "superseded"
    memory.say("Ilka Dane plays chess.")
    assert (memory.fact("Graz")["status"], memory.fact("Linz")["subject"]) == ("current", "Ilka")
    (review,) = [r for r in memory.items("/reviews") if r["entities"][0]["name"] == "Ilka Soby"]
    memory.call("POST", f"/reviews/{review['id']}", {"decision": "merge"})
    assert (memory.fact("Graz")["status"], memory.items("/reviews")) == ("superseded", [])


def test_an_alias_that_is_split_off_is_not_merged_again(memory):
    memory.say("Ilka Soby lives in Graz.", "Ilka lives in Linz.")
    parts = memory.call("POST", f"/entities/{memory.entity('Ilka Soby')['id']}/unmerge", {"name": "ilka"})["items"]
    assert [entity["name"] for entity in parts] == ["Ilka Soby", "Ilka"]
    memory.say("My boss Ilka plays chess.")
    assert memory.call("POST", "/duplicate-scan")["merged"] == []
    assert (memory.fact("Graz")["status"], memory.fact("chess")["subject"]) == ("current", "Ilka")


def test_a_renamed_entity_answers_to_both_names(memory):
    memory.say("Tollan Labs makes sensors.")
    entity = memory.entity("Tollan Labs")["id"]
    renamed = memory.call("PATCH", f"/entities/{entity}", {"name": "Verity Works", "type": "project"})
    assert (renamed["name"], renamed["aliases"], renamed["type"]) == ("Verity Works", ["Tollan Labs"], "project")
    memory.say("Verity Works is based in Hull.")
    assert memory.fact("Hull")["subject_id"] == entity
    memory.assert_graph_matches_a_rebuild()


def test_a_relation_is_added_between_entities_by_id(memory):
    memory.say("Ilka Soby plays chess.", "Runa Holm plays golf.")
    pair = [{"id": memory.entity(name)["id"]} for name in ("Ilka Soby", "Runa Holm")]
    memory.call("POST", "/facts", {"text": "Ilka mentors Runa.", "entities": pair, "relation": "mentors"})
    memory.drain()
    query = "MATCH (a {user_key: $user})-[:RELATES_TO {relation: 'mentors'}]->(b) RETURN a.name AS a, b.name AS b"
    assert memory.cypher(query) == [{"a": "Ilka Soby", "b": "Runa Holm"}]


def test_a_scan_merges_what_older_rules_missed_but_not_in_a_dry_run(memory, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(clustering._Clustering, "_matches", lambda *_: [])
        memory.say("William Soby plays chess.", "Bill Soby plays golf.", "Willem Soby plays darts.")
    assert len(memory.call("POST", "/duplicate-scan", dry_run=True)["merged"]) == 1
    assert len(memory.items("/entities")) == 3
    scan = memory.call("POST", "/duplicate-scan")
    assert (len(scan["merged"]), len(scan["suggestions"]), len(memory.items("/entities"))) == (1, 1, 2)


def test_a_type_of_ones_own_stands_under_a_built_in_one(memory):
    fact = {"text": "Edda Lind is in ward 4.", "entities": [{"name": "Edda Lind", "type": "patient"}]}
    assert memory.request("POST", "/facts", fact).json()["errors"][0]["field"] == "entities.0.type"
    memory.call("PUT", "/vocabulary/entity-types/patient", {"base_type": "person"})
    memory.call("POST", "/facts", fact)
    memory.say("Edda Lind has asthma.")
    assert [(e["type"], e["base_type"]) for e in memory.items("/entities", type="person")] == [("patient", "person")]
    assert memory.request("DELETE", "/vocabulary/entity-types/patient").status_code == 409


def test_declaring_an_attribute_single_settles_what_is_stored(memory):
    memory.say("I play the oboe.", "I play the harp.")
    memory.call("PUT", f"/vocabulary/attributes/{memory.fact('oboe')['attribute']}", {"single": True})
    assert memory.fact("oboe")["status"] == "superseded"
    memory.call("DELETE", "/vocabulary/attributes/play")
    assert memory.fact("oboe")["status"] == "current"


@pytest.mark.parametrize(
    ("decision", "old", "new"),
    [("keep_old", "holds", "retracted"), ("keep_new", "ended", "holds"), ("keep_both", "holds", "holds")],
)
def test_a_dispute_is_settled_from_the_review_queue(memory, decision, old, new):
    memory.say("My partner is Runa.", "My partner is Edda.")
    (review,) = memory.items("/reviews", kind="dispute")
    assert [fact["status"] for fact in review["facts"]] == ["disputed", "disputed"]
    assert memory.request("POST", f"/reviews/{review['id']}", {"decision": "merge"}).status_code == 422
    memory.call("POST", f"/reviews/{review['id']}", {"decision": decision})
    assert (memory.fact("Runa")["validity"], memory.fact("Edda")["validity"], memory.items("/reviews")) == (
        old,
        new,
        [],
    )
    memory.assert_graph_matches_a_rebuild()


def test_a_fact_is_superseded_and_reinstated_by_hand(memory):
    memory.say("I play the oboe.", "I collect stamps.", "I live in Lund.", "I live in Visby.")
    oboe, stamps = memory.fact("oboe")["id"], memory.fact("stamps")["id"]
    assert memory.call("POST", f"/facts/{oboe}/retire", {"superseded_by": stamps})["superseded_by"] == stamps
    assert memory.call("POST", f"/facts/{stamps}/retire")["status"] == "superseded"
    for fact in (oboe, stamps, memory.fact("Lund")["id"]):
        memory.call("POST", f"/facts/{fact}/reinstate")
    assert set(memory.statuses().values()) == {"current"}


def test_links_are_made_removed_for_good_and_added(memory):
    memory.say("I play the oboe.", "I play the clarinet.", "My rent is 900 euros.")
    oboe, clarinet, rent = (memory.fact(word)["id"] for word in ("oboe", "clarinet", "rent"))

    def linked():
        return [link["fact"]["id"] for link in memory.call("GET", f"/facts/{oboe}/links")["items"]]

    assert linked() == [clarinet]
    memory.sql("DELETE FROM fact_links WHERE user_id = %s", memory.id)
    assert memory.call("POST", "/links/backfill") == {"linked": 1}
    memory.call("DELETE", f"/facts/{oboe}/links/{clarinet}")
    memory.call("PUT", f"/facts/{rent}/links/{oboe}")
    assert (memory.call("POST", "/links/backfill"), linked()) == ({"linked": 0}, [rent])
    memory.assert_graph_matches_a_rebuild()


def test_reprocessing_keeps_ids_labels_and_verdicts(memory):
    memory.say("I play the oboe. I live in Lund.", "I moved to Visby.")
    oboe = memory.fact("oboe")["id"]
    memory.call("PATCH", f"/facts/{oboe}", {"domain": "band", "importance": 1})
    memory.call("POST", f"/facts/{oboe}/retire")
    before = [fact | {"weight": 0} for fact in memory.facts()]
    assert memory.call("POST", "/reprocess") == {"queued": 2}
    memory.drain()
    assert [fact | {"weight": 0} for fact in memory.facts()] == before
    assert (memory.fact("oboe")["domain"], memory.fact("oboe")["importance"]) == ("band", 1)


def test_explain_shows_claims_and_reasons_and_stores_nothing(memory):
    found = memory.call("POST", "/explain", {"text": "I moved to Oslo in 1990. If I were rich I'd sail."})
    assert [(c["attribute"], c["precision"], c["cue"]) for c in found["claims"]] == [("home", "year", "change")]
    assert found["skipped"][0]["reason"] == "only imagined"
    assert memory.items("/turns") == []


def test_another_users_ids_are_not_found(memory, make_memory):
    memory.say("Ilka plays the oboe.")
    other = make_memory()
    other.say("I keep bees.")
    assert other.request("POST", f"/facts/{memory.fact('oboe')['id']}/retire").status_code == 404
    assert other.request("PATCH", f"/entities/{memory.entity('Ilka')['id']}", {"name": "x"}).status_code == 404


@pytest.mark.parametrize("note", ["Lives in Oslo", "User lives in Oslo", "The user currently lives in Oslo."])
def test_a_note_in_the_third_person_is_about_the_user_and_can_be_outdated(memory, note):
    memory.call("POST", "/facts", {"text": note, "at": "2020-01-01T00:00:00Z"})
    memory.say("I moved to Lisbon.")
    fact = memory.fact("Oslo")
    assert (fact["text"], fact["subject"], fact["attribute"], fact["status"]) == (
        note,
        memory.name,
        "home",
        "superseded",
    )
