import copy
import io
import json
import re
from pathlib import Path

import pytest
from PIL import Image

from tests.support.furnished import furnish
from turnkeep.transport import user_path

FIXTURES = Path(__file__).parents[1] / "fixtures"
NOTHING = {"added": {}, "updated": {}, "removed": {}}


def export(memory, **query):
    return memory.call("GET", "/export", **query)


def load(memory, envelope, **options):
    done = memory.call("POST", "/import", envelope, **options)
    memory.drain()
    return {name: done[name] for name in NOTHING}


def wipe(memory):
    memory.call("DELETE", "", confirm=memory.name)
    memory.drain()


def record(envelope, section, word):
    (found,) = [
        item for item in envelope[section] if word in (item.get("text") or item.get("content") or item.get("name", ""))
    ]
    return found


@pytest.fixture
def small(memory):
    memory.say("I live in Lisbon.", "I moved to Oslo.", "My sister Anna plays chess.")
    memory.say("I use Rust at work.", channel="work")
    return memory


def test_everything_survives_the_round_trip_and_a_second_run_changes_nothing(memory):
    furnish(memory)
    envelope, graph, recalled = export(memory), memory.graph(), memory.recall("Where do I live?")
    assert load(memory, envelope) == NOTHING and export(memory) == envelope
    wipe(memory)
    load(memory, envelope)
    assert export(memory) == envelope
    assert memory.graph() == graph and memory.call("GET", "/backlog")["pending"] == 0
    again = memory.recall("Where do I live?")
    assert (again["context"], again["degraded"]) == (recalled["context"], [])
    assert load(memory, envelope) == load(memory, envelope, mode="replace") == NOTHING
    assert export(memory) == envelope


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("envelope-*.json")), ids=lambda path: path.stem)
def test_every_released_envelope_opens_whole(make_memory, fixture):
    envelope = json.loads(fixture.read_text("utf-8"))
    memory = make_memory(envelope["user"])
    load(memory, envelope)
    memory.assert_holds(envelope)
    assert memory.recalled("Where do I live?")[0] == "I moved to Oslo."
    wipe(memory)


def test_a_copy_for_another_user_shares_no_row_with_the_first(small, make_memory):
    envelope, other = export(small), make_memory()
    load(other, envelope)
    assert other.statuses() == small.statuses() and other.fact("Oslo")["id"] != small.fact("Oslo")["id"]
    assert export(small) == envelope
    wipe(small)
    assert load(other, envelope) == NOTHING and other.recalled("Where do I live?")[0] == "I moved to Oslo."


def test_a_merge_settles_the_file_against_what_is_there(small, make_memory):
    other = make_memory()
    other.publish("I live in Rome.", id="own", at="2020-01-01T00:00:00Z")
    other.drain()
    load(other, export(small))
    assert other.statuses() == small.statuses() | {"I live in Rome.": "superseded"}
    assert [entity["name"] for entity in other.items("/entities") if entity["is_user"]] == [other.name]
    assert load(other, export(small)) == NOTHING
    other.assert_graph_matches_a_rebuild()


def test_edits_by_hand_come_back_and_only_once(small):
    envelope = export(small)
    record(envelope, "facts", "chess")["text"] = "My sister Anna plays go."
    record(envelope, "facts", "Oslo")["pinned"] = True
    record(envelope, "entities", "Anna")["name"] = "Anna Berg"
    record(envelope, "turns", "Rust")["content"] = "I use Zig at work."
    envelope["facts"].append({"text": "I am allergic to nuts."})
    envelope["turns"].append({"id": "new", "content": "I keep bees."})
    load(small, envelope)
    assert {text for text, status in small.statuses().items() if status == "current"} == {
        "I moved to Oslo.", "Anna, my sister.", "My sister Anna plays go.",
        "I use Zig at work.", "I am allergic to nuts.", "I keep bees.",
    }  # fmt: skip
    assert small.fact("chess")["validity"] == "retracted" and small.fact("Oslo")["pinned"] and small.entity("Anna Berg")
    edited = export(small)
    assert load(small, envelope) == NOTHING and export(small) == edited


def test_replace_makes_one_channel_match_and_leaves_the_others(small):
    envelope = export(small, channel="work")
    assert [fact["text"] for fact in envelope["facts"]] == ["I use Rust at work."] and "Oslo" not in str(envelope)
    small.say("I manage Priya.", channel="work")
    small.say("I keep bees.")
    before = small.statuses()
    assert load(small, envelope, mode="replace", dry_run=True)["removed"]["turns"] == 1 and small.statuses() == before
    load(small, envelope, mode="replace")
    assert set(before) - set(small.statuses()) == {"I manage Priya."}
    assert export(small, channel="work")["facts"] == envelope["facts"]
    small.assert_graph_matches_a_rebuild()


def test_a_record_deleted_by_hand_goes_in_a_replace_and_stays_in_a_merge(small):
    envelope = export(small)
    envelope["facts"].remove(record(envelope, "facts", "Oslo"))
    load(small, envelope)
    assert small.fact("Lisbon")["status"] == "superseded"
    load(small, envelope, mode="replace")
    assert small.fact("Lisbon")["status"] == "current" and "Oslo" not in small.entity(small.name)["summary"]


def test_a_merge_does_not_undo_an_erasure_and_a_replace_does(small):
    envelope = export(small)
    small.call("DELETE", "/turns/t2", permanent=True)
    small.call("DELETE", f"/facts/{small.fact('chess')['id']}", permanent=True)
    load(small, envelope)
    assert "Oslo" not in str(export(small)) and "chess" not in str(export(small))
    load(small, envelope, mode="replace")
    assert small.fact("Oslo")["status"] == small.fact("chess")["status"] == "current"


SPOILT = {
    "version": lambda e: e.update(version=99),
    "format": lambda e: e.pop("format"),
    "turns.1.at": lambda e: e["turns"][1].update(at="soon"),
    "turns.2.id": lambda e: e["turns"][2].update(id="t1"),
    "facts.0.status": lambda e: e["facts"][0].update(status="current"),
    "facts.1.txet": lambda e: e["facts"][1].update(txet="x"),
    "claims.0.claim": lambda e: e["claims"][0]["claim"].update(end=-1),
    "claims": lambda e: e["claims"][0]["claim"].update(relation="\x00"),
}


def test_a_bad_file_changes_nothing_and_names_the_place(small):
    envelope = export(small)
    for place, spoil in SPOILT.items():
        spoilt = copy.deepcopy(envelope)
        spoilt["turns"].append({"id": "new", "content": "I keep bees."})
        spoil(spoilt)
        reply = small.request("POST", "/import", spoilt, mode="replace")
        assert (reply.status_code, reply.json()["errors"][0]["field"]) == (422, place)
    cut = small.http.post(user_path(small.name, "/import"), content='{\n"format": turnkeep'.encode("utf-16"))
    assert "line 2, column 11" in cut.json()["detail"]
    assert export(small) == envelope


def test_a_merge_brings_back_no_words_that_were_erased_outside_a_turn(memory):
    memory.say("I keep bees.", metadata={"friend": "Zorblat", "app": "hive"})
    memory.call("PUT", "/notes/context", {"text": "I am divorcing Zorblat."})
    memory.call("POST", "/insights", {"text": "Zorblat is moody."})
    memory.call(
        "PUT", f"/entities/{memory.entity(memory.name)['id']}/summaries/private/pin", {"text": "Likes Zorblat."}
    )
    memory.upload("Zorblat.txt", b"I play chess.")
    Image.new("RGB", (2, 2)).save(picture := io.BytesIO(), "PNG")
    image = memory.upload("holiday.png", picture.getvalue())
    memory.drain()
    envelope = export(memory)
    memory.call("POST", "/forget", {"about": "Zorblat", "permanent": True, "confirm": True})
    memory.call("DELETE", f"/documents/{image['id']}", permanent=True)
    load(memory, envelope)
    assert not re.search("Zorblat|holiday", str(export(memory)))
    assert memory.items("/turns")[0]["metadata"]["app"] == "hive" and len(memory.items("/documents")) == 1


def test_a_merge_refuses_another_users_turn_that_only_shares_an_id(small, make_memory):
    other = make_memory()
    other.say("I am allergic to penicillin.")
    reply = other.request("POST", "/import", export(small))
    assert (reply.status_code, reply.json()["errors"][0]["field"]) == (409, "turns.0.id")
    assert other.statuses() == {"I am allergic to penicillin.": "current"}


def test_a_reading_goes_with_the_channels_that_hold_its_entity(small):
    small.say("Priya Nair is my manager.", channel="work")
    small.call("PUT", f"/entities/{small.entity('Priya Nair')['id']}/reading", {"text": "Fair."})
    assert load(small, export(small, channel="_global"), mode="replace") == NOTHING
    assert [note["text"] for note in export(small, channel="work")["notes"]] == ["Fair."]


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_versions_of_a_document_a_merge_keeps_the_newer(memory, make_memory, order):
    path = f"/documents/{memory.upload('home.txt', b'I live in Lisbon.')['id']}"
    memory.drain()
    first = export(memory)
    memory.call("PATCH", path, {"text": "I live in Oslo."})
    memory.drain()
    other = make_memory()
    for envelope in [first, export(memory)][::order]:
        load(other, envelope)
    assert (other.call("GET", path)["text"], other.statuses()) == ("I live in Oslo.", {"I live in Oslo.": "current"})
