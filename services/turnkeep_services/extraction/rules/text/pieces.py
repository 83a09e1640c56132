"""Cuts a turn into pieces of about one clause, and reads off how each is framed.

The parser is far more accurate on short, plain sentences, and framing ("oops", "suppose") is a matter
of words, not of syntax.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from turnkeep_schemas.claims import Cue
from turnkeep_services.extraction.rules.text import speech
from turnkeep_services.extraction.rules.text.shielding import CALENDAR
from turnkeep_services.language import names, wordlists


def _rule(name: str) -> re.Pattern[str]:
    return wordlists.pattern("discourse", name)


_OPENER, _REMEMBER, _REMINDER = _rule("openers"), _rule("remember"), _rule("reminder")
_CORRECTION, _HEDGED_CORRECTION, _APOLOGY = (_rule("corrections"), _rule("hedged_corrections"), _rule("apologies"))
_MAKE_BELIEVE, _CONDITION, _JOKE = _rule("make_believe"), _rule("conditions"), _rule("jokes")
_TRANSLATION, _HEDGE, _SECRET, _NEWS = _rule("translation"), _rule("hedges"), _rule("secrets"), _rule("news")
_ABBREVIATIONS = wordlists.words("discourse", "abbreviations") - {"no"}
_COMPANY_ABBREVIATIONS = wordlists.words("discourse", "company_abbreviations")

_AUX = r"(?:do|does|did|is|are|was|were|am|can|could|would|will|should|shall|has|have|had|may)(?:n'?t)?"
_SUBJECT = r"(?:i|im|ive|we|he|she|hes|shes|they|it|its|that's|there's|you)\b"
_ASKING = (
    rf"(?:{_AUX} (?:you|i|we|he|she|they|it|there|that|this)\b|(?:what|how|why)\b"
    rf"|(?:where|when)'s|(?:where|which|who|when)(?: {_AUX} (?:i|you|we)\b)|any\b)"
)
_QUESTION = re.compile(
    rf"(?:(?!have (?:an?|been|had|got|\d+|two|three|no)\b|(?:had|did|was|am) (?:an?|my|the|some)\b|will \w+s\b"
    rf"|may \w+s\b){_AUX}\b(?! not\b|'t)(?<!n't)(?<!nt)"
    rf"|{_ASKING}|(?:where|which|who|whose|whats)\b|when {_AUX}\b)",
    re.IGNORECASE,
)
_BOUNDARY = re.compile(r"([.!?…]+)[\"'”)]*(?=\s|$)|\n|[\U0001f300-\U0001faff]+(?= ?[A-Z])")
_JOINT = re.compile(
    rf"\s*;\s+|\s+[-–—]+\s+(?![$€£]?\d)|(?<=\w)- (?!and\b|or\b)|\s*(?:—|--)\s*(?![$€£\s]*\d)"
    rf"|\s*:\s+(?={_SUBJECT}|my\b|our\b)"
    rf"|,\s*(?=(?:(?:and|but|so|because|since|considering|though|now|plus|then|honestly|actually"
    rf"|also),? )*(?:{_SUBJECT}|{_ASKING}"
    rf"|(?:my|our|his|her|the) (?:[\w'-]+ ){{1,4}}(?:is|are|was|has)\b|please\b|need\b|not\b|everyone\b|everybody\b))"
    rf"|,\s*(?=(?:but|so)\b)|\s+(?=(?:and|but|so|because) (?:now |then )?(?:{_SUBJECT}|{_ASKING}"
    rf"|(?:my|our) (?:[\w'-]+ ){{1,3}}(?:is|are|was|has)\b))",
    re.IGNORECASE,
)
_HAS_CLAUSE = re.compile(
    rf"\b(?:i|we|he|she|they|you|it)(?:'\w+| \w+)|\b(?:im|ive|{_AUX}|that's|what|got|went)\b|^\w+ed\b"
    rf"|^(?:sold|bought|left|quit)\b",
    re.IGNORECASE,
)
_DEPENDENT = re.compile(
    r"(?:when|whenever|while|after|before|once|until|every time|ever since|as soon as)\b", re.IGNORECASE
)
_GIVEN = re.compile(r"(?i)(?:since|because|considering|given|remember when|did i (?:tell you|mention))\b")
_ADDRESS = re.compile(r"([A-Z][a-z]+), (?=(?i:i|we|you|your|it|that|this|last|been|just|since|how|what|thanks)\b)")
_TAG = re.compile(r",\s*(?:right|correct|no|yes|(?:is|do|does|did|are|was)n'?t \w+)$", re.IGNORECASE)
_TRAILER = re.compile(
    r"(?:[\s,]+(?:by the way|btw|fyi|lol|haha|though|tho|you know|honestly|i think|i guess|i believe|sorry|please"
    r"|thanks|actually|my (?:bad|mistake)))+$",
    re.IGNORECASE,
)
_LEADING = re.compile(r"(?:[\s,:;.!…–—•-]|\* |\d{1,2}[.)] |[^\w\s\"'“$€£<*(@#+])*")
_TRAILING = re.compile(r"[^\w\"'”)%>+#]+$")
# Longer than this, a run of words without punctuation is cut at a space, to bound the parser's work.
_MOST_CHARS = 600


@dataclass(frozen=True)
class Piece:
    text: str
    start: int
    end: int
    sentence: int = 0
    shift: int | None = 0
    """Characters put in front of the turn's own words; None if the text was rebuilt altogether."""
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

    def reworded(self, text: str) -> "Piece":
        return replace(self, text=text, shift=None, question=False)

    def prefixed(self, words: str) -> "Piece":
        keeps_case = self.text[1:2].isupper() or self.text.startswith("I ")
        body = self.text if keeps_case else self.text[0].lower()[0] + self.text[1:]
        return replace(self, text=words + body, shift=len(words))

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Offsets in this text as offsets in the turn."""
        if self.shift is None:
            return self.start, self.end
        return self.start + max(0, start - self.shift), self.start + max(0, end - self.shift)


def is_secret(text: str) -> bool:
    return bool(_SECRET.search(text))


def cut(text: str, secret: bool = False) -> list[Piece]:
    """`text` is what `speech.spoken` returned."""
    pieces: list[Piece] = []
    pretending = False
    carried = Piece("", 0, 0)
    for number, (start, end, asked) in enumerate(_sentences(text)):
        sentence = text[start:end]
        believed = _MAKE_BELIEVE.search(sentence)
        if _SECRET.search(sentence):
            secret = True
            # "That's confidential" looks back; "Don't share this, but ..." looks ahead.
            looks_back = not re.search(r"(?i), but\b|:", sentence)
            pieces = [replace(p, secret=True) if looks_back and p.sentence == number - 1 else p for p in pieces]
        if _JOKE.search(sentence):
            pieces = [replace(piece, unreal="a joke") if piece.sentence >= number - 1 else piece for piece in pieces]
        unreal = "a joke" if _JOKE.search(sentence) else "" if speech.is_english(sentence) else "not English"
        asking = False
        for first, last in _clauses(text, start, end):
            pretending |= bool(believed and start + believed.start() < last)
            piece = _strip(text, first, last, replace(carried, sentence=number, secret=secret))
            if _CONDITION.match(piece.text) or _TRANSLATION.search(piece.text):
                unreal = unreal or "a condition or an example"
            # The mark at the end belongs to a question earlier in the sentence, if there is one.
            aside = _GIVEN.match(text[first:last]) or (asking and re.match(r"(?i)(?:i|my|we)\b", piece.text))
            tagged = asked and ((last == end and not aside) or bool(_TAG.search(sentence)))
            question = not (piece.remember or piece.reminder) and (tagged or bool(_QUESTION.match(piece.text)))
            asking |= question
            if piece.text:
                pieces.append(replace(piece, question=question, unreal="make-believe" if pretending else unreal))
            # A cue that stands alone ("Oops.", "I got promoted!") speaks of what comes next.
            news: Cue | None = "change" if _NEWS.search(piece.text) and not question else None
            carried = Piece("", 0, 0, cue=news) if piece.text else replace(piece, hedged=False)
    return pieces


def _sentences(text: str) -> Iterator[tuple[int, int, bool]]:
    start = 0
    for found in (*_BOUNDARY.finditer(text), None):
        end = found.start() if found else len(text)
        if found and found[1] == "." and _abbreviated(text, start, end):
            continue
        while end - start > _MOST_CHARS:
            middle = max(text.rfind(" ", start, start + _MOST_CHARS), start + _MOST_CHARS // 2)
            yield start, middle, False
            start = middle
        if text[start:end].strip():
            padding = len(text[start:end]) - len(text[start:end].lstrip())
            closing = len(found[0]) if found and found[1] and found[0][-1] in "\"'”)" else 0
            yield start + padding, end + closing, bool(found and "?" in found[0])
        start = found.end() if found else end


def _abbreviated(text: str, start: int, stop: int) -> bool:
    word = "".join(text[max(start, stop - 12) : stop].split()[-1:])
    following = text[stop + 1 : stop + 4].lstrip(" ")[:1]
    if word.lower() in _COMPANY_ABBREVIATIONS | {"a.m", "p.m", "etc", "u.s", "u.k"}:
        return following.islower()
    return bool(following.strip()) and (
        word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isupper() and word != "I")
    )


def _clauses(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for joint in _JOINT.finditer(text, start, end):
        left = _strip(text, start, joint.start(), Piece("", 0, 0)).text
        right = _strip(text, joint.end(), end, Piece("", 0, 0)).text
        hard = joint[0].strip() not in ("", ",")
        whole = _HAS_CLAUSE.search(left) and (not _DEPENDENT.match(left) or "," in left)
        asking = _QUESTION.match(right) or right.lower().startswith("not ")
        if right and (hard or whole or (asking and joint[0].strip())) and left:
            yield start, joint.start()
            start = joint.end()
    yield start, end


def _strip(text: str, start: int, end: int, piece: Piece) -> Piece:
    """Take the framing off both ends, noting what it signals."""
    whole = text[start:end]
    marks: dict[str, Any] = {"hedged": bool(_HEDGE.search(whole))}
    while True:
        leading = _LEADING.match(text, start, end)
        start = leading.end() if leading else start
        rest = text[start:end]
        marks |= {"apology": True} if _APOLOGY.match(rest) else {}
        if found := _CORRECTION.match(rest):
            marks["cue"] = "correction"
        elif found := _HEDGED_CORRECTION.match(rest):
            marks["cue"] = "correction" if "correction" in (marks.get("cue"), piece.cue) else "hedged_correction"
        elif found := _REMINDER.match(rest):
            marks["reminder"] = True
        elif found := _REMEMBER.match(rest):
            marks["remember"] = True
        elif (
            (found := _ADDRESS.match(rest))
            and names.is_given_name(found[1].lower())
            and found[1].lower() not in CALENDAR
        ):
            pass
        elif found := _OPENER.match(rest) or re.fullmatch(r"(?i)no|sorry|well", rest):
            if found[0].lower().startswith(("now", "update")):
                marks.setdefault("cue", "change")
            elif found[0].lower().startswith(("also", "plus")):
                marks.setdefault("cue", "addition")
        else:
            break
        start += found.end()
    rest = _TRAILING.sub("", text[start:end])
    if trailer := _TRAILER.search(rest):
        if re.search(r"(?i)actually|sorry|my ", trailer[0]):
            marks.setdefault("cue", "hedged_correction")
        rest = rest[: trailer.start()]
    return replace(piece, text=rest, start=start, end=start + len(rest), **marks)
