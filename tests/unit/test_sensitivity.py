import pytest

from tests.support.reading import claims
from turnkeep_services.language.sensitivity import has_sensitive_words


@pytest.mark.parametrize(
    "text",
    [
        "I take 50mg every morning.",
        "I'm on lisinopril.",
        "I was diagnosed in May.",
        "They pay me €4,000.",
        "My mum drinks.",
        "I'm gay.",
        "I converted to Islam.",
        "I have a court date on Friday.",
        "Between us, I am leaving.",
    ],
)
def test_words_alone_can_make_a_text_sensitive(text):
    assert has_sensitive_words(text)


@pytest.mark.parametrize(
    "text", ["I keep bees.", "I moved to Visby in April.", "I booked a tennis court.", "I use Vim."]
)
def test_everyday_words_are_not_sensitive(text):
    assert not has_sensitive_words(text)


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["My knee has been swollen for a year."], True),
        (["I was arrested in 2019."], True),
        (["Keep this private.", "I work at Initech."], True),
        (["I work at Initech."], False),
    ],
)
def test_the_extractor_marks_what_may_be_sensitive(parser, turns, expected):
    assert {claim.sensitive for claim in claims(parser, *turns)} == {expected}
