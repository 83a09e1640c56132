"""Cuts a turn into labelled pieces: at the ends of sentences, and where the clause model says a clause starts."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from turnkeep_services.extraction.rules.text import speech
from turnkeep_services.extraction.rules.text.pieces import Piece, is_secret, strip_framing
from turnkeep_services.extraction.rules.text.tagging import ClauseLabel, Tagging
from turnkeep_services.language import wordlists
from turnkeep_services.language.english import is_english

_ABBREVIATIONS = wordlists.words("discourse", "abbreviations") - {"no"}
_CLOSING_ABBREVIATIONS = wordlists.words("discourse", "company_abbreviations") | {"a.m", "p.m", "etc", "u.s", "u.k"}
_NEWS, _JOKE = wordlists.pattern("discourse", "news"), wordlists.pattern("discourse", "jokes")
_FUNCTION_WORDS = wordlists.words("discourse", "function_words")
_CLAUSE_OPENERS = wordlists.words("discourse", "clause_openers")

_SENTENCE_END = re.compile(
    r"(?<![.!?…])([.!?…]++)[\"'”)]*+(?=\s|$)|\n++|(?<![\U0001f300-\U0001faff])[\U0001f300-\U0001faff]++(?= ?[A-Z])"
)
_QUESTION = wordlists.pattern("discourse", "questions")
_WISH = wordlists.pattern("discourse", "wishes")
_COUNTERFACTUAL = wordlists.pattern("discourse", "counterfactuals")
_LINKER = re.compile(r"(?i)\W*(?:(?:and|but|so|then|plus|also|n) )*")
_RELATIVE = re.compile(r"(?i)\A\W*(?:who|whose|which(?! one)|where(?= (?:i|we|he|she|they)\b))\b")
_ASKING_WHICH = re.compile(r"(?i)which\b(?! (?:i|we|he|she|they|my|our)\b)")
_HELPERS = ("have", "has", "had", "was", "were")
_OWN_SUBJECT = re.compile(r"(?i)(?:i|im|ive|we|my|our|he|hes|she|shes|they)\b")
# Longer than this, a run of words without punctuation is cut at a space, to bound the parser's work.
_MOST_CHARS = 600
_MOST_FRAGMENT_WORDS = 3


@dataclass(frozen=True)
class SentenceSpan:
    start: int
    end: int
    asked: bool


@dataclass(frozen=True)
class _Stretch:
    start: int
    end: int
    label: ClauseLabel
    aside_only: bool = False
    """Only a relative clause in it is worth keeping."""


def split_sentences(text: str) -> Iterator[SentenceSpan]:
    """A quotation is part of the sentence that quotes it, whatever marks it holds."""
    start, masked = 0, speech.mask_quotations(text)
    for found in (*_SENTENCE_END.finditer(masked), None):
        end = found.start() if found else len(text)
        if found and found[1] == "." and _is_abbreviation(text, start, end):
            continue
        while end - start > _MOST_CHARS:
            middle = max(text.rfind(" ", start, start + _MOST_CHARS), start + _MOST_CHARS // 2)
            yield SentenceSpan(start, middle, False)
            start = middle
        if words := text[start:end].lstrip():
            closes_bracket = found and found[1] and found[0][-1] in "\"'”)"
            last = found.end() if found and closes_bracket else end
            yield SentenceSpan(end - len(words), last, bool(found and "?" in found[0]))
        start = found.end() if found else end


def _is_abbreviation(text: str, start: int, stop: int) -> bool:
    word = "".join(text[max(start, stop - 12) : stop].split()[-1:])
    following = text[stop + 1 : stop + 4].lstrip(" ")[:1]
    word = word.lstrip("(")
    if word.lower() in _CLOSING_ABBREVIATIONS:
        return following.islower()
    is_initial = len(word) == 1 and word.isupper() and word != "I"
    return bool(following.strip()) and (word.lower() in _ABBREVIATIONS or is_initial)


def cut_pieces(text: str, tagging: Tagging, is_verb: Callable[[str], bool], secret: bool) -> list[Piece]:
    """`secret` says that an earlier turn asked for confidence."""
    pieces: list[Piece] = []
    carried, masked = Piece("", 0, 0), speech.mask_quotations(text)
    for number, sentence in enumerate(split_sentences(text)):
        words = text[sentence.start : sentence.end]
        if is_secret(words):
            secret = True
            # "That's confidential" looks back; "Don't share this, but ..." looks ahead.
            if not re.search(r"(?i), but\b|:", words):
                _amend_sentence(pieces, number - 1, lambda piece: replace(piece, secret=True))
        if _JOKE.search(words):
            _amend_sentence(pieces, number - 1, lambda piece: replace(piece, unreal="a joke"))
        unreal = _why_unreal(words)
        for stretch in _cut_sentence(masked, sentence, tagging, is_verb):
            blank = replace(carried, sentence=number, secret=secret, label=stretch.label, unreal=unreal)
            piece = strip_framing(text, stretch.start, stretch.end, blank)
            # A cue that stands alone ("Oops.", "I got promoted!") speaks of what comes next.
            if not piece.text:
                carried = replace(piece, hedged=False, typed=None)
                continue
            asked = stretch.aside_only or _is_question(piece, sentence.asked and stretch.end == sentence.end)
            if speech.is_quotation(piece.text):
                piece = replace(piece, unreal="a quotation")
            elif _WISH.match(piece.text):
                piece = replace(piece, unreal="a wish for the listener")
            names = tuple(tagging.find_lower_case_names(piece.start, piece.end))
            pieces.append(replace(piece, question=asked, names=names))
            carried = Piece("", 0, 0, cue="change" if _NEWS.search(piece.text) and not asked else None)
    return pieces


def _amend_sentence(pieces: list[Piece], number: int, amend: Callable[[Piece], Piece]) -> None:
    """Change the pieces of the latest sentence, if it has this number."""
    at = len(pieces)
    while at and pieces[at - 1].sentence == number:
        at -= 1
        pieces[at] = amend(pieces[at])


def _why_unreal(sentence: str) -> str:
    if _JOKE.search(sentence):
        return "a joke"
    if _COUNTERFACTUAL.match(sentence):
        return "only imagined"
    return "" if is_english(sentence) else "not English"


def _is_question(piece: Piece, ends_with_mark: bool) -> bool:
    if piece.remember or piece.reminder:
        return False
    # In "which beers are safe, since I'm coeliac?", the mark belongs to the clause before.
    states_something = piece.label.is_kept and _OWN_SUBJECT.match(piece.text)
    return bool(_QUESTION.match(piece.text)) or (ends_with_mark and not states_something)


def _cut_sentence(
    text: str, sentence: SentenceSpan, tagging: Tagging, is_verb: Callable[[str], bool]
) -> list[_Stretch]:
    """A clause that cannot stand alone stays with the one before it."""
    bounds = [sentence.start, *_find_cuts(text, sentence, tagging), sentence.end]
    stretches: list[_Stretch] = []
    for start, end in pairwise(bounds):
        label, words = tagging.label_span(start, end), text[start:end]
        if not stretches:
            stretches.append(_Stretch(start, end, label))
            continue
        last = stretches[-1]
        inside_quotation = text[start - 1] == speech.QUOTED
        both_kept = last.label.is_kept and label.is_kept and last.label.is_passing == label.is_passing
        both_dropped = not last.label.is_kept and not label.is_kept and words.lower().startswith("not ")
        is_the_question = sentence.asked and end == sentence.end and _ASKING_WHICH.match(words)
        leans = both_kept and not is_the_question and _leans_on_clause_before(words, is_verb)
        if inside_quotation or both_dropped or leans:
            stretches[-1] = replace(last, end=end, label=tagging.label_span(last.start, end))
        elif label.is_kept and not last.label.is_kept and not last.label.is_foreign and _RELATIVE.match(words):
            stretches[-1] = _Stretch(last.start, end, label, aside_only=True)
        else:
            stretches.append(_Stretch(start, end, label))
    return stretches


def _find_cuts(text: str, sentence: SentenceSpan, tagging: Tagging) -> list[int]:
    starts = tagging.find_clause_starts(sentence.start, sentence.end)
    is_punctuated = text[sentence.start].isupper() and text[sentence.end : sentence.end + 1] in (".", "!", "?")
    if not is_punctuated:
        return starts
    # Whoever punctuates also marks a new clause, with a sign or with a word such as "and" or "when".
    return [at for at in starts if not text[at - 2].isalnum() or _first_word(text, at) in _CLAUSE_OPENERS]


def _first_word(text: str, start: int) -> str:
    return re.split(r"\W", text[start : start + 20], maxsplit=1)[0].lower()


def _leans_on_clause_before(clause: str, is_verb: Callable[[str], bool]) -> bool:
    """True of "who lives in Cork", "and teach hockey" and "mostly birds", which have no subject of their own."""
    words = _LINKER.sub("", clause, count=1).split()
    if not words or _RELATIVE.match(clause):
        return True
    if _OWN_SUBJECT.match(words[0]):
        return False
    starts_with_verb = words[0].islower() and (words[0] not in _FUNCTION_WORDS or words[0] in _HELPERS)
    return len(words) <= _MOST_FRAGMENT_WORDS or words[0] == "not" or (starts_with_verb and is_verb(words[0]))
