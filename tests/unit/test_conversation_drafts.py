from datetime import UTC, datetime

import pytest

from turnkeep_services.language import excerpts
from turnkeep_services.lookup.conversation_drafts import compose_draft


def turn(content, role="user", **fields):
    return {"role": role, "speaker": None, "blanked": False, "content": content, "withheld": [], **fields}


def answer(content):
    return turn(content, "assistant")


def fact(text, **fields):
    when = {"utc_offset": 0, "precision": None, "occurred_at": datetime(2024, 6, 2, tzinfo=UTC)}
    return {"turn": "elsewhere", "speaker": None, "text": text, **when, **fields}


def compose(*turns, facts=()):
    return compose_draft([row | {"name": f"t{number}"} for number, row in enumerate(turns, 1)], facts)


def test_greetings_and_farewells_are_passed_over():
    draft = compose(
        turn("Hi there!"),
        answer("Hello! How can I help?"),
        turn("Plan a week in Japan."),
        turn("Which train goes to Kyoto?"),
        answer("Sure! Take the Nozomi."),
        turn("Great, thanks a lot."),
        answer("Any time. Enjoy the trip."),
    )
    assert draft.text == (
        "Began with: “Plan a week in Japan.” Ended with: “Which train goes to Kyoto?” Answer: “Take the Nozomi.”"
    )
    assert draft.turns == ("t4", "t5", "t3")


def test_work_that_follows_a_go_ahead_is_where_it_stopped():
    draft = compose(turn("Fix the parser."), answer("May I edit it?"), turn("Yes, go ahead."), answer("It is fixed."))
    assert draft.text == "Began with: “Fix the parser.” Answer: “It is fixed.”"


def test_an_unanswered_request_gets_no_earlier_answer():
    assert "Nozomi" not in compose(turn("Which train?"), answer("The Nozomi."), turn("And the fare?")).text


def test_speakers_are_named_and_a_relative_date_is_spelt_out():
    draft = compose(turn("Any news?", speaker="Ana"), facts=[fact("I moved yesterday.", speaker="Bo", precision="day")])
    assert draft.text == "Began with Ana: “Any news?” Learned from Bo: “I moved yesterday (2 June 2024).”"


def test_a_fact_that_is_quoted_already_is_not_repeated():
    assert compose(turn("I keep bees."), facts=[fact("I keep bees.", turn="t1")]).text == "Began with: “I keep bees.”"


def test_with_nothing_to_quote_there_is_no_summary():
    assert compose(turn("I hum.", withheld=[[0, 5]]), answer("So you hum.")) is None


@pytest.mark.parametrize(
    "text", ["word " * 5000, "蜜蜂" * 5000, "?" * 50_000, "Dr. " * 20_000, "ok\n" * 20_000], ids=lambda text: text[:2]
)
def test_a_summary_is_short_whatever_was_said(text):
    facts = [fact(text), *(fact(f"I have owned boat {number} for a great many years.") for number in range(10))]
    draft = compose(turn(text), turn(text), answer(text), facts=facts)
    assert len(draft.text.split()) <= 70 and len(draft.text) <= 600


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hi! I hum. Is that odd?", "I hum. Is that odd?"),
        ("We have had this boiler for nine years. Can Dr. Oke fix it?", "Can Dr. Oke fix it?"),
        ("We have had this boiler for nine years.\nWrite to the landlord.", "Write to the landlord."),
        ("We have had this boiler for nine years, and it leaks.", "We have had this boiler for nine years…"),
    ],
)
def test_a_long_turn_is_quoted_from_its_request(text, expected):
    assert excerpts.quote_request(text, 8) == expected
