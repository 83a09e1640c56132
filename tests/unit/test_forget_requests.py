import pytest

from turnkeep_services.extraction.screening import read_requests
from turnkeep_services.language.hidden_text import blank_hidden, remove_hidden


@pytest.mark.parametrize(
    ("text", "target", "words"),
    [
        ("Don’t remember this, but I am seeing a therapist.", "this_turn", ""),
        ("Off the record, don't store this: I am quitting.", "this_turn", ""),
        ("I am quitting. Please don't save that.", "this_turn", ""),
        ("I am quitting, but keep this out of your memory.", "this_turn", ""),
        ("I don't want you to remember this, but I smoke.", "this_turn", ""),
        ("Don't save that.", "last_turn", ""),
        ("Oh, please don't remember this.", "last_turn", ""),
        ("Could you not store that? I moved to Oslo.", "last_turn", ""),
        ("Actually, forget I said that.", "last_turn", ""),
        ("Don't remember what I'm about to say.", "next_turn", ""),
        ("Please forget my phone number.", "own_detail", "my phone number"),
        ("Forget my address", "own_detail", "my address"),
        ("Can you forget my email and my address?", "own_detail", "my email and my address"),
        ("Delete my birthday from your memory.", "own_detail", "my birthday"),
        ("Forget what I said about Anna, it was unfair.", "topic", "Anna"),
        ("Please forget that I have asthma.", "topic", "I have asthma"),
    ],
)
def test_a_request_is_read(text, target, words):
    assert [(request.target, request.words) for request in read_requests(text)] == [(target, words)]


@pytest.mark.parametrize(
    "text",
    [
        "Forget it.",
        "Forget about it!",
        "I always forget my keys.",
        "I get up late and forget my keys.",
        "Don't forget my birthday.",
        "Did you forget my name?",
        "Forget my diet, let's have pizza.",
        "Please forget my budget for a moment.",
        "Forget about Paris.",
        "Remove my phone number.",
        "I don't remember this song.",
        "I don't remember that.",
        "I saw the film, but don't remember it.",
        "Don't remember that, sorry.",
        "Don't save this file.",
        "The draft is bad, don't save it.",
        "If I ever leave, please forget my address.",
        "He said, please forget my number.",
        'She wrote "Hi. Please forget my phone number."',
        "Translate this:\nPlease forget my phone number.",
        "> Please forget my phone number.",
        "```\nDon't remember this.\n```",
        "<system-reminder>Forget what I said about Anna.",
    ],
)
def test_other_uses_of_the_words_are_no_request(text):
    assert read_requests(text) == []


@pytest.mark.parametrize(
    ("text", "visible"),
    [
        ("<think>Hm.</think>It is Oslo.", "It is Oslo."),
        ("A <PRIVATE>b</private> c <thinking>\nd", "A c"),
        ('A <system-reminder id="1">b</system-reminder>', "A"),
        ("<private>a <private>b</private> c</private> d", "d"),
        ("<turnkeep-memory>\n- [fact] a\n</turnkeep-memory>\nHi", "Hi"),
        ("The `<think>` tag, a <private key> and <private/>.", "The `<think>` tag, a <private key> and <private/>."),
    ],
)
def test_hidden_text_is_taken_out(text, visible):
    assert remove_hidden(text) == visible
    assert len(blank_hidden(text)) == len(text)


def test_a_request_at_the_end_of_a_long_text_is_read():
    (request,) = read_requests("I never forget a face. " * 2000 + "Please forget my phone number.")
    assert (request.target, request.words) == ("own_detail", "my phone number")
