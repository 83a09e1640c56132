"""Second thoughts on which pieces are pasted or made-up text.

Tidy first-person prose looks like a homework problem or a text to translate. But such text needs a frame, and what a
plain frame holds is not the speaker's, however it reads.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.extraction.rules.text.tagging import ClauseLabel, Tagging
from turnkeep_services.language import wordlists

_MAKE_BELIEVE = wordlists.pattern("discourse", "make_believe")
_LEAVES_A_GAME = re.compile(rf"(?i)\W{{0,3}}(?:{wordlists.pattern('discourse', 'real_life').pattern})\W{{0,3}}")
_HANDS_OVER_TEXT = re.compile(r":\s*[\"“'\n]")
_TASK_ON_A_TEXT = wordlists.pattern("discourse", "task_on_a_text")
_ANNOUNCES_A_TEXT = wordlists.pattern("discourse", "announces_a_text")
_OWN_TEXT = re.compile(r"(?i)\b(?:i (?:wrote|drafted)|my (?:\w+ )?\w+ below|about (?:me|myself))\b")
_PARAGRAPH_BREAK = re.compile(r"\n ?\n\s*+")
_SIGNS_OF_A_FRAME = re.compile(r"[:?\"“\n]|\b(?i:you|your)\b")
_SPEAKER = re.compile(r"(?i)(?:i|im|ive|we|my|our)\b")
_MENTIONS_THE_WRITER = re.compile(r"(?i)\b(?:i(?!\.e)|im|ive|me|my|we|our)\b")
_MOST_PIECES = 5
_LEAST_PIECES_OF_AN_ARTICLE = 7


def reconsider_foreign(pieces: list[Piece], text: str, tag: Callable[[str], Tagging]) -> list[Piece]:
    """Label afresh, each by itself, the first-person pieces that no frame covers."""
    if framed := _find_handed_over_text(text):
        foreign = ClauseLabel(keep=0.0, otherwise="other")
        return [replace(piece, label=foreign) if piece.end - 1 in framed else piece for piece in pieces]
    if not any(piece.label.is_foreign for piece in pieces):
        return pieces
    own_until = _find_start_of_frame(pieces, text)
    return [
        replace(piece, label=tag(piece.text).label_span(0, len(piece.text)))
        if piece.label.is_foreign and index < own_until and _SPEAKER.match(piece.text)
        else piece
        for index, piece in enumerate(pieces)
    ]


def is_an_article(pieces: list[Piece], text: str) -> bool:
    """A long text that opens with general knowledge, and never mentions its writer, is not about them further on."""
    if len(pieces) < _LEAST_PIECES_OF_AN_ARTICLE or _MENTIONS_THE_WRITER.search(text):
        return False
    return all(piece.label.otherwise == "world" and piece.label.keep < 0.5 for piece in pieces[:2])


def _find_handed_over_text(text: str) -> range:
    """The positions of a text that the turn plainly hands over. It is empty if there is none."""
    if task := _TASK_ON_A_TEXT.match(text):
        return range(task.end(), len(text))
    first, second, *_ = [*_PARAGRAPH_BREAK.finditer(text), None, None]
    if not first:
        return range(0)
    opening = text[: first.start()]
    if _ANNOUNCES_A_TEXT.search(opening) and not _OWN_TEXT.search(opening):
        return range(first.end(), second.start() if second else len(text))
    return range(0)


def _find_start_of_frame(pieces: list[Piece], text: str) -> int:
    """The number of pieces at the start that stand outside any frame."""
    if leaving := _LEAVES_A_GAME.match(text):
        text = " " * leaving.end() + text[leaving.end() :]
    if _MAKE_BELIEVE.search(text):
        return 0
    if handover := _HANDS_OVER_TEXT.search(text):
        before = [piece for piece in pieces if piece.start < handover.start()]
        return min(_MOST_PIECES, sum(piece.sentence < before[-1].sentence for piece in before))
    asks = any(piece.question or (not piece.label.is_kept and piece.label.otherwise == "ask") for piece in pieces)
    opens_with_the_speaker = bool(_SPEAKER.match(pieces[0].text) and _SPEAKER.match(pieces[-1].text))
    is_plain = opens_with_the_speaker and not asks and not _SIGNS_OF_A_FRAME.search(text.strip())
    return len(pieces) if is_plain and len(pieces) <= _MOST_PIECES else 0
