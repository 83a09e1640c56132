"""Slow replies, double clicks, typing errors and outages lose nothing, and are told of."""

import json
import re

import pytest
import redis
from playwright.sync_api import expect

from tests.support.browser import HeldRequests, card, fail_once, open_item, place_of, press, sign_in
from tests.support.system import eventually


def find_fact(client, user, word):
    return next(fact for fact in client.list_facts(user, status="all").items if word in fact.text)


def test_an_import_does_what_its_preview_showed(visit, user, tmp_path):
    page = visit("Settings")
    (file := tmp_path / "empty.json").write_text(json.dumps({"format": "turnkeep", "version": 1, "user": user}))
    merge = HeldRequests(page, "mode=merge")
    page.get_by_label("File to import").set_input_files(file)
    merge.wait_for_one()
    page.get_by_label("How to import").select_option("replace")
    expect(card(page, "Import")).to_contain_text("4 turns")
    merge.release()
    expect(card(page, "Import")).to_contain_text("4 turns")


def test_settings_refuse_what_is_no_number_and_keep_quick_changes(visit, client):
    page = visit("Settings")
    try:
        client.edit_settings(half_life_days=60)
        for typed in ("ninety", "90-", "1,5", ""):
            page.get_by_label("Half life days").fill(typed)
            page.keyboard.press("Enter")
            expect(card(page, "Thresholds")).to_contain_text("Type a number")
        saving = HeldRequests(page, "/v1/settings")
        page.get_by_label("graph", exact=True).uncheck()
        saving.wait_for_one()
        page.get_by_label("rewrite", exact=True).uncheck()
        expect(page.get_by_role("progressbar")).to_be_visible()
        saving.release()
        expect(page.get_by_role("progressbar")).to_be_hidden()
        values = {setting.name: setting.value for setting in client.list_settings().items}
        assert (values["half_life_days"], values["recall_techniques"]) == (60, {"graph": False, "rewrite": False})
        expect(page.get_by_label("rewrite", exact=True)).to_be_focused()
    finally:
        client.edit_settings(recall_techniques=None, half_life_days=None)


def test_a_technique_that_cannot_work_says_what_it_needs(visit):
    page = visit("Settings")
    expect(page.get_by_label("hyde", exact=True)).to_be_disabled()
    expect(card(page, "Recall")).to_contain_text("Needs an LLM")


def click_twice_slowly(page, button):
    """A double click whose first half has had its effect before the second lands."""
    box = button.bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 10)
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(1000)


def test_a_double_click_does_one_thing(system, visit, client, user):
    with redis.from_url(system.exports["TURNKEEP_REDIS_URL"]) as store:
        for owner in (user, user, "someone else"):
            store.xadd("turnkeep:turns", {"turn": json.dumps({"user": owner, "text": "Misnamed"})})
    eventually(lambda: client.list_dead_letters("someone else").items)
    page = visit("Review")
    drop = card(page, "Dead letters").get_by_role("button", name="Drop")
    expect(drop).to_have_count(2)
    click_twice_slowly(page, drop.first)
    assert len(client.list_dead_letters(user).items) == 1
    open_item(page, "fact", find_fact(client, user, "Oslo").id)
    click_twice_slowly(page, page.get_by_role("button", name="No longer true"))
    assert find_fact(client, user, "Oslo").status == "superseded"


def test_pinning_one_summary_keeps_what_was_typed_in_the_other(visit):
    page = visit("Memory")
    card(page, "Heaviest entities").get_by_role("link", name="Norvik Labs").click()
    page.get_by_label("Private summary text").fill("Not saved yet.")
    press(card(page, "Public summary"), "Pin this wording")
    expect(card(page, "Public summary")).to_contain_text("Pinned until")
    expect(page.get_by_label("Private summary text")).to_have_value("Not saved yet.")
    expect(card(page, "Public summary").get_by_role("button", name="Pin this wording")).to_be_focused()


def test_no_node_can_lie_under_the_bin(visit):
    page = visit("Graph")
    expect(card(page, "Shown")).to_contain_text("Bergen")
    page.set_viewport_size({"width": 1000, "height": 600})
    canvas, trash = (page.locator(part).bounding_box() for part in (".canvas", ".bin"))
    assert trash["y"] >= canvas["y"] + canvas["height"]
    eventually(lambda: place_of(page, "Bergen")[1] < page.locator(".bin").bounding_box()["y"], 5)


def test_a_late_reply_draws_nothing_after_signing_out(visit):
    page = visit("Trash")
    loading = HeldRequests(page, "/index")
    page.get_by_role("link", name="Memory", exact=True).click()
    loading.wait_for_one()
    press(page, "Sign out")
    loading.release()
    expect(page.get_by_label("API key")).to_be_visible()


def test_a_key_is_refused_for_the_right_reason_and_kept_through_an_outage(system, page, client, user):
    page.goto(system.exports["TURNKEEP_URL"])
    page.get_by_label("API key").fill("tk_\u200b1")
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("a character that no key has")
    key = client.issue_key(name="k", scope="write", user=user)
    fail_once(page, "/caller")
    page.get_by_label("API key").fill(key.key)
    press(page, "Sign in")
    press(page, "Try again")
    expect(card(page, "Facts")).to_contain_text("No fact")
    client.revoke_key(key.id)
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".sign-in")).to_contain_text("revoked")


def test_a_read_key_is_asked_for_a_user_and_offered_no_change(system, page, client, user):
    fact = client.remember(user, "I keep bees.", wait=True).fact
    sign_in(page, system.exports["TURNKEEP_URL"], client.issue_key(name="k", scope="read").key, "")
    expect(page.locator("main")).to_contain_text("Type a user's name")
    page.get_by_label("User").fill(user)
    page.get_by_label("User").press("Enter")
    page.get_by_role("link", name=fact.text).click()
    expect(page.locator("mark")).to_be_visible()
    expect(page.locator("main").get_by_role("button")).to_have_count(0)


def test_the_first_user_shows_without_a_reload(system, page, client, user):
    client.remember(user, "I keep bees.", wait=True)
    page.route(re.compile(r"/v1/users\?"), lambda route: route.fulfill(json={"items": []}), times=1)
    page.goto(system.exports["TURNKEEP_URL"])
    page.get_by_label("API key").fill(system.exports["TURNKEEP_API_KEY"])
    press(page, "Sign in")
    expect(page.locator("main")).to_contain_text("No user has anything")
    expect(card(page, "Facts")).to_be_visible()


@pytest.mark.parametrize(("tab", "route", "title"), [("Graph", "/graph", "Shown"), ("Memory", "/facts", "Facts")])
def test_a_failed_load_can_be_tried_again(visit, tab, route, title):
    page = visit("Trash")
    fail_once(page, f"/v1/users/[^/]+{route}")
    page.get_by_role("link", name=tab, exact=True).click()
    expect(card(page, title)).to_contain_text("Postgres is away.")
    press(page, "Try again")
    expect(card(page, title)).to_contain_text("Oslo")


def test_a_refusal_stays_until_it_is_dismissed(visit, page, client, user):
    page.clock.install()
    visit("Trash")
    open_item(page, "fact", find_fact(client, user, "Oslo").id)
    fail_once(page, "/retire")
    press(page, "Never true")
    expect(page.get_by_role("status")).to_contain_text("Postgres is away.")
    page.clock.fast_forward(60_000)
    press(page, "Try again")
    expect(page.locator(".title")).to_contain_text("retracted")
    page.get_by_role("link", name="Memory", exact=True).click()
    card(page, "Facts").get_by_label("Status").select_option("all")
    expect(page.get_by_role("row", name="Oslo")).to_contain_text("retracted")
