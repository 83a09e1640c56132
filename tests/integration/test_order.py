"""Seeded property tests: what is remembered depends on what was said, not on how it arrived."""

import random
from datetime import timedelta

import pytest

from tests.support.memory import START

CONVERSATIONS = [
    ["I live in Lund."],
    ["I live in Lund.", "I have two goats.", "Make that three."],
    ["I moved to Visby last month."],
    ["I moved back to Lund."],
    ["I sold the goats."],
    ["Ilka lives in Graz."],
    ["Ilka Soby lives in Linz.", "She works at Tollan Labs."],
    ["Ilka Dane plays chess."],
    ["My sister Ilka works at Ostby Marine."],
    ["My sister doesn't play chess."],
    ["Tollan is based in Hull."],
    ["Tollan Labs Ltd. has moved to Leeds."],
    ["I was born in Lund."],
    ["I was born in Visby."],
    ["Runa Holm is my dentist."],
    ["I switched dentists, I see Dr Ekdal now."],
    ["Runa Holm lives in Oulu."],
    ["Our shop's website runs on WordPress."],
    ["The shop's site has been on Shopify since we dropped WordPress."],
    ["My newsletter is at 300 subscribers."],
    ["450 subscribers read my newsletter these days."],
]


def story(dice):
    chosen = dice.sample(CONVERSATIONS, 15)
    return [
        [
            {
                "id": f"{c}-{t}",
                "conversation": f"c{c}",
                "content": text,
                "at": (START + timedelta(20 * c, t)).isoformat(),
            }
            for t, text in enumerate(conversation)
        ]
        for c, conversation in enumerate(chosen)
    ]


def remembered(memory):
    """Everything but ids and the system's own clock."""
    facts = memory.facts()
    text = {fact["id"]: fact["text"] for fact in facts}
    fields = ("text", "subject", "validity", "occurred_at", "ended_at", "confidence", "sources")
    entities = [[e[field] for field in ("name", "type", "aliases", "summary")] for e in memory.items("/entities")]
    pointers = ("superseded_by", "maybe_superseded_by")
    described = [[*(fact[field] for field in fields), *(text.get(fact[p]) for p in pointers)] for fact in facts]
    return sorted(str(item).replace(memory.name, "me") for item in described + entities)


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_arrival_with_any_duplicates_ends_in_the_same_facts(make_memory, seed):
    dice = random.Random(seed)
    conversations = story(dice)
    calm, shuffled = make_memory(), make_memory()
    calm.call("POST", "/turns", {"turns": [turn for conversation in conversations for turn in conversation]})
    calm.drain()
    arrivals = conversations + dice.choices(conversations, k=4)
    for conversation in dice.sample(arrivals, len(arrivals)):
        shuffled.call("POST", "/turns", {"turns": conversation})
        if dice.random() < 0.7:
            shuffled.drain()
    shuffled.assert_graph_matches_a_rebuild()
    assert remembered(shuffled) == remembered(calm)


@pytest.mark.parametrize("seed", range(4))
def test_a_merge_and_an_unmerge_change_nothing(memory, seed):
    dice = random.Random(seed)
    memory.call("POST", "/turns", {"turns": [turn for conversation in story(dice) for turn in conversation]})
    memory.drain()

    def ids():
        return {(f["id"], f["text"], f["subject_id"]) for f in memory.facts()}, {
            e["id"] for e in memory.items("/entities")
        }

    before = remembered(memory), ids()
    for _ in range(4):
        kept, other = dice.sample(
            sorted(memory.items("/entities"), key=lambda e: (e["type"] != "person", e["name"]))[:5], 2
        )
        assert memory.call("POST", f"/entities/{other['id']}/merge", {"into": kept["id"]})["id"] == kept["id"]
        memory.drain()
        assert other["id"] not in ids()[1]
        memory.call("POST", f"/entities/{other['id']}/unmerge")
        memory.drain()
        assert (remembered(memory), ids()) == before
    memory.assert_graph_matches_a_rebuild()


def test_a_merge_keeps_the_id_that_was_asked_for_when_it_draws_in_an_older_entity(memory):
    memory.say("Ilka lives in Graz.", conversation="a")
    memory.call("POST", "/turns", {"turns": [{"content": "Ilka Soby and Ilka Dane play chess.", "conversation": "b"}]})
    memory.drain()
    kept, other = memory.entity("Ilka Soby"), memory.entity("Ilka Dane")
    assert memory.call("POST", f"/entities/{other['id']}/merge", {"into": kept["id"]})["id"] == kept["id"]
