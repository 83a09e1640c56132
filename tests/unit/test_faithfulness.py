"""A fact never says what was not said: held over the corpus's messages that the model was not trained on."""

import pytest

from tests.support.reading import chat, extract
from training.corpus import read_messages
from turnkeep_services.extraction.rules.claims.sentences import find_loss_in_span
from turnkeep_services.language import faithfulness


@pytest.fixture(scope="module")
def extracted(parser):
    turns = [chat(message.text)[0] for message in read_messages("test")]
    return [(turn, claim) for turn, found in zip(turns, extract(parser, turns), strict=True) for claim in found.claims]


def test_the_corpus_gives_enough_claims_to_tell(extracted):
    assert len(extracted) > 300


def test_a_claim_keeps_the_negation_hedge_and_numbers_of_its_span(extracted):
    losses = [
        (claim.text, turn.content[claim.start : claim.end], loss)
        for turn, claim in extracted
        if (loss := find_loss_in_span(claim, [other for its, other in extracted if its is turn], turn.content))
    ]
    assert losses == []


def test_a_claim_adds_no_word_but_a_subject_from_its_turn(extracted):
    def names_of(claim):
        """What a pronoun can have been replaced with."""
        return [part for reference in claim.references() for part in (reference.name, reference.role)]

    inventions = [
        (claim.text, turn.content, invention)
        for turn, claim in extracted
        if (invention := faithfulness.find_invention(claim.text, [turn.content[: claim.end], *names_of(claim)]))
    ]
    assert inventions == []


@pytest.mark.parametrize(
    ("text", "source", "fault"),
    [
        ("I eat fish.", "I don't eat fish", "it drops a negation"),
        ("Ivo keeps bees.", "I think Ivo keeps bees", "it drops a hedge"),
        ("I take 2 mg.", "I take 2.5 mg", "it drops a number"),
        ("I have 3 goats.", "I have three goats", None),
    ],
)
def test_a_loss_is_named(text, source, fault):
    assert faithfulness.find_loss(text, source) == fault


@pytest.mark.parametrize(
    ("text", "source", "fault"),
    [
        ("I don't eat fish.", "I eat fish", "it adds a negation"),
        ("I keep bees and goats.", "I keep bees", "it adds a word"),
        ("Ivo keeps a bee.", "Ivo has been keeping bees", None),
    ],
)
def test_an_invention_is_named(text, source, fault):
    assert faithfulness.find_invention(text, [source]) == fault
