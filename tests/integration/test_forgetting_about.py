"""What forgetting a name or a phrase takes, and what it leaves."""

import unicodedata

import pytest

FROZEN = "The Johnson account is frozen. No orders until the $4,200 is paid. I play the oboe."
DENTIST = "Emily Johnson is my dentist."


def preview(memory, about, **options):
    return memory.call("POST", "/forget", {"about": about, "permanent": True, "sample_size": 100, **options})


def forget(memory, about, **options):
    done = preview(memory, about, confirm=True, **options)
    memory.drain()
    return done


def held(memory):
    return str(memory.call("GET", "/export"))


def contents(memory):
    return [turn["content"] for turn in memory.items("/turns")]


def standing(memory):
    return [fact["text"] for fact in memory.items("/facts")]


@pytest.mark.parametrize(
    ("stored", "asked"), [("O'Brien", "O’Brien"), (unicodedata.normalize("NFD", "Müller"), "MÜLLER")]
)
def test_a_name_is_forgotten_however_it_was_typed(memory, stored, asked):
    memory.say(f"Sean {stored} is my landlord.", "I play the oboe.")
    assert forget(memory, asked)["warnings"] == []
    assert "landlord" not in held(memory)
    assert contents(memory) == ["I play the oboe."]


def test_a_warning_says_that_nothing_matches_and_which_names_are_close(memory):
    memory.say("Hans Müller is my landlord.")
    assert forget(memory, "Muller")["warnings"] == ["Nothing matches.", "These names are close: Hans Müller."]
    assert memory.call("POST", "/forget", {"filter": "archived_facts"})["warnings"] == ["Nothing matches."]


def test_the_sentences_that_go_on_about_it_go_too(memory):
    memory.say(FROZEN)
    (turn,) = [item for item in preview(memory, "the Johnson account")["sample"] if item["kind"] == "turn"]
    assert "$4,200" in turn["text"] and "oboe" not in turn["text"]
    forget(memory, "the Johnson account")
    assert "4,200" not in held(memory)
    assert standing(memory) == ["I play the oboe."]


@pytest.mark.parametrize("permanent", [True, False])
def test_an_unrelated_namesake_stays_unless_asked_for(memory, permanent):
    memory.say(FROZEN, DENTIST)
    done = forget(memory, "Johnson", permanent=permanent)
    assert [item["text"] for item in done["left_out"]] == ["Emily Johnson"]
    assert "Left out, since they only share the name: Emily Johnson." in done["warnings"]
    assert DENTIST in contents(memory) and DENTIST in standing(memory)
    assert "frozen" not in str(contents(memory) + standing(memory))
    forget(memory, "Johnson", permanent=permanent, with_namesakes=True)
    assert "Johnson" not in str(contents(memory) + standing(memory))


@pytest.mark.parametrize("other", ["Emily Johnson manages the Johnson account.", "Johnson's dog bit me."])
def test_a_person_who_is_what_the_name_means_or_is_tied_to_it_is_no_namesake(memory, other):
    memory.say(DENTIST, other)
    assert forget(memory, "Johnson")["left_out"] == []
    assert "Johnson" not in held(memory)


@pytest.mark.parametrize("permanent", [True, False])
@pytest.mark.parametrize("kind", ["entity", "fact", "turn"])
def test_an_item_that_is_left_out_stays_whole(memory, kind, permanent):
    memory.say(DENTIST, "Robert Johnson is my landlord.")
    shown = preview(memory, "Johnson", permanent=permanent)
    assert shown["warnings"] == ["Several entities match: Emily Johnson, Robert Johnson."]
    (item,) = [item for item in shown["sample"] if item["kind"] == kind and "Emily" in item["text"]]
    done = forget(memory, "Johnson", permanent=permanent, leave_out=[item["id"]])
    assert done["left_out"] == [item] and "Emily" not in str(done["sample"])
    assert contents(memory) == standing(memory) == [DENTIST]
    assert memory.entity("Emily Johnson")["summary"]
    memory.assert_graph_matches_a_rebuild()


def test_a_fact_that_is_left_out_keeps_its_words_while_the_rest_of_the_turn_goes(memory):
    memory.say("Ivo Marek is my landlord. Ivo Marek owes me money.")
    forget(memory, "Ivo Marek", leave_out=[memory.fact("landlord")["id"]])
    assert standing(memory) == ["Ivo Marek is my landlord."]
    assert contents(memory)[0].startswith("Ivo Marek is my landlord.█") and "money" not in held(memory)


@pytest.mark.parametrize("permanent", [True, False])
def test_a_fact_that_is_left_out_keeps_the_turn_that_it_borrows_from(memory, permanent):
    memory.say("Runa Holm is my cousin.", "She keeps bees.", conversation="c")
    memory.say("Runa Holm owes me money.")
    forget(memory, "Runa Holm", permanent=permanent, leave_out=[memory.fact("bees")["id"]])
    assert contents(memory) == ["Runa Holm is my cousin.", "She keeps bees."]
    assert len(standing(memory)) == 2


def test_a_note_can_be_left_out(memory):
    memory.say("I keep bees.")
    memory.call("PUT", "/notes/context", {"text": "Bees matter."})
    (note,) = [item for item in preview(memory, "bees")["sample"] if item["kind"] == "note"]
    forget(memory, "bees", leave_out=[note["id"]])
    assert "Bees matter." in held(memory) and standing(memory) == []


def test_a_filter_leaves_items_out_too(memory):
    memory.say("I live in Lund.", "I live in Visby.", "I live in Ghent.")
    request = {"filter": "superseded_facts", "permanent": True, "confirm": True}
    memory.call("POST", "/forget", request | {"leave_out": [memory.fact("Lund")["id"]]})
    assert list(memory.statuses()) == ["I live in Lund.", "I live in Ghent."]


def test_a_mistyped_id_to_leave_out_erases_nothing(memory):
    memory.say("I keep bees.")
    request = {"about": "bees", "permanent": True, "confirm": True, "leave_out": ["t11"]}
    assert memory.request("POST", "/forget", request).status_code == 422
    assert standing(memory) == ["I keep bees."]


@pytest.mark.parametrize("way", ["entity", "about"])
def test_the_parts_of_an_erased_name_go_with_it(memory, way):
    memory.say("Anna Quuxley is my neighbour.", "Quuxley's dog barks all night. I play the oboe.")
    memory.say("Did you ask Quuxley, or Anna’s husband?", role="assistant")
    if way == "entity":
        memory.call("DELETE", f"/entities/{memory.entity('Anna Quuxley')['id']}", permanent=True)
    else:
        assert {"t2", "t3"} <= {item["id"] for item in forget(memory, "Anna Quuxley")["sample"]}
    memory.drain()
    assert "Quuxley" not in held(memory) and "Anna" not in held(memory)
    assert standing(memory) == ["I play the oboe."]


def test_a_part_of_a_name_that_another_entity_goes_by_stays(memory):
    staying = ["Anna Berg is my cousin.", "I live in Paris."]
    memory.say("Anna Paris is my neighbour.", *staying)
    memory.say("How is Anna?", role="assistant")
    memory.call("DELETE", f"/entities/{memory.entity('Anna Paris')['id']}", permanent=True)
    assert contents(memory)[-3:] == [*staying, "How is Anna?"]
    assert standing(memory) == staying
