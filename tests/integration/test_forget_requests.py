import pytest

from tests.support.rereading import reprocess

PHONE = "My phone number is 07700 900123."


def trashed_facts(memory):
    return [text for text, status in memory.statuses().items() if status == "trashed"]


def trashed_turns(memory):
    return [turn["id"] for turn in memory.items("/turns", trashed=True)]


def test_words_off_the_record_give_no_fact_and_go_to_the_trash_with_their_echo(memory):
    memory.say("I live in Lund.", "Don't remember this, but I have asthma.", conversation="c")
    memory.say("Sorry to hear about the asthma.", "Anything else?", role="assistant", conversation="c")
    assert memory.statuses() == {"I live in Lund.": "current"}
    assert "asthma" not in str(memory.recall("asthma", conversation="c")["items"])
    assert trashed_turns(memory) == ["t2", "t3"]
    memory.call("POST", "/turns/t2/restore")
    reprocess(memory)
    assert trashed_turns(memory) == ["t3"]


@pytest.mark.parametrize("in_one_batch", [False, True])
def test_a_request_just_after_takes_back_the_speakers_last_turn(memory, in_one_batch):
    chat = [("user", "I live in Lund."), ("user", "I have asthma."), ("assistant", "Asthma is common.")]
    for role, text in [*chat, ("user", "Don't save that. I play the oboe.")]:
        memory.publish(text, role=role, conversation="c")
        if not in_one_batch:
            memory.drain()
    memory.drain()
    assert [fact["text"] for fact in memory.items("/facts")] == ["I live in Lund.", "I play the oboe."]
    assert trashed_turns(memory) == ["t2", "t3"]
    memory.assert_graph_matches_a_rebuild()


def test_a_request_can_announce_the_next_turn(memory):
    memory.say("Don't remember what I'm about to say.", "I have asthma.", "I live in Lund.", conversation="c")
    assert (list(memory.statuses()), trashed_turns(memory)) == (["I live in Lund."], ["t1", "t2"])


def test_an_answer_that_leaves_out_its_i_is_no_request(memory):
    memory.say("I live in Lund.", conversation="c")
    memory.say("Do you remember the flood there?", role="assistant", conversation="c")
    memory.say("Don't remember that.", conversation="c")
    assert trashed_turns(memory) == []


def test_a_detail_goes_to_the_trash_once_with_its_earlier_values(memory):
    old = "My phone number is 07700 900456."
    memory.say(old, PHONE, "My sister's phone number is 07700 900789.", "My phone is a Pixel.")
    before = set(memory.statuses())
    memory.say("Please forget my phone number.")
    assert (set(memory.statuses()), trashed_facts(memory)) == (before, [old, PHONE])
    (entry,) = memory.items("/audit", action="forget.requested")
    assert entry["turn"] == "t5" and memory.fact("900123")["id"] in entry["details"]["facts"]
    memory.call("POST", f"/facts/{memory.fact('900123')['id']}/restore")
    reprocess(memory)
    assert trashed_facts(memory) == [old]


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("Forget what I said about Anna.", "Anna"),
        ("Forget what I told you about my sister.", "Anna"),
        ("Please forget my address.", "Lund"),
        ("Can you forget my email address?", "@"),
        ("Please forget my peanut allergy.", "peanuts"),
        ("Please forget that I play the oboe.", "oboe"),
        ("Please forget my passport number.", "nothing"),
        ("Please forget about it.", "nothing"),
    ],
)
def test_only_what_clearly_matches_is_forgotten(memory, request_, expected):
    memory.publish("I live in Lund.", "My email address is ana@example.com.", "My sister Anna works at Tollan Labs.")
    memory.publish("I'm allergic to peanuts.", "I play the oboe.", PHONE, request_)
    memory.drain()
    assert trashed_facts(memory) == [text for text in memory.statuses() if expected in text]
    assert trashed_facts(memory) or expected == "nothing"
    assert "forget" not in str(memory.statuses()).lower()


def test_a_request_reaches_only_its_speakers_earlier_words_in_its_view(memory):
    ask = "Please forget my phone number."
    memory.say(PHONE, speaker="Ana", channel="work")
    memory.say(ask, speaker="Bob", channel="work")
    memory.say(ask, speaker="Ana", channel="home")
    memory.say(ask, speaker="Ana", channel="work", role="assistant")
    memory.say(ask, speaker="Ana", channel="work", at="2020-01-01T00:00:00Z")
    memory.upload("letter.txt", ask.encode(), speaker="Ana", channel="work")
    memory.drain()
    assert trashed_facts(memory) == []
    memory.say(ask, speaker="Ana", channel="work")
    assert trashed_facts(memory) == [PHONE]
