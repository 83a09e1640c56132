"""Facts to prose. Pure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from uuid import UUID

from turnkeep_infra.postgres.queries.summaries import SummaryFactRow, SummarySubjectRow
from turnkeep_schemas.facts import Status
from turnkeep_services.language.date_wording import DatedText, with_date
from turnkeep_services.language.secrets import mask_secrets
from turnkeep_services.memory.doubts import put_later_first

MOST_FACTS = 20
_MOST_CHARS = 2000

_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|me|my|mine|myself|we|us|our|ours)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Draft:
    text: str = ""
    cites: tuple[UUID, ...] = ()
    author: str = "rules"


class StatedFact(DatedText):
    """The columns that `state_fact` reads. Any row that has them will do."""

    status: Status
    maybe_superseded_by: UUID | None


def as_sentence(text: str) -> str:
    text = " ".join(text.split())
    first = text.split(" ", 1)[0]
    # Not "eBay", an address or a code.
    text = text[0].upper() + text[1:] if first.replace("'", "").isalpha() and first.islower() else text
    return text if text.endswith((".", "!", "?", "。")) else f"{text}."


def _within_budget(facts: Sequence[SummaryFactRow]) -> list[SummaryFactRow]:
    chosen: list[SummaryFactRow] = []
    room = _MOST_CHARS
    for fact in facts:
        if len(chosen) < MOST_FACTS and (len(fact["text"]) <= room or not chosen):
            chosen.append(fact)
            room -= len(fact["text"])
    return chosen


def _reading_order(entity: UUID, fact: SummaryFactRow) -> tuple[object, ...]:
    """What it is, then how things stand, then what happened, then what is to come."""
    tense = 0 if fact["slot"].get("holds", "many") != "many" else ("current", "past", "future").index(fact["tense"])
    return fact["subject_id"] != entity, fact["attribute"] != "be", tense, fact["valid_from"]


def _voice(fact: SummaryFactRow) -> str | None:
    return fact["speaker"] if _FIRST_PERSON.search(fact["text"]) else None


def state_fact(fact: StatedFact) -> str:
    """As a sentence, with its date and any doubt, and with its secrets masked."""
    text = mask_secrets(with_date(fact))
    if fact["status"] == "disputed":
        return as_sentence(f"{text.rstrip('.')} (disputed)")
    if fact["maybe_superseded_by"]:
        return as_sentence(f"{text.rstrip('.')} (may be outdated)")
    return as_sentence(text)


def compose_private(entity: SummarySubjectRow, facts: Sequence[SummaryFactRow]) -> Draft:
    """In the speakers' own words. Where "I" is not the user, the summary says who it is."""
    own = [fact for fact in facts if not fact["is_brought_along"]]
    chosen = _within_budget(put_later_first(own, facts))
    chosen = put_later_first(sorted(chosen, key=lambda fact: _reading_order(entity["id"], fact)))
    parts = []
    for speaker, said in groupby(chosen, _voice):
        text = " ".join(map(state_fact, said))
        parts.append(f"{speaker} says: “{text}”" if speaker else text)
    return Draft(" ".join(parts), tuple(fact["id"] for fact in chosen))


def publishable(entity: SummarySubjectRow, facts: Sequence[SummaryFactRow]) -> list[SummaryFactRow]:
    """The allow-list: undisputed facts that describe this entity, or that were marked public by hand."""
    return [
        fact
        for fact in facts
        if fact["public"]
        and not fact["is_brought_along"]
        and fact["status"] == "current"
        and (fact["subject_id"] == entity["id"] or fact["privacy"] == "public")
    ]


def compose_public(entity: SummarySubjectRow, facts: Sequence[SummaryFactRow]) -> Draft:
    """`facts` must come from `publishable`. After the first sentence, the name gives way to "It"."""
    chosen = put_later_first(sorted(_within_budget(facts), key=lambda fact: _reading_order(entity["id"], fact)))
    name = re.compile(rf"^{re.escape(entity['name'])}(?= [a-z]+s\b)", re.IGNORECASE)
    texts = [mask_secrets(with_date(fact)) for fact in chosen]
    sentences = [as_sentence(name.sub("It", text) if index else text) for index, text in enumerate(texts)]
    return Draft(" ".join(sentences), tuple(fact["id"] for fact in chosen))
