"""A conversation's turns and facts to a short summary in the speakers' own words. Pure."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from uuid import UUID

from turnkeep_infra.postgres.queries.conversation_summaries import LearnedFactRow, QuotableTurnRow
from turnkeep_schemas import ids
from turnkeep_services.language import date_wording, excerpts, search_terms
from turnkeep_services.language.hidden_text import remove_hidden
from turnkeep_services.language.secrets import mask_secrets
from turnkeep_services.language.withholding import withhold

_QUOTED_WORDS = 60
_REQUEST_WORDS = 14
_ANSWER_WORDS = 12
_SPEAKER_WORDS = 4
_MOST_FACTS = 4


@dataclass(frozen=True)
class Draft:
    text: str
    turns: tuple[str, ...]
    """The names of the turns that it quotes, from where it stopped back to where it began."""

    @property
    def digest(self) -> UUID:
        return ids.derive("conversation summary", self.text)


@dataclass(frozen=True)
class _Turn:
    name: str
    speaker: str
    text: str
    is_answer: bool
    has_lost_words: bool


@dataclass(frozen=True)
class _Quote:
    turn: str
    speaker: str
    text: str


def make_showable(text: str, withheld: Iterable[tuple[int, int]] = ()) -> str:
    """Take out of a stored text what no summary may show. Every text in a summary passes through here."""
    return mask_secrets(remove_hidden(withhold(text, withheld))).strip()


def compose_draft(turn_rows: Sequence[QuotableTurnRow], facts: Sequence[LearnedFactRow]) -> Draft | None:
    """Say how a conversation began, what was learned in it and where it stopped. None if there is nothing to quote.

    The turns come in the order in which they were said, and the facts weightiest first.
    """
    turns = [_read_turn(row) for row in turn_rows]
    requests = _find_requests(turns)
    opening: list[_Quote] = []
    closing: list[_Quote] = []
    rest = turns
    if requests:
        opening.append(_quote_request(turns[requests[0]]))
        rest = turns[requests[-1] :]
    if len(requests) > 1:
        closing.append(_quote_request(turns[requests[-1]]))
    answer = _quote_last_answer(rest)
    learned = _choose_facts(facts, [*opening, *closing, *answer])

    parts = [
        *_write_quotes("Began with", "Began with {}", opening),
        *_write_quotes("Learned", "Learned from {}", learned),
        *_write_quotes("Ended with", "Ended with {}", closing),
        *_write_quotes("Answer", "Answer from {}", answer),
    ]
    if not parts:
        return None
    quoted = dict.fromkeys(quote.turn for quote in (*closing, *answer, *learned, *opening))
    return Draft(" ".join(parts), tuple(quoted))


def _read_turn(row: QuotableTurnRow) -> _Turn:
    return _Turn(
        name=row["name"],
        speaker=_name_speaker(row["speaker"]),
        text=make_showable(row["content"], [(start, end) for start, end in row["withheld"]]),
        is_answer=row["role"] == "assistant",
        has_lost_words=row["blanked"] or bool(row["withheld"]),
    )


def _name_speaker(speaker: str | None) -> str:
    return excerpts.shorten_text(make_showable(speaker or ""), _SPEAKER_WORDS)


def _find_requests(turns: Sequence[_Turn]) -> list[int]:
    """Find the positions of the user's turns. Small talk counts only where there is nothing else."""
    spoken = [position for position, turn in enumerate(turns) if turn.text and not turn.is_answer]
    return [position for position in spoken if not excerpts.is_small_talk(turns[position].text)] or spoken


def _quote_request(turn: _Turn) -> _Quote:
    return _Quote(turn.name, turn.speaker, excerpts.quote_request(turn.text, _REQUEST_WORDS))


def _quote_last_answer(turns: Sequence[_Turn]) -> list[_Quote]:
    """Quote the start of the last answer, if there is one.

    A reply to a farewell says nothing, and a reply to a turn that has lost words may well repeat them.
    """
    last = None
    is_reply_quotable = True
    for turn in turns:
        if not turn.is_answer:
            is_reply_quotable = not turn.has_lost_words and not excerpts.is_farewell(turn.text)
        elif is_reply_quotable and turn.text:
            last = turn
    if last is None:
        return []
    return [_Quote(last.name, last.speaker, excerpts.quote_start(last.text, _ANSWER_WORDS))]


def _choose_facts(facts: Sequence[LearnedFactRow], quotes: Sequence[_Quote]) -> list[_Quote]:
    """Fill the room that the quotes leave. A fact is given whole or not at all, since half of one can mislead."""
    room = _QUOTED_WORDS - sum(excerpts.count_words(quote.text) for quote in quotes)
    chosen: list[_Quote] = []
    for fact in facts:
        text = " ".join(make_showable(fact["text"]).split())
        if not text or _is_quoted(text, fact["turn"], quotes):
            continue
        text = date_wording.with_date(fact | {"text": text})
        if not text.endswith((".", "!", "?", "。")):
            text += "."
        if len(chosen) < _MOST_FACTS and excerpts.count_words(text) <= room:
            chosen.append(_Quote(fact["turn"], _name_speaker(fact["speaker"]), text))
            room -= excerpts.count_words(text)
    return sorted(chosen, key=lambda quote: quote.speaker)


def _is_quoted(fact: str, turn: str, quotes: Sequence[_Quote]) -> bool:
    shown = " ".join(quote.text for quote in quotes if quote.turn == turn)
    return bool(shown) and set(search_terms.query_terms(fact)) <= set(search_terms.text_terms(shown))


def _write_quotes(heading: str, heading_with_speaker: str, quotes: Sequence[_Quote]) -> list[str]:
    parts = []
    for speaker, said in groupby(quotes, key=lambda quote: quote.speaker):
        label = heading_with_speaker.format(speaker) if speaker else heading
        parts.append(f"{label}: “{' '.join(quote.text for quote in said)}”")
    return parts
