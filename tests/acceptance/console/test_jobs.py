"""What people come to the console to do, from start to end."""

import json
import re

import pytest
import redis
from playwright.sync_api import expect

from tests.support.browser import card, open_item, press
from tests.support.generated import ROOT
from tests.support.node import run_npm
from tests.support.system import eventually

pytestmark = pytest.mark.both_widths

DOUBTED = ("Our team uses Jira for tickets.", "We're tracking everything in Linear.")


def search(page, question):
    page.get_by_role("link", name="Memory", exact=True).click()
    page.get_by_label("Question").fill(question)
    page.keyboard.press("Enter")


def cast_doubt(system, client, user):
    """Make the later of two facts probably outdate the earlier, whatever the judge made of them."""
    client.publish(user, DOUBTED, wait=True)
    system.drain(user)
    envelope = client.export_memory(user)
    earlier, later = (next(c["id"] for c in envelope["claims"] if word in str(c)) for word in ("Jira", "Linear"))
    envelope["judgements"] = [
        {"later_id": later, "earlier_id": earlier, "similarity": 0.9, "verdict": "maybe_outdated"}
    ]
    client.erase_user(user, confirm=user)
    client.import_memory(user, envelope, wait=True)
    return next(fact for fact in client.list_facts(user).items if fact.maybe_superseded_by)


def test_a_wrong_fact_is_corrected_and_its_turn_erased(visit, client, user):
    page = visit("Memory")
    search(page, "Where does Anna work?")
    page.locator(".hit a").first.click()
    card(page, "Its facts").get_by_role("link", name="Norvik").first.click()
    page.get_by_label("What it should say").fill("Anna works at Tollan Labs.")
    press(page, "Correct")
    expect(page.locator("h1")).to_have_text("Anna works at Tollan Labs.")
    card(page, "History").get_by_role("link", name="Norvik").first.click()
    expect(page.locator(".title")).to_contain_text("corrected")
    page.get_by_role("link", name="Open the turn").click()
    expect(card(page, "What was said")).to_contain_text("My sister Anna works at Norvik Labs.")
    press(page, "Erase")
    card(page, "Facts").get_by_role("link", name="Anna works at Tollan Labs.").click()
    expect(page.locator("h1")).to_have_text("Anna works at Tollan Labs.")
    press(page, "Erase")
    expect(card(page, "Facts")).to_contain_text("Oslo")
    assert "Anna" not in str(client.export_memory(user)["turns"])


def test_a_trashed_entity_comes_back_with_its_facts(system, visit, client, user):
    page = visit("Memory")
    card(page, "Heaviest entities").get_by_role("link", name="Norvik Labs").click()
    press(page, "Move to trash")
    expect(page.locator(".title")).to_contain_text("trashed")
    system.drain(user)
    page.get_by_role("link", name="Graph", exact=True).click()
    page.get_by_label("Show trashed").check()
    expect(card(page, "Shown").get_by_role("listitem").filter(has_text=re.compile("trashed$"))).to_have_text(
        ["Norvik Labstrashed"]
    )
    press(card(page, "Shown"), "Bergen")
    expect(card(page, "Selected").get_by_role("listitem")).to_contain_text("trashed")
    expect(page.get_by_role("button", name="Restore its trashed facts")).to_be_visible()
    page.get_by_role("link", name="Trash", exact=True).click()
    press(card(page, "In the trash"), "Restore")
    expect(card(page, "In the trash")).to_contain_text("empty")
    assert sum("Norvik" in fact.text for fact in client.list_facts(user).items) == 2


def test_a_doubt_is_dismissed_on_its_page_or_confirmed_in_review(system, visit, client, user):
    doubted = cast_doubt(system, client, user)
    page = visit("Trash")
    open_item(page, "fact", doubted.id)
    press(card(page, "Probably outdated"), "No, both hold")
    expect(page.locator(".title")).to_contain_text("current")
    client.erase_user(user, confirm=user)
    doubted = cast_doubt(system, client, user)
    page.get_by_role("link", name="Review").click()
    expect(card(page, "Probably outdated")).to_contain_text(f"said by {user}")
    press(page, "Yes, it is outdated")
    expect(card(page, "Probably outdated")).to_contain_text("No fact")
    assert client.get_fact(user, doubted.id).status == "superseded"


def test_review_pages_its_lists_and_names_both_sides_of_a_merge(system, visit, client, user):
    with redis.from_url(system.exports["TURNKEEP_REDIS_URL"]) as store:
        for number in range(30):
            store.xadd("turnkeep:turns", {"turn": json.dumps({"user": user, "text": number})})
    eventually(lambda: len(client.list_dead_letters(user).items) == 30)
    page = visit("Review", "I met Jon Dahl.", "I met John Dahl.")
    press(card(page, "Dead letters"), "Show more")
    expect(card(page, "Dead letters").get_by_role("listitem")).to_have_count(30)
    press(page, "Merge")
    expect(card(page, "Merged")).to_contain_text(re.compile("Jon Dahl → John Dahl|John Dahl → Jon Dahl"))


def test_a_long_hit_shows_its_match_and_back_keeps_the_place(visit):
    page = visit(
        "Memory", {"role": "assistant", "content": "Here is a thought. " * 60 + "The ferry leaves from pier nine."}
    )
    search(page, "Which pier did you say the ferry leaves from?")
    page.locator(".hit").get_by_role("link", name=re.compile("^… The ferry leaves from pier nine")).click()
    expect(card(page, "What was said")).to_be_visible()
    page.go_back()
    expect(page.locator(".hits")).to_contain_text("pier nine")

    page.get_by_role("link", name="Graph", exact=True).click()
    press(card(page, "Shown"), "Anna")
    card(page, "Selected").get_by_role("link", name="Open").click()
    expect(card(page, "Timeline")).to_be_visible()
    page.go_back()
    expect(card(page, "Selected")).to_contain_text("Anna")


def test_the_graphs_search_and_an_entity_of_one_channel(visit):
    page = visit(
        "Graph",
        {"content": "I visited Bergen Zoo.", "channel": "trips"},
        "I love Bergen Zoo.",
        {"content": "I met Helen Marsh.", "channel": "health"},
    )
    box, shown = page.get_by_label("Find an entity"), card(page, "Shown")
    box.fill("Xerxes")
    box.press("Enter")
    expect(shown).to_contain_text("No entity has a name like")
    box.fill("")
    expect(shown).not_to_contain_text("No entity has a name like")
    box.fill("bergen")
    box.press("Enter")
    expect(shown.get_by_role("button").first).to_have_text("Bergen")
    press(shown, "Helen Marsh")
    card(page, "Selected").get_by_role("link", name="Open").click()
    expect(card(page, "Timeline")).to_contain_text("I met Helen Marsh.")


def test_the_slider_gives_the_day_where_it_was_said(visit, user):
    page = visit("Memory", {"content": "I keep bees.", "at": "2020-03-01T23:30:00-08:00"})
    card(page, "Heaviest entities").get_by_role("link", name=user).click()
    page.get_by_label("As of").fill("0")
    expect(card(page, "Timeline")).to_contain_text("As of 1 Mar 2020")


def test_conversations_and_a_trial_message(visit, client, user):
    page = visit("Conversations", {"content": "I'm allergic to peanuts.", "conversation": "dinner/1"})
    expect(page.get_by_role("listitem").first).to_contain_text(re.compile("dinner/1.*allergic to peanuts"))
    page.get_by_role("link", name="dinner/1").click()
    expect(card(page, "Turns")).to_contain_text("I'm allergic to peanuts.")
    page.get_by_role("link", name="Try it").click()
    page.get_by_label("Message", exact=True).fill(message := "I keep bees. Give me a satay sauce recipe.")
    press(page, "Try")
    expect(card(page, "What would be kept")).to_contain_text(re.compile("kept I keep bees.*not kept Give me.*request"))
    block = card(page, "The block that an agent would get").locator("pre")
    expect(block).to_have_text(client.get_context(user, message).context)
    assert "bees" not in str(client.list_turns(user))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_passes_axe_and_fits_its_width(visit, page, client, user, scheme):
    if not (axe := ROOT / "node_modules" / "axe-core" / "axe.min.js").exists():
        run_npm(ROOT, "install", "--no-audit")
    page.add_init_script(path=axe)
    page.emulate_media(color_scheme=scheme)
    visit(
        "Trash", "I was born in 1990.", "I was born in 1991.", "I met Jon Dahl.", "I met John Dahl.", "I own a kayak."
    )
    *_, fact, last = client.list_facts(user).items
    client.delete_fact(user, last.id)
    addresses = ["memory?question=Where do I live", "conversations", "conversation/default", "graph", "try", "review"]
    addresses += ["trash", "settings", f"fact/{fact.id}", f"turn/{fact.sources[0].turn}", f"entity/{fact.subject_id}"]
    for address in addresses:
        page.evaluate(
            "address => new Promise(done => { onhashchange = done; location.hash = address; })", f"#/{address}"
        )
        expect(page.locator("[aria-busy]")).to_have_count(0)
        if address.startswith("entity"):
            page.get_by_label("As of").fill("0")
        found = page.evaluate("axe.run()")["violations"]
        assert [(rule["id"], rule["nodes"][0]["html"]) for rule in found] == [], address
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address
