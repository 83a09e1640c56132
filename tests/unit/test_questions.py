from datetime import UTC, datetime

import pytest

from turnkeep_services.recall import question, rewriting

NOW = datetime(2024, 6, 12, tzinfo=UTC)
KNOWN = question.Known(["Maud"], ["work"], ["place", "patient"], ["health", "work", "leisure"])


def read(text):
    return question.read_question(text, NOW, KNOWN)


@pytest.mark.parametrize(
    ("asked", "stated"),
    [
        ("Where do I live?", "I live"),
        ("How many cats do I have?", "I have cats"),
        ("Can you remind me, what's my dentist's name?", "my dentist's name"),
        ("Which languages have we tried?", "we have tried languages"),
        ("Who runs the bakery?", "runs the bakery"),
        ("ferry times", "ferry times"),
        ("???", "???"),
    ],
)
def test_a_question_becomes_a_statement(asked, stated):
    assert rewriting.as_statement(asked) == stated


def test_words_that_only_ask_are_no_keywords_unless_there_are_no_others():
    assert rewriting.keywords("How many kinds of tea in total?").split() == ["tea", "?"]
    assert rewriting.keywords("total") == "total"


@pytest.mark.parametrize(
    ("asked", "start", "end"),
    [
        ("What happened in 2021?", (2021, 1), (2022, 1)),
        ("Where did I work before 2020?", None, (2020, 1)),
        ("What did I buy after March 2023?", (2023, 4), None),
        ("What have I read since 2022?", (2022, 1), None),
        ("What did I cook last month?", (2024, 5), (2024, 6)),
        ("What do I cook?", None, None),
    ],
)
def test_a_period_is_read_with_its_open_end(asked, start, end):
    found = read(asked)
    assert [moment and (moment.year, moment.month) for moment in (found.start, found.end)] == [start, end]


def test_types_domains_speakers_and_channels_are_read():
    assert read("Which cities has Maud seen?").types == ("place",)
    assert read("List all my patients").types == ("patient",)
    assert read("What are my hobbies?").domains == ("leisure",)
    assert read("Does the heater work?").domains == ()
    found = read("What did Maud's team decide in the work channel?")
    assert (found.speakers, found.channel, found.topic.split()) == (
        ("Maud",),
        "work",
        ["What", "did", "team", "decide", "?"],
    )


@pytest.mark.parametrize(
    ("asked", "named", "expected"),
    [
        ("Who is Maud?", True, "entity"),
        ("When did I move?", False, "temporal"),
        ("What happened at the wedding?", False, "event"),
        ("Any tips for sourdough?", False, "general"),
    ],
)
def test_a_question_has_a_class(asked, named, expected):
    assert read(asked).classify(named) == expected
