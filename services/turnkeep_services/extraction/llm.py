"""The extractor that asks an LLM, a window of turns at a time.

The LLM finds the facts and restates each in plain English. The local frames then read that sentence,
so a fact lands in the same slot whichever extractor found it, and in whichever language it was said.
"""

import json
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel

from turnkeep_infra.models.llm import CutOff, Llm, LlmAway, LlmError
from turnkeep_schemas.base import MAX_NAME_CHARS, storable
from turnkeep_schemas.claims import EXPLICIT, IMPLIED, INFERRED, UNCERTAIN, BaseType, Claim, Reference, Slot
from turnkeep_schemas.facts import StoredDetails
from turnkeep_services.core import prompts
from turnkeep_services.extraction.passing import mark_as_passing
from turnkeep_services.extraction.rules.claims.assembly import as_sentence
from turnkeep_services.extraction.rules.text import pieces, speech
from turnkeep_services.extraction.utterance import Extractor, Findings, Utterance
from turnkeep_services.language import faithfulness, passages, search_terms
from turnkeep_services.language.english import is_english

WINDOW_TURNS, _WINDOW_CHARS, _CONTEXT_CHARS = 8, 6000, 600
_MOST_TEXT_CHARS = 1000
_CONFIDENCE = {"explicit": EXPLICIT, "implied": IMPLIED, "inferred": INFERRED, "uncertain": UNCERTAIN}

log = logging.getLogger(__name__)


class FoundEntity(BaseModel):
    name: str
    type: BaseType = "thing"


class FoundFact(BaseModel):
    # A value that does not fit the schema gives way to its default. Without a quote or a text, the rules read the turn.
    turn: str
    quote: str = ""
    text: str = ""
    english: str = ""
    subject: str | None = None
    entities: list[FoundEntity] = []
    attribute: str | None = None
    value: str | None = None
    update: Literal["change", "correction"] | None = None
    passing: bool = False
    certainty: Literal["explicit", "implied", "inferred", "uncertain"] = "explicit"


class Found(BaseModel):
    facts: list[FoundFact]


@dataclass(frozen=True)
class _Part:
    """A turn, or a stretch of a long one, without its code and quotations."""

    turn: Utterance
    text: str
    start: int


@dataclass(frozen=True)
class _Placed:
    """A fact whose quote was found in its turn."""

    fact: FoundFact
    turn: Utterance
    text: str
    start: int
    end: int
    names: tuple[str, ...]
    restated: Utterance


class LlmExtractor:
    def __init__(self, llm: Llm, rules: Extractor, before_call: Callable[[], None]) -> None:
        self._llm = llm
        self._rules = rules
        self._before_call = before_call

    def extract(self, turns: Sequence[Utterance]) -> list[Findings]:
        """A turn on which the LLM fails is read locally, and its reading says so."""
        asked = [turn for turn in turns if turn.role == "user" and not turn.details]
        readings = {turn.id: Findings(llm="answered") for turn in asked}
        waiting = list(_windows(asked))
        while waiting:
            window = waiting.pop(0)
            try:
                self._before_call()
                for key, claims in _ask(self._llm, self._rules, window):
                    if claims is None:
                        readings[key].llm = "failed"
                    else:
                        readings[key].claims += claims
            except LlmError as error:
                if isinstance(error, CutOff) and len(window) > 1:
                    waiting[:0] = [window[: len(window) // 2], window[len(window) // 2 :]]
                    continue
                log.warning("the LLM did not extract", extra={"fields": {"reason": str(error)}})
                for part in window:
                    readings[part.turn.id].llm = "away" if isinstance(error, LlmAway) else "failed"
        rest = [turn for turn in turns if turn.id not in readings or readings[turn.id].llm != "answered"]
        for turn, reading in zip(rest, self._rules.extract(rest), strict=True):
            readings[turn.id] = replace(reading, llm=readings[turn.id].llm if turn.id in readings else None)
        return [readings[turn.id] for turn in turns]


def _own_words(turn: Utterance) -> str:
    return speech.blank_quotations(speech.spoken(turn.content)[0])


def _windows(turns: Sequence[Utterance]) -> Iterator[list[_Part]]:
    """Never across conversations or channels, so that no fact can borrow from one that it may not see."""
    for thread in dict.fromkeys(turn.thread for turn in turns):
        window: list[_Part] = []
        for turn in sorted((turn for turn in turns if turn.thread == thread), key=lambda turn: turn.at):
            text, position = _own_words(turn), 0
            for chunk in passages.split_into_chunks(text, _WINDOW_CHARS):
                position = text.index(chunk, position)
                if len(window) == WINDOW_TURNS or (
                    window and sum(len(p.text) for p in window) + len(chunk) > _WINDOW_CHARS
                ):
                    yield window
                    window = []
                window.append(_Part(turn, chunk, position))
                position += len(chunk)
        if window:
            yield window


def _ask(llm: Llm, rules: Extractor, window: list[_Part]) -> Iterator[tuple[UUID, list[Claim] | None]]:
    """Each part's claims, or None where all that the LLM said of it was invalid."""
    offered = {f"t{number}": part for number, part in enumerate(window, 1)}
    seen = {part.turn.id: part.turn for part in window}
    shown = []
    for label, part in offered.items():
        for earlier in (turn for turn in part.turn.context if turn.id not in seen):
            seen[earlier.id] = earlier
            shown.append(_shown(earlier, _own_words(earlier)[-_CONTEXT_CHARS:]) | {"extract": False})
        shown.append(_shown(part.turn, part.text) | {"id": label, "extract": True})
    facts = llm.ask("extract", prompts.EXTRACT, json.dumps({"turns": shown}, ensure_ascii=False), Found).facts
    if facts and all(fact.turn not in offered for fact in facts):
        raise LlmError("it named no turn that was offered")
    turns = list(seen.values())
    placed = [found for fact in facts if fact.turn in offered and (found := _place(fact, offered[fact.turn], turns))]
    # Together, since the parser takes several sentences for little more than one.
    readings = rules.extract([found.restated for found in placed])
    claims: dict[str, dict[str, Claim]] = {label: {} for label in offered}
    for found, reading in zip(placed, readings, strict=True):
        claims[found.fact.turn][found.text] = _claim(found, reading.claims[0], turns)
    for label, part in offered.items():
        invalid = not claims[label] and any(fact.turn == label for fact in facts)
        yield part.turn.id, None if invalid else list(claims[label].values())


def _shown(turn: Utterance, text: str) -> dict[str, Any]:
    return {
        "speaker": turn.speaker or turn.role,
        "date": f"{turn.at:%A %Y-%m-%d}",
        "text": re.sub(r"\n{2,}", "\n", text),
    }


def _locate(quote: str, text: str) -> tuple[int, int] | None:
    pattern = r"\s+".join(map(re.escape, quote.replace("’", "'").split()))
    found = re.search(pattern, text, re.IGNORECASE) if pattern else None
    return found.span() if found else None


def _place(fact: FoundFact, part: _Part, seen: list[Utterance]) -> _Placed | None:
    text, english = storable(fact.text).strip(), storable(fact.english or fact.text).strip()
    span = _locate(fact.quote, part.text)
    if not span or not text or not english or max(len(text), len(english)) > _MOST_TEXT_CHARS:
        return None
    start, end = (part.start + offset for offset in span)
    quote = part.text[slice(*span)]
    if faithfulness.find_loss(text, quote) or faithfulness.find_invention(text, _words_on_offer(seen)):
        # The restatement may share the fault, so the rules read the speaker's own words in its place.
        text = english = as_sentence(quote)
        fact = fact.model_copy(update={"attribute": None, "value": None, "update": None})
    # Only names that someone wrote: an invented entity would outlive the erasure of every turn.
    written = "\n".join(turn.content for turn in seen).casefold()
    named = {
        entity.name: Reference(name=entity.name, type=entity.type, typed=entity.type != "thing")
        for entity in fact.entities
        if entity.name.strip()
        and len(entity.name) <= MAX_NAME_CHARS
        and entity.name.casefold() in written
        and entity.name not in ("I", part.turn.speaker)
    }
    subject = named.get(fact.subject or "")
    references = [subject, *(r for r in named.values() if r != subject)] if subject else list(named.values())
    details = StoredDetails(references=references, subject_given=bool(subject))
    restated = Utterance(part.turn.id, english, part.turn.at, speaker=part.turn.speaker, details=details)
    return _Placed(fact, part.turn, text, start, end, tuple(named), restated)


def _words_on_offer(seen: list[Utterance]) -> list[str]:
    return [words for turn in seen for words in (turn.content, turn.speaker or "")]


def _claim(found: _Placed, claim: Claim, seen: list[Utterance]) -> Claim:
    """`claim` is what the local frames made of the restatement."""
    fact, text, start, end = found.fact, found.text, found.start, found.end
    confidential = any(pieces.is_secret(turn.content) for turn in (found.turn, *found.turn.context))
    # The allow-list has read the English. That vouches for a translation, but not for other English words.
    same_words = text == found.restated.content or not is_english(text)
    update: dict[str, Any] = {
        "text": text,
        "start": start,
        "end": end,
        "mentions": tuple(mention.model_copy(update={"start": start, "end": end}) for mention in claim.mentions),
        "confidence": _CONFIDENCE[fact.certainty],
        "cue": fact.update or claim.cue,
        "public": claim.public and fact.certainty != "uncertain" and not confidential and same_words,
        "sensitive": claim.sensitive or confidential,
        "borrows": _borrowed(" ".join([text, *found.names]), found.turn, seen),
        "rule": "found by the LLM",
    }
    if fact.passing or claim.passes_at:
        # Marked while it has the English words, so that its slot is the same in every language.
        passing = mark_as_passing(claim, found.turn.at)
        return passing.model_copy(update=update | {"cue": None, "public": False})
    if fact.attribute and fact.value and claim.slot.holds == "many" and (claim.state or fact.update):
        # The LLM's word alone does not retire a fact: without a stated change, a second value is a dispute.
        attribute = " ".join(search_terms.split(fact.attribute))[:100] or "note"
        slot = Slot(
            owner=claim.subject, attribute=attribute, holds="unclear", value=tuple(search_terms.text_terms(fact.value))
        )
        update |= {"slot": slot, "state": True, "terms": ()}
    return claim.model_copy(update=update)


def _borrowed(wording: str, turn: Utterance, seen: list[Utterance]) -> tuple[UUID, ...]:
    """The other turns that hold a word of the fact which its own turn does not."""
    foreign = set(search_terms.query_terms(wording)) - set(search_terms.text_terms(turn.content))
    return tuple(
        sorted(
            other.id for other in seen if other.id != turn.id and foreign & set(search_terms.text_terms(other.content))
        )
    )
