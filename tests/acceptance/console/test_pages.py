import json
import re

import pytest
import redis
from playwright.sync_api import expect

from tests.support.browser import card, place_of
from tests.support.system import eventually

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'


def test_a_wrong_key_sees_nothing(system, browser):
    page = browser.new_page()
    page.goto(system.exports["TURNKEEP_URL"])
    page.get_by_label("API key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not known")
    expect(page.get_by_role("link", name="Graph")).to_have_count(0)
    page.close()


@pytest.mark.both_widths
def test_search_and_filters_lead_to_a_fact_and_its_words(visit, client, user):
    client.report_outcome(user, outcome="success", task="Book a ferry", tools=["search", "pay"])
    page = visit("Memory", {"content": "I think I might like Rust.", "channel": "work"})
    client.run_job("patterns", user=user)
    page.reload()
    expect(card(page, "Strategies")).to_contain_text("search → pay")
    expect(card(page, "Channels").get_by_role("row", name="work")).to_have_text("work11")
    expect(page.locator("header")).to_contain_text("Backlog")
    expect(page.get_by_role("link", name="Flower")).to_have_attribute("href", re.compile(r"http://127.0.0.1:\d+$"))
    page.get_by_label("Question").fill("Where do I live?")
    page.keyboard.press("Enter")
    expect(page.locator(".hit").first).to_contain_text(re.compile("I moved to Oslo.*similar meaning"))

    facts = card(page, "Facts")
    facts.get_by_label("Channel").select_option("work")
    expect(facts.locator("tbody tr")).to_have_text([re.compile("Rust")])
    facts.get_by_label("Confidence").select_option("0.85")
    expect(facts).to_contain_text("No fact fits")
    facts.get_by_label("Channel").select_option("")
    facts.get_by_label("Status").select_option("superseded")
    facts.get_by_role("link", name="I live in Lisbon.").click()
    expect(page.locator("mark")).to_have_text("I live in Lisbon")
    page.get_by_role("button", name="It still holds").click()
    expect(page.locator(".title")).to_contain_text("current")


@pytest.mark.both_widths
def test_an_entity_has_a_slider_and_summaries_that_pin(visit, client, user):
    page = visit("Memory")
    card(page, "Heaviest entities").get_by_role("link", name=user).click()
    holding = page.locator(".timeline [data-state=holds] a")
    expect(holding).to_have_text(["I moved to Oslo.", "Anna, my sister."])
    page.get_by_label("As of").fill("0")
    expect(holding).to_have_text(["I live in Lisbon."])
    expect(card(page, "Timeline")).to_contain_text("As of 11 Feb 2023")

    page.get_by_role("link", name="Memory", exact=True).click()
    card(page, "Heaviest entities").get_by_role("link", name="Norvik Labs").click()
    expect(page.get_by_label("Private summary text")).to_have_value(re.compile("Anna"))
    expect(page.get_by_label("Public summary text")).to_have_value("Norvik Labs is a company in Bergen.")
    page.get_by_label("Public summary text").fill("Makes sensors.")
    card(page, "Public summary").get_by_role("button", name="Pin this wording").click()
    expect(card(page, "Public summary")).to_contain_text("Pinned until")
    assert [entity.public_summary for entity in client.list_public_summaries(user).items] == ["Makes sensors."]
    page.get_by_role("button", name="Unpin").click()
    expect(page.get_by_label("Public summary text")).to_have_value("Norvik Labs is a company in Bergen.")


@pytest.mark.both_widths
def test_the_graph_filters_pivots_and_keeps_a_default_view(visit, user):
    page = visit("Graph")
    shown, crumbs = card(page, "Shown").get_by_role("button"), page.get_by_role("navigation", name="Breadcrumbs")
    expect(card(page, "Types").get_by_role("listitem")).to_have_text(["place3", "person2", "organization1"])
    page.mouse.click(*place_of(page, "Norvik Labs"))
    expect(shown).to_have_text(["Norvik Labs", "Anna", "Bergen"])
    page.mouse.click(*place_of(page, "Anna"))
    expect(crumbs).to_have_text(re.compile("Everything.Norvik Labs.Anna"))
    page.get_by_role("button", name="Back").click()
    expect(shown).to_have_text(["Norvik Labs", "Anna", "Bergen"])
    page.get_by_role("button", name="Everything").click()
    expect(shown).to_have_count(6)

    page.get_by_role("checkbox", name="place").uncheck()
    expect(shown).to_have_count(3)
    page.get_by_role("button", name="Save as default view").click()
    page.reload()
    expect(shown).to_have_count(3)
    page.get_by_label("Find an entity").fill("bergn")
    page.keyboard.press("Enter")
    expect(page.get_by_role("checkbox", name="place")).to_be_checked()
    expect(shown.first).to_have_text("Bergen")


@pytest.mark.both_widths
def test_a_node_is_dragged_to_the_trash_and_restored(visit, client, user):
    page = visit("Graph")
    firm = card(page, "Shown").get_by_role("button", name="Norvik Labs")
    expect(firm).to_be_visible()
    page.mouse.move(*place_of(page, "Norvik Labs"))
    page.mouse.down()
    box = page.locator(".bin").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=12)
    page.mouse.up()
    expect(firm).to_have_count(0)
    assert [item.text for item in client.list_trash(user).items] == ["Norvik Labs"]
    page.get_by_label("Show trashed").check()
    firm.click()
    page.get_by_role("button", name="Restore", exact=True).click()
    expect(card(page, "Selected").get_by_role("button", name="Move to trash")).to_be_visible()
    assert client.list_trash(user).items == []


@pytest.mark.both_widths
def test_each_review_is_settled_in_one_click(system, visit, client, user):
    with redis.from_url(system.exports["TURNKEEP_REDIS_URL"]) as store:
        store.xadd("turnkeep:turns", {"turn": json.dumps({"user": user, "text": "Misnamed"})})
    page = visit("Review", "I was born in 1990.", "I was born in 1991.", "I met Jon Dahl.", "I met John Dahl.")
    page.get_by_role("button", name="Keep the newer").click()
    expect(card(page, "Disputed facts")).to_contain_text("No facts")
    assert [fact.text for fact in client.list_facts(user).items if "born" in fact.text] == ["I was born in 1991."]
    page.get_by_role("button", name="Merge", exact=True).click()
    page.get_by_role("button", name="Un-merge").click()
    expect(card(page, "Merged")).to_contain_text("No entities")
    assert len([entity for entity in client.list_entities(user).items if "Dahl" in entity.name]) == 2
    letter = card(page, "Dead letters").get_by_role("listitem").filter(has_text="Misnamed")
    letter.get_by_role("button", name="Replay").click()
    expect(page.get_by_role("status")).to_contain_text("content: Field required")
    page.get_by_role("button", name="Dismiss").click()
    letter.get_by_role("button", name="Drop").click()
    expect(letter).to_have_count(0)


@pytest.mark.both_widths
def test_settings_apply_at_once_and_an_export_comes_back(visit, client, user, tmp_path):
    page = visit("Settings")
    try:
        page.get_by_label("graph", exact=True).uncheck()
        eventually(lambda: "graph" not in client.recall(user, "Anna", explain=True).reading.techniques)
        page.get_by_label("Audit level").select_option("verbose")
        eventually(
            lambda: client.publish(user, "Hi", wait=True) and client.list_audit(user, action="turn.consolidated").items
        )
        page.get_by_label("Archive below").fill("7")
        page.keyboard.press("Enter")
        expect(card(page, "Thresholds")).to_contain_text("archive_below: Input should be less")
    finally:
        client.edit_settings(recall_techniques=None, audit_level=None)

    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(file := tmp_path / "export.json")
    client.erase_user(user, confirm=user)
    expect(page.get_by_label("File to import")).to_be_visible()
    page.get_by_label("File to import").set_input_files(file)
    expect(card(page, "Import")).to_contain_text("5 facts")
    assert client.list_facts(user).items == []
    page.get_by_role("button", name="Import", exact=True).click()
    expect(card(page, "Import")).to_contain_text("Imported")
    assert len(client.list_facts(user, status="all").items) == 5


def test_markup_in_remembered_text_stays_text(system, visit, client, user):
    entity = {"name": MARKUP, "type": "organization"}
    client.remember(user, f"Zebra {MARKUP}", entities=[entity], channel=MARKUP, conversation=MARKUP, speaker=MARKUP)
    client.remember(user, f"{MARKUP} again", entities=[entity])
    with redis.from_url(system.exports["TURNKEEP_REDIS_URL"]) as store:
        store.xadd("turnkeep:turns", {"turn": MARKUP})
    page = visit("Memory")

    def stays_text(where):
        expect(where).to_contain_text(MARKUP)
        assert page.locator("main img, main script").count() == 0 and page.evaluate("window.ran") is None

    page.get_by_label("Question").fill("zebra")
    page.keyboard.press("Enter")
    stays_text(page.locator(".hits"))
    page.locator(".hit a").first.click()
    stays_text(page.locator("mark"))
    card(page, "Details").get_by_role("link").first.click()
    stays_text(card(page, "Timeline"))
    for tab, title in (
        ("Graph", "Shown"),
        ("Conversations", "Conversations, newest first"),
        ("Review", "Entries of no known user"),
        ("Settings", "Export"),
    ):
        page.get_by_role("link", name=tab, exact=True).click()
        stays_text(card(page, title))
