from datetime import datetime

import pytest

from tests.support.reading import TUESDAY, claims
from turnkeep_services.language import date_parsing


@pytest.mark.parametrize(
    ("text", "tense", "day", "precision"),
    [
        ("in 1990", "past", "1990-01-01", "year"),
        ("in the 80s", "past", "1980-01-01", "decade"),
        ("last spring", "past", "2023-03-01", "season"),
        ("in October", "past", "2023-10-01", "month"),
        ("in October", "future", "2024-10-01", "month"),
        ("last March", "past", "2023-03-01", "month"),
        ("on Friday", "past", "2024-03-08", "day"),
        ("on Friday", "future", "2024-03-15", "day"),
        ("last Tuesday", "past", "2024-03-05", "day"),
        ("Friday next week", "future", "2024-03-22", "day"),
        ("last weekend", "past", "2024-03-09", "day"),
        ("a couple of weeks ago", "past", "2024-02-27", "week"),
        ("in three days", "future", "2024-03-15", "day"),
        ("on 29 February", "future", "2028-02-29", "day"),
        ("May 4th, 2011", "past", "2011-05-04", "day"),
        ("on 25/12/2020", "past", "2020-12-25", "day"),
        ("on 03/04/2020", "past", "2020-01-01", "year"),
        ("tomorrow at 3pm", "future", "2024-03-13", "minute"),
    ],
)
def test_a_date_is_resolved_and_keeps_its_precision(text, tense, day, precision):
    found = date_parsing.find(text, TUESDAY, tense)
    assert (found.moment.date().isoformat(), found.precision) == (day, precision)


@pytest.mark.parametrize("text", ["every Friday", "on Fridays", "I may go", "by 2000 euros", "in three days"])
def test_what_names_no_date_gives_none(text):
    assert date_parsing.find(text, TUESDAY, "past") is None


def test_yesterday_is_the_speakers_yesterday():
    found = date_parsing.find("yesterday", datetime.fromisoformat("2024-01-01T00:10:00+13:00"), "past")
    assert found.moment.isoformat() == "2023-12-31T00:00:00+13:00"


def test_the_date_that_something_was_moved_to_lies_ahead(parser):
    (claim,) = claims(parser, "We moved the wedding from April to June 14th.")
    assert (claim.occurred_at.date().isoformat(), claim.tense) == ("2024-06-14", "future")
