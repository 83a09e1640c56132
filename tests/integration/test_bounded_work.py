"""One more turn takes about the same work, however much the user has. Work is counted in rows, not in time."""

import random
from datetime import timedelta
from itertools import product

import pytest

from tests.support.memory import START
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_services.memory.contradiction import stretches
from turnkeep_services.pipeline.consolidate import consolidate
from turnkeep_services.pipeline.extract import extract

NAMES = ["".join(parts).title() for parts in product(("bak", "tumel", "gorin", "pezal", "wend", "fisk"), repeat=3)]
TOWNS = ("Lund", "Oslo", "Riga", "Bern", "Graz", "Cork", "Porto")
SHAPES = {
    "a habit": lambda day: "I went to the gym today.",
    "one thing said again": lambda day: "I play the oboe.",
    "a value that keeps changing": lambda day: f"I weigh {60 + day % 37} kg.",
    "names that start alike": lambda day: f"I visited University of {NAMES[day]}.",
}


def tell(memory, days, wording):
    at = {day: (START + timedelta(days=day)).isoformat() for day in days}
    turns = [{"id": f"d{day}", "conversation": f"c{day}", "content": wording(day), "at": at[day]} for day in days]
    memory.call("POST", "/turns", {"turns": turns})
    memory.drain((extract, consolidate))


def count_rows(monkeypatch, action):
    counts, fetch = [], Transaction.rows

    def fetch_and_count(tx, query, /, **parameters):
        rows = fetch(tx, query, **parameters)
        counts.append(len(rows) if query in (queries.claims.in_slots, queries.entities.assignments) else 0)
        return rows

    with monkeypatch.context() as patch:
        patch.setattr(Transaction, "rows", fetch_and_count)
        action()
    return sum(counts)


def describe(memory):
    facts = {fact["id"]: fact for fact in memory.facts()}
    sources = {key: [source["turn"] for source in fact["sources"]] for key, fact in facts.items()}
    return sorted(
        (sources[key], f["status"], f["occurred_at"], f["ended_at"], sources.get(f["superseded_by"]))
        for key, f in facts.items()
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_one_more_turn_loads_only_a_part_of_its_like(memory, monkeypatch, shape):
    tell(memory, range(160), SHAPES[shape])
    assert 0 < count_rows(monkeypatch, lambda: tell(memory, [160], SHAPES[shape])) < 50
    assert sum(len(fact["sources"]) for fact in memory.facts()) == 161


@pytest.mark.parametrize("seed", range(3))
def test_stretches_of_a_slot_give_the_same_facts_as_all_of_it(make_memory, monkeypatch, seed):
    dice, told = random.Random(seed), []
    while len(told) < 130:
        told += [f"I live in {dice.choice(TOWNS)}."] * dice.choice([1, 1, 1, 1, 1, 1, 1, 1, 1, 16])
    late = dice.sample(range(len(told)), 8)
    erased = dice.sample(range(len(told)), 4)

    def live_through(memory):
        tell(memory, [day for day in range(len(told)) if day not in late], told.__getitem__)
        for day in late:
            tell(memory, [day], told.__getitem__)
        for day in erased:
            memory.call("DELETE", f"/turns/d{day}", permanent=bool(day % 2))
        tell(memory, [len(told)], lambda day: "Sorry, I meant I live in Visby.")
        return describe(memory)

    in_stretches = live_through(make_memory())
    monkeypatch.setattr(stretches, "_MOST_CLAIMS_PLAYED_WHOLE", 10**6)
    assert in_stretches == live_through(make_memory())


def test_names_stored_by_an_earlier_version_are_found_again(memory):
    memory.say("Katherine Holm plays chess.")
    memory.sql("UPDATE assignment_keys SET key = 'old ' || key WHERE user_id = %s", memory.id)
    memory.sql("UPDATE users SET needs_name_keys = true WHERE id = %s", memory.id)
    memory.say("Kate Holm keeps bees.")
    assert memory.fact("bees")["subject_id"] == memory.fact("chess")["subject_id"]


def test_a_user_too_large_to_hold_is_searched_in_postgres(make_memory):
    memory = make_memory(recall_held_turns=5)
    memory.say("I live in Lund.", "I moved to Oslo.", "My locker code is ZX81.")
    memory.say("I use Rust at work.", channel="work")
    chatter = [{"role": "assistant", "content": f"Step {number} is done."} for number in range(400)]
    memory.call("POST", "/turns", {"turns": chatter})
    memory.drain((extract, consolidate))
    assert memory.recalled("Where do I live?")[0] == "I moved to Oslo."
    assert memory.recalled("Where do I live?", as_of="2024-03-01")[0] == "I live in Lund."
    assert "ZX81" in memory.recalled("zx81", techniques={"vectors": False})[0]
    assert "I use Rust at work." in memory.recalled("Which language do I use?", channel="work")
    assert "I use Rust at work." not in memory.recalled("Which language do I use?")
    memory.call("DELETE", "/turns/t2", permanent=True)
    assert memory.recalled("Where do I live?")[0] == "I live in Lund."
