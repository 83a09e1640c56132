"""A piece: about one clause of a turn, with how it is framed.

The parser is far more accurate on short, plain sentences, and framing ("oops", "remember that") is a matter
of words, not of syntax.
"""

import re
from dataclasses import dataclass, field, replace

from turnkeep_schemas.claims import Cue
from turnkeep_services.extraction.rules.text.shielding import CALENDAR
from turnkeep_services.extraction.rules.text.tagging import ClauseLabel
from turnkeep_services.language import names, wordlists
from turnkeep_services.language.faithfulness import HEDGE


def _rule(name: str) -> re.Pattern[str]:
    return wordlists.pattern("discourse", name)


_OPENER, _REMEMBER, _REMINDER = _rule("openers"), _rule("remember"), _rule("reminder")
_CORRECTION, _HEDGED_CORRECTION, _APOLOGY = _rule("corrections"), _rule("hedged_corrections"), _rule("apologies")
_SECRET = _rule("secrets")

_ADDRESS = re.compile(r"([A-Z][a-z]+), (?=(?i:i|we|you|your|it|that|this|last|been|just|since|how|what|thanks)\b)")
_TRAILER = re.compile(
    r"(?:[\s,]{1,3}(?:by the way|btw|fyi|lol|haha|though|tho|you know|honestly|i think|i guess|i believe|sorry|please"
    r"|thanks|actually|and|but|so|bc|cuz|because|my (?:bad|mistake))){1,4}$",
    re.IGNORECASE,
)
_LEADING = re.compile(r"(?:[\s,:;.!…–—•-]|\* |\d{1,2}[.)] |[^\w\s\"'“$€£<*(@#+~/])*")
_TRAILING = re.compile(r"(?<![^\w\"'”)%>+#])[^\w\"'”)%>+#]+$")


@dataclass(frozen=True)
class Piece:
    text: str
    """What is parsed."""
    start: int
    end: int
    sentence: int = 0
    shift: int | None = 0
    """Characters put in front of the turn's own words; None if the text was rebuilt altogether."""
    typed: str | None = None
    """The words that a claim must show, where `text` only serves to find its slot."""
    label: ClauseLabel = field(default_factory=ClauseLabel)
    names: tuple[str, ...] = ()
    """Names in it that have no capitals."""
    question: bool = False
    unreal: str = ""
    """Why it is not meant as true."""
    cue: Cue | None = None
    apology: bool = False
    """It follows "no" or "sorry", so a bare value in it may be a correction."""
    hedged: bool = False
    secret: bool = False
    remember: bool = False
    reminder: bool = False

    def completed(self, sentence: str) -> "Piece":
        """A fragment, as the sentence that it makes with its context."""
        return replace(self, text=sentence, shift=None, typed=None, question=False)

    def parsed_as(self, sentence: str) -> "Piece":
        """The same words, with a plainer sentence to show the parser."""
        return replace(self, text=sentence, shift=None, typed=self.typed or self.text, question=False)

    def with_dropped_i(self) -> "Piece":
        keeps_case = self.text[1:2].isupper()
        body = self.text if keeps_case else self.text[0].lower()[0] + self.text[1:]
        return replace(self, text=f"I {body}", shift=len("I "))

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Offsets in this text as offsets in the turn."""
        if self.shift is None:
            return self.start, self.end
        return self.start + max(0, start - self.shift), self.start + max(0, end - self.shift)


def is_secret(text: str) -> bool:
    return bool(_SECRET.search(text))


def strip_framing(text: str, start: int, end: int, piece: Piece) -> Piece:
    """The piece for this span, without the framing at either end, and with what that framing signals."""
    whole_start = start = _skip_marks(text, start, end)
    whole = _TRAILING.sub("", text[start:end])
    while opened := _read_opener(text[start:end], piece):
        length, piece = opened
        start = _skip_marks(text, start + length, end)
    rest = _TRAILING.sub("", text[start:end])
    if trailer := _TRAILER.search(rest):
        if re.search(r"(?i)actually|sorry|my ", trailer[0]):
            piece = replace(piece, cue=piece.cue or "hedged_correction")
        rest = _TRAILING.sub("", rest[: trailer.start()])
    piece = replace(piece, text=rest, start=start, end=start + len(rest), hedged=bool(HEDGE.search(whole)))
    # The parser does better without "apparently" or "remind me to", but the claim would say too much.
    if rest and (piece.reminder or (piece.hedged and not HEDGE.search(rest))):
        return replace(piece, start=whole_start, end=whole_start + len(whole), shift=None, typed=whole)
    return piece


def _skip_marks(text: str, start: int, end: int) -> int:
    marks = _LEADING.match(text, start, end)
    return marks.end() if marks else start


def _read_opener(text: str, piece: Piece) -> tuple[int, Piece] | None:
    """The length of the framing that the text opens with, and the piece with its meaning noted."""
    if _APOLOGY.match(text):
        piece = replace(piece, apology=True)
    if found := _CORRECTION.match(text):
        return found.end(), replace(piece, cue="correction")
    if found := _HEDGED_CORRECTION.match(text):
        return found.end(), piece if piece.cue == "correction" else replace(piece, cue="hedged_correction")
    if found := _REMINDER.match(text):
        return found.end(), replace(piece, reminder=True)
    if found := _REMEMBER.match(text):
        return found.end(), replace(piece, remember=True)
    if (found := _ADDRESS.match(text)) and names.is_given_name(found[1].lower()) and found[1].lower() not in CALENDAR:
        return found.end(), piece
    if found := _OPENER.match(text) or re.fullmatch(r"(?i)(?:no|sorry|well)\W*", text):
        if found[0].lower().startswith(("now", "update")):
            piece = replace(piece, cue=piece.cue or "change")
        elif found[0].lower().startswith(("also", "plus")):
            piece = replace(piece, cue=piece.cue or "addition")
        return found.end(), piece
    return None
