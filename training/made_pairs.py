"""Pairs that are made from the corpus, of the kinds that its writers left out as too easy."""

import random
import re
from collections import defaultdict
from itertools import permutations, zip_longest

from training.corpus import Pair, read_messages
from turnkeep_infra.models.clause_model import NOT_KEPT

# Of each kind, as a share of the corpus's own pairs.
_UNRELATED_SHARE = 0.06
_NEIGHBOUR_SHARE = 0.1
_REPEATED_SHARE = 0.02
_RENUMBERED_SHARE = 0.05
_PADDED_SHARE = 0.12

_NUMBER = re.compile(r"(?<![\w.,:])(?!(?:19|20)\d\d\b)\d{1,5}(?![.,]?\d)")
_LINKING_WORD = re.compile(r"(?i)^(?:and|but|so|because|plus)\b")
_TELLS_OF_A_CHANGE = re.compile(r"(?i)\b(?:now|used to|instead|any ?more|no longer|actually|switched|moved|meant)\b")


def add_easy_pairs(pairs: list[Pair], neighbours: list[Pair]) -> list[Pair]:
    """The corpus has only hard cases, but most pairs in a memory are unrelated, or say the same thing twice."""
    unrelated = [
        Pair(pair.earlier, random.choice(pairs).later, outdated=False)
        for pair in random.sample(pairs, int(len(pairs) * _UNRELATED_SHARE))
    ]
    repeated = [
        Pair(pair.later, pair.later, outdated=False) for pair in random.sample(pairs, int(len(pairs) * _REPEATED_SHARE))
    ]
    states = [pair.earlier for pair in pairs if pair.outdated and len(_NUMBER.findall(pair.earlier)) == 1]
    renumbered = [_renumber(state) for state in random.choices(states, k=int(len(pairs) * _RENUMBERED_SHARE))]
    pairs = [_pad(pair, neighbours) if random.random() < _PADDED_SHARE else pair for pair in pairs]
    return pairs + unrelated + repeated + renumbered + random.sample(neighbours, int(len(pairs) * _NEIGHBOUR_SHARE))


def pair_neighbours() -> list[Pair]:
    """Clauses of one message hold together, in either order. They are also as clipped as the claims in a memory."""
    neighbours = []
    for message in read_messages("train"):
        if _TELLS_OF_A_CHANGE.search(message.text):
            continue
        kept = [_LINKING_WORD.sub("", part.text).strip(" ,\n") for part in message.parts if part.label not in NOT_KEPT]
        neighbours += [Pair(earlier, later, outdated=False) for earlier, later in permutations(kept[:4], 2)]
    return neighbours


def _pad(pair: Pair, neighbours: list[Pair]) -> Pair:
    """One of the two statements with a clause on something else, as a claim that was joined from several has."""

    def join(statement: str) -> str:
        first, second = random.sample([statement, random.choice(neighbours).later], 2)
        return first.rstrip(".") + random.choice([", and ", ". ", ", "]) + second

    if random.random() < 0.3:
        return Pair(join(pair.earlier), pair.later, pair.outdated)
    return Pair(pair.earlier, join(pair.later), pair.outdated)


def _renumber(state: str) -> Pair:
    """The same words with another number. Without these, the model takes any close echo for a repetition."""

    def change(number: re.Match[str]) -> str:
        return str(int(number[0]) + random.randint(1, max(2, int(number[0]) // 3)))

    later = _NUMBER.sub(change, state).rstrip(".")
    later = random.choice([later, later, f"{later} now", re.sub(r"\b(is|are|have|has) ", r"\1 now ", later, count=1)])
    return Pair(state, later, outdated=True)


def pair_everyday_talk(count: int) -> list[tuple[str, str]]:
    """Statements on one topic from unrelated messages, some with the chatter after them. They carry no label."""
    by_topic = defaultdict(list)
    for message in read_messages("train"):
        for part, following in zip_longest(message.parts, message.parts[1:]):
            if part.label not in NOT_KEPT:
                goes_on = following and following.label not in ("ask", "other") and random.random() < 0.5
                by_topic[part.label].append(f"{part.text} {following.text}" if goes_on else part.text)
    statements = [(topic, statement) for topic, own in by_topic.items() for statement in own]
    return [(random.choice(by_topic[topic]), later) for topic, later in random.choices(statements, k=count)]
