"""Recall@10 beside stemmed BM25, and with each technique switched off in turn."""

import argparse
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import Stemmer
from rank_bm25 import BM25Okapi

from benchmarks import data, report, system
from benchmarks.data import Record

Search = Callable[[Record], list[str]]

_VARIANTS: dict[str, dict[str, Any]] = {
    **{
        f"without `{name}`": {"techniques": {name: False}}
        for name in ("keywords", "vectors", "surroundings", "rewrite", "filters", "graph")
    },
    "fusion by `ranks`": {"fusion": "ranks"},
}


def _bm25(turns: list[Record]) -> Search:
    stemmer = Stemmer.Stemmer("english")

    def terms(text: str) -> list[str]:
        return list(stemmer.stemWords(re.findall(r"\w+", text.lower())))

    own = defaultdict(list)
    for turn in turns:
        own[turn["user"]].append(turn)
    indexes = {
        user: BM25Okapi([terms(f"{turn.get('speaker', '')} {turn['content']}") for turn in theirs])
        for user, theirs in own.items()
    }

    def search(question: Record) -> list[str]:
        scores = indexes[question["user"]].get_scores(terms(question["query"]))
        return [own[question["user"]][at]["id"] for at in np.argsort(-scores)[:10]]

    return search


def _turnkeep(running: system.System, options: dict[str, Any], question: Record) -> list[str]:
    items = running.recall(question["user"], question["query"], reinforce=False, as_of=question.get("at"), **options)
    return [turn for item in items for turn in item["turns"][:1]]


def count_silences(recall: Callable[[str, str], list[Record]], turns: list[Record]) -> int:
    """Of every second unrelated question, put to the users in turn. The thresholds were tuned on the others."""
    questions = Path(__file__).with_name("unrelated_questions.txt").read_text("utf-8").splitlines()[1::2]
    users = sorted({turn["user"] for turn in turns})
    return sum(not recall(users[number % len(users)], question) for number, question in enumerate(questions))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="each holds turns.jsonl and questions.jsonl")
    parser.add_argument("--rerank", action="store_true", help="also try the cross-encoder, which is slow")
    parser.add_argument("--only-default", action="store_true", help="switch no technique off")
    arguments = parser.parse_args()
    sets = [(data.read(folder, "turns"), data.read(folder, "questions")) for folder in arguments.folders]
    variants: dict[str, dict[str, Any]] = {"Turnkeep": {}} | ({} if arguments.only_default else _VARIANTS)
    if arguments.rerank:
        variants["with `rerank`"] = {"techniques": {"rerank": True}}

    def measured(questions: list[Record], search: Search) -> str:
        return f"{fmean(data.found_share(question, search(question)) for question in questions):.3f}"

    def rows(running: system.System) -> Iterator[list[str]]:
        yield ["stemmed BM25", *(cell for turns, asked in sets for cell in (measured(asked, _bm25(turns)), ""))]
        for name, options in variants.items():
            searches = [partial(_turnkeep, running, options | kinds) for kinds in ({"kinds": ["turn"]}, {})]
            yield [name, *(measured(asked, search) for _, asked in sets for search in searches)]

    with system.running() as running:
        for turns, _ in sets:
            running.publish(turns)
        running.drain()
        columns = [f"{folder.name}, {kinds}" for folder in arguments.folders for kinds in ("turns", "all kinds")]
        report.table(["recall@10", *columns], rows(running))
        for folder, (turns, _) in zip(arguments.folders, sets, strict=True):
            print(f"{folder.name}: {count_silences(running.recall, turns)} of 100 unrelated questions recall nothing")


if __name__ == "__main__":
    main()
