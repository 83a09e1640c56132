"""A conversation that is sent whole each time, edited, or through a sliding window."""

import pytest

CHAT = [
    "I keep bees.",
    "Nice.",
    "I live in Lisbon.",
    "Lovely.",
    "yes",
    "Good.",
    "I play the oboe.",
    "Wow.",
    "yes",
    "Fine.",
]


def send(memory, texts, first=0, **fields):
    roles = ("user", "assistant")
    turns = [
        {"role": roles[at % 2], "content": text, "conversation": "c", **fields} for at, text in enumerate(texts, first)
    ]
    return memory.call("POST", "/turns", {"turns": turns, "transcript": True})


def stored(memory):
    return [turn["content"] for turn in memory.items("/turns")]


@pytest.mark.parametrize("size", [2, 3, 4])
def test_a_sliding_window_stores_its_overlap_once(memory, size):
    for end in range(1, len(CHAT) + 1):
        first = max(0, end - size)
        assert send(memory, CHAT[first:end], first)["accepted"] == 1
    assert stored(memory) == CHAT and send(memory, CHAT)["accepted"] == 0


def test_an_edit_trashes_the_old_branch_and_going_back_restores_it(memory):
    send(memory, CHAT[:4])
    memory.drain()
    edited = [*CHAT[:2], "I live in Porto.", "Also lovely."]
    for texts, city in ((edited, "Porto"), (CHAT[:4], "Lisbon")):
        send(memory, texts)
        memory.drain()
        assert stored(memory) == texts
        assert {fact["text"] for fact in memory.items("/facts")} == {"I keep bees.", f"I live in {city}."}


@pytest.mark.parametrize(
    ("second", "left"),
    [
        (["I keep wasps."], ["I keep wasps."]),
        (["I keep wasps.", *CHAT[1:6]], ["I keep wasps.", *CHAT[1:6]]),
        ([*CHAT[:2], "I live in Faro.", *CHAT[3:6]], [*CHAT[:2], "I live in Faro.", *CHAT[3:6]]),
        (CHAT[:3], CHAT[:6]),
        ([*CHAT[:2], *CHAT[4:8]], CHAT[:8]),
        (["Something else entirely, then."], [*CHAT[:6], "Something else entirely, then."]),
    ],
    ids=["first edited", "first edited, rest kept", "middle edited", "late retry", "middle left out", "nothing shared"],
)
def test_only_what_was_replaced_is_trashed(memory, second, left):
    send(memory, CHAT[:6])
    send(memory, second)
    assert sorted(stored(memory)) == sorted(left)


def test_an_erased_turn_does_not_come_back_with_a_window(memory):
    names = send(memory, CHAT[:4])["ids"]
    memory.call("DELETE", f"/turns/{names[2]}", permanent=True)
    send(memory, CHAT[2:6])
    assert stored(memory) == [*CHAT[:2], *CHAT[3:6]]


def test_chats_in_the_default_conversation_are_not_edits_of_each_other(memory):
    send(memory, ["Hi", "Hello", "I keep bees."], conversation="default")
    send(memory, ["Hi", "Hello", "I play the oboe."], conversation="default")
    assert stored(memory) == ["Hi", "Hello", "I keep bees.", "I play the oboe."]
