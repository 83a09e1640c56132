"""Someone who shares a speaker's name is someone else, and any merge can be undone for good."""

import pytest

from turnkeep_services.extraction.rules.grammar import entity_types


@pytest.fixture
def tom(make_memory):
    memory = make_memory("tom")
    yield memory
    wipe(memory)


def wipe(memory):
    memory.call("DELETE", "", confirm=memory.name)
    memory.drain()


def owner(memory, word):
    return memory.fact(word)["subject_id"]


def unmerge(memory, entity, **what):
    parts = memory.call("POST", f"/entities/{entity}/unmerge", what or None)["items"]
    memory.drain()
    return [part["id"] for part in parts]


def merge(memory, entity, into):
    memory.call("POST", f"/entities/{entity}/merge", {"into": into})


def assert_apart(memory, *places):
    """Each of these homes stands, and is somebody else's."""
    assert [memory.fact(place)["status"] for place in places] == ["current"] * len(places)
    assert len({owner(memory, place) for place in places}) == len(places)


def assert_apart_for_good(memory, *places):
    assert_apart(memory, *places)
    memory.call("POST", "/reprocess")
    memory.drain()
    assert memory.call("POST", "/duplicate-scan")["merged"] == []
    assert_apart(memory, *places)
    envelope = memory.call("GET", "/export")
    wipe(memory)
    memory.call("POST", "/import", envelope)
    memory.drain()
    assert_apart(memory, *places)


def give_fact(memory, text, name):
    """A later turn in which the name has a certain type, and so is a new assignment."""
    memory.call("POST", "/facts", {"text": text, "entities": [{"name": name, "type": "person"}]})
    memory.drain()


@pytest.mark.parametrize("who", ["user", "stated name", "speaker"])
def test_meeting_a_namesake_does_not_end_ones_home(tom, memory, who):
    memory = tom if who == "user" else memory
    fields = {"speaker": "Tom"} if who == "speaker" else {}
    if who == "stated name":
        memory.say("My name is Tom.")
    memory.say("I live in Lund.", "I met Tom Keller. He lives in Zurich.", "Tom works at Ostby Marine.", **fields)
    assert_apart(memory, "Lund", "Zurich")
    assert owner(memory, "Ostby") == owner(memory, "Zurich")


def test_a_namesake_who_comes_later_takes_the_bare_name_and_its_sister(tom):
    tom.say("I live in Lund.", "My sister lives in Graz.", "Tom lives in Bern.", "Tom's sister lives in Cork.")
    tom.say("I met Tom Keller.")
    assert_apart(tom, "Lund", "Bern", "Graz", "Cork")


@pytest.mark.parametrize("how", ["nothing", "name", "fact"])
def test_the_users_own_name_is_split_off(tom, how):
    tom.say("I live in Lund.", "Tom lives in Bern.")
    user = owner(tom, "Lund")
    assert tom.fact("Lund")["status"] == "superseded"
    what = {"nothing": {}, "name": {"name": "Tom"}, "fact": {"fact": tom.fact("Bern")["id"]}}[how]
    assert unmerge(tom, user, **what) == [user, owner(tom, "Bern")]
    give_fact(tom, "Tom has asthma.", "Tom")
    assert owner(tom, "asthma") == owner(tom, "Bern")
    assert_apart_for_good(tom, "Lund", "Bern")


def test_a_speakers_own_name_is_split_off(memory):
    memory.say("I live in Lund.", speaker="Tom")
    memory.say("Tom lives in Bern.", speaker="Ana")
    unmerge(memory, owner(memory, "Lund"), name="Tom")
    assert_apart_for_good(memory, "Lund", "Bern")


def test_a_speaker_is_split_from_the_user(tom):
    tom.say("I live in Lund.")
    tom.say("I live in Bern.", speaker="Tom")
    unmerge(tom, owner(tom, "Lund"), name="Tom")
    assert_apart_for_good(tom, "Lund", "Bern")


def test_the_user_keeps_a_stated_name_when_a_fact_is_split_off(memory):
    memory.say("My name is Tom. I live in Lund.", "Tom lives in Bern.")
    user = owner(memory, "Lund")
    unmerge(memory, user, fact=memory.fact("Bern")["id"])
    assert memory.call("GET", f"/entities/{user}")["name"] == "Tom"
    assert_apart_for_good(memory, "Lund", "Bern")


def test_the_user_keeps_their_id_when_a_stated_name_is_split_off(memory):
    memory.say("My name is Tom Keller. I live in Lund.", "I met Tom Keller. He lives in Zurich.")
    user = owner(memory, "Lund")
    assert unmerge(memory, user, name="Tom Keller") == [user, owner(memory, "Zurich")]
    assert_apart_for_good(memory, "Lund", "Zurich")


@pytest.mark.parametrize("how", ["id", "name", "fact"])
def test_a_merge_by_a_stated_alias_is_undone(memory, how):
    memory.say("Ilka Soby lives in Graz.", "Pip lives in Linz.")
    ilka, pip = owner(memory, "Graz"), owner(memory, "Linz")
    memory.say("Ilka Soby goes by Pip.")
    what = {"id": {}, "name": {"name": "Pip"}, "fact": {"fact": memory.fact("Linz")["id"]}}[how]
    assert unmerge(memory, pip, **what) == [ilka, pip]
    give_fact(memory, "Pip has asthma.", "Pip")
    memory.say("My boss Pip works at Ostby Marine.")
    assert owner(memory, "asthma") == owner(memory, "Ostby") == pip
    assert_apart_for_good(memory, "Graz", "Linz")


def test_a_bare_name_is_split_from_a_relative_of_that_name(memory):
    memory.say("My sister Ilka lives in Graz.", "Ilka lives in Linz.")
    unmerge(memory, owner(memory, "Graz"), name="Ilka")
    give_fact(memory, "Ilka has asthma.", "Ilka")
    assert owner(memory, "asthma") == owner(memory, "Linz")
    assert_apart_for_good(memory, "Graz", "Linz")


def test_a_role_is_split_from_its_holder(memory):
    memory.say("My sister Ilka lives in Graz.", "My sister lives in Linz.")
    unmerge(memory, owner(memory, "Graz"), name="my sister")
    assert_apart_for_good(memory, "Graz", "Linz")


def test_a_role_follows_the_name_that_is_split_off(memory):
    memory.say("Ilka Soby lives in Graz.", "My sister Ilka lives in Linz.", "My sister works at Ostby Marine.")
    assert unmerge(memory, owner(memory, "Graz"), name="Ilka") == [owner(memory, "Graz"), owner(memory, "Ostby")]
    assert owner(memory, "Ostby") == owner(memory, "Linz")


def test_a_merge_into_the_user_takes_every_name_and_gives_them_back(memory):
    memory.say("I live in Lund.", "Ilka works at Ostby Marine.", "Ilka Soby lives in Graz.")
    user, ilka = owner(memory, "Lund"), owner(memory, "Graz")
    merge(memory, ilka, user)
    assert owner(memory, "Graz") == owner(memory, "Ostby") == user
    assert unmerge(memory, user) == [user, ilka]
    assert owner(memory, "Graz") == owner(memory, "Ostby") == ilka
    assert_apart_for_good(memory, "Lund", "Graz")


def test_undoing_one_merge_of_a_chain_leaves_the_other(memory):
    memory.say("Ilka Soby lives in Graz.", "Runa Holm lives in Linz.", "Edda Lind works at Ostby Marine.")
    ilka, runa = owner(memory, "Graz"), owner(memory, "Linz")
    merge(memory, owner(memory, "Ostby"), runa)
    merge(memory, runa, ilka)
    assert unmerge(memory, ilka, name="Runa Holm") == [ilka, runa]
    assert owner(memory, "Ostby") == runa
    assert_apart_for_good(memory, "Graz", "Linz")


def test_a_merge_from_the_review_queue_is_undone_with_the_dispute_that_it_caused(memory):
    give_fact(memory, "Julia Soby was born in Graz.", "Julia Soby")
    give_fact(memory, "Julio Soby was born in Linz.", "Julio Soby")
    for kind, decision in (("merge", "merge"), ("dispute", "keep_new")):
        (review,) = memory.items("/reviews", kind=kind)
        memory.call("POST", f"/reviews/{review['id']}", {"decision": decision})
    assert memory.fact("Graz")["validity"] == "retracted"
    unmerge(memory, owner(memory, "Linz"))
    memory.assert_graph_matches_a_rebuild()
    assert_apart_for_good(memory, "Graz", "Linz")


def test_a_split_outlasts_an_extractor_that_types_the_names_otherwise(memory, monkeypatch):
    memory.say("Ilka Soby lives in Graz.", "Ilka lives in Linz.")
    unmerge(memory, owner(memory, "Graz"), name="Ilka")
    monkeypatch.setattr(entity_types, "_guess", lambda *_: ("person", True))
    assert_apart_for_good(memory, "Graz", "Linz")


def test_a_split_that_names_no_part_is_refused(memory):
    memory.say("Ilka Soby lives in Graz.", "I live in Lund.")
    route, lund = f"/entities/{owner(memory, 'Graz')}/unmerge", memory.fact("Lund")["id"]
    bodies = (None, {"name": "Ilka Soby"}, {"fact": lund}, {"name": "Ilka", "fact": lund})
    assert [memory.request("POST", route, body).status_code for body in bodies] == [404, 422, 422, 422]
