"""How many of a data set's labelled facts are held, in how many words, with a sample of the facts to read."""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path

import Stemmer

from benchmarks import data, system
from benchmarks.data import Record
from turnkeep_services.language import wordlists

_FUNCTION_WORDS = wordlists.words("discourse", "function_words")
_STEMMER = Stemmer.Stemmer("english")

TurnKey = tuple[str, str]


def _find_content_words(text: str) -> set[str]:
    words = [word for word in re.findall(r"\w\w+", text.lower()) if word not in _FUNCTION_WORDS]
    return set(_STEMMER.stemWords(words))


def _count_held(labels: list[Record], said: dict[TurnKey, str], kept: dict[TurnKey, list[str]]) -> tuple[int, int]:
    """Labels are written freely, so only the words that a label shares with its turn are looked for."""
    held = checked = 0
    for label in labels:
        turn = label["user"], label["turn"]
        if sought := _find_content_words(label["fact"]) & _find_content_words(said.get(turn, "")):
            checked += 1
            held += len(sought & _find_content_words(" ".join(kept[turn]))) >= len(sought) / 2
    return held, checked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds turns.jsonl, and facts.jsonl if there are labels")
    parser.add_argument("--sample", type=int, default=0, help="how many facts to print beside their turns")
    arguments = parser.parse_args()
    turns = data.read(arguments.folder, "turns")
    said = {(turn["user"], turn["id"]): turn["content"] for turn in turns}
    with system.running() as running:
        running.publish(turns)
        running.drain()
        facts = [(user, fact) for user in sorted({user for user, _ in said}) for fact in running.list_facts(user)]

    for user, fact in random.Random(1).sample(facts, min(arguments.sample, len(facts))):
        print(f"{fact['text']}\n    {said[user, fact['sources'][0]['turn']]!r}")
    kept: dict[TurnKey, list[str]] = defaultdict(list)
    for user, fact in facts:
        for source in fact["sources"]:
            kept[user, source["turn"]].append(fact["text"])
    share = sum(len(fact["text"].split()) for _, fact in facts) / sum(len(text.split()) for text in said.values())
    superseded = sum(fact["status"] == "superseded" for _, fact in facts)
    doubted = sum(bool(fact["maybe_superseded_by"]) for _, fact in facts)
    print(f"{len(facts)} facts, in {share:.0%} of the turns' words.")
    print(f"{superseded} are superseded, and {doubted} are marked as maybe outdated.")
    if (arguments.folder / "facts.jsonl").exists():
        held, checked = _count_held(data.read(arguments.folder, "facts"), said, kept)
        print(f"{held} of {checked} labelled facts are held: {held / checked:.0%}.")


if __name__ == "__main__":
    main()
