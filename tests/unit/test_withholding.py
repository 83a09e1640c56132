import pytest

from turnkeep_services.language.withholding import withhold


@pytest.mark.parametrize(
    ("content", "spans", "expected"),
    [
        ("I take lithium. I hum.", [(0, 14)], "[…]. I hum."),
        ("one two three four", [(14, 18), (4, 7)], "one […] three […]"),
        ("one two three four", [(4, 10), (8, 13), (5, 6)], "one […] four"),
        ("one two three", [(0, 4), (4, 7)], "[…] three"),
        ("one two", [(4, 99), (-5, 1)], "[…]ne […]"),
        ("one two", [(3, 3), (5, 2), (50, 60)], "one two"),
        ("I hum, I sing!", [(0, 5), (7, 13)], ""),
        ("我养蜜蜂。好", [(0, 4)], "[…]。好"),
        ("👍", [], "👍"),
    ],
)
def test_spans_are_withheld(content, spans, expected):
    assert withhold(content, spans) == expected
