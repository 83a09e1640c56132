import pytest

from tests.support.reading import TUESDAY
from turnkeep_services.language.relative_dates import resolve_dates


@pytest.mark.parametrize(
    ("said", "resolved"),
    [
        ("See you next Friday.", "See you next Friday (15 March 2024)."),
        ("I called on Friday. We fly tomorrow!", "I called on Friday (8 March 2024). We fly tomorrow (13 March 2024)!"),
        ("It moved from today to tomorrow", "It moved from today (12 March 2024) to tomorrow (13 March 2024)"),
        ("I was born in 1990, on 3 May 1990.", "I was born in 1990, on 3 May 1990."),
        (
            "He died on Sunday. She left on Monday.",
            "He died on Sunday (10 March 2024). She left on Monday (11 March 2024).",
        ),
        ("I swim every Friday.", "I swim every Friday."),
    ],
)
def test_each_relative_date_is_followed_by_the_day_that_it_meant(said, resolved):
    assert resolve_dates(said, TUESDAY) == resolved
