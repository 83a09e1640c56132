"""Reads requests not to be remembered: "don't save this", "please forget my phone number".

A request opens its sentence or its clause, so "I always forget my keys" is none.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from turnkeep_services.language import hidden_text, search_terms, wordlists

Target = Literal["this_turn", "last_turn", "next_turn", "own_detail", "topic"]


@dataclass(frozen=True)
class ForgetRequest:
    start: int
    end: int
    target: Target
    """`own_detail` is "my phone number"; `topic` is "what I said about Anna"."""
    words: str = ""
    """The detail or the topic."""
    may_be_an_answer: bool = False
    """A bare "don't remember that" can also be short for "I don't"."""


def _rule(name: str) -> str:
    return f"(?:{wordlists.pattern('forget_requests', name).pattern})"


_HINT = re.compile(r"forget|remember|memor[yi]|(?:store|save|record|log) (?:th|it|any|what|my|or)")
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\w))+")
_PASTED = re.compile(r":[ \t]{0,4}\n")
_ONLY_OPENERS = re.compile(rf"\W{{0,8}}(?:{_rule('openers')}\b\W{{0,4}}){{0,4}}", re.IGNORECASE)
_NEW_CLAUSE = re.compile(r"(?:[,;(–—]| -) ?(?:(?:but|and|so) )?$", re.IGNORECASE)
_JOINED = re.compile(r" (?:but|and|so) $", re.IGNORECASE)
_REPORTED = wordlists.pattern("forget_requests", "reported")
_FOR_A_WHILE = wordlists.pattern("forget_requests", "for_a_while")
_EMPTY = search_terms.STOP_WORDS | wordlists.words("forget_requests", "empty") | {"off"}

_POLITE = rf"\b(?P<polite>{_rule('polite')} )?"
_KEEP = r"(?:remember|memori[sz]e|store|save|record|log)"
_DO_NOT = r"(?:don'?t|do not|never|(?(polite)not|(?!))|i (?:don'?t|do not) want you to|i'd rather you didn'?t)"
_SAID = r"(?:said|told you|mentioned|wrote|shared)"
_THESE_WORDS = (
    rf"(?:(?P<next>what i(?:'m| am) (?:about|going) to (?:say|tell you)|(?:my|the) next message)"
    rf"|(?P<back>(?:any of )?that|what i (?:just )?{_SAID}|(?:my|the|that) (?:last|previous) message)"
    r"|(?:any of )?this(?: message| part| bit)?|the following|(?P<it>it))"
)
_IN_MEMORY = r"(?: anywhere| (?:in|to) (?:your )?memory)"
_OFF_THE_RECORD = re.compile(
    rf"{_POLITE}(?:{_DO_NOT} (?P<verb>{_KEEP})(?: or {_KEEP})?|(?P<keep>keep|leave)) {_THESE_WORDS}"
    rf"(?P<place>(?(keep) out of (?:your )?memory|{_IN_MEMORY}?))(?:,? please)?(?= ?(?:[,:;)…–—-]|but\b|$))",
    re.IGNORECASE,
)
_UNSAY = re.compile(
    rf"{_POLITE}forget (?P<back>(?:that )?i (?:just |ever )?{_SAID} (?:that|this)|what i just {_SAID}"
    r"|(?:my|that) (?:last|previous) message)(?:,? please)?(?= ?(?:[,;)…–—-]|$))",
    re.IGNORECASE,
)
_WORDS = r"(?P<words>[^,;:()–—]{1,120}?)"
_END = r"(?P<please>,? please)?(?= ?(?:[,;:()–—]|- |$)| (?:because|since|but|and (?!my\b))\b)"
_ABOUT = (
    rf"(?:what|everything|anything|all)(?: that)? (?:i(?:'ve| have)? (?:just )?{_SAID}|you know)(?: earlier)? about"
)
_FORGET = re.compile(
    rf"{_POLITE}(?:forget|stop remembering|(?P<removes>delete|erase|remove)) "
    rf"(?:(?P<explicit>{_ABOUT}|(?:everything|all) about|(?:that )?i (?:ever )?(?:mentioned|told you about)) "
    rf"|(?P<that>that (?=i\b|my\b))|(?P<about>about )|(?=my |where i ))"
    rf"{_WORDS}(?P<place> from (?:your )?memory)?{_END}",
    re.IGNORECASE,
)
_LOOKS_AHEAD = re.compile(r" ?(?:,? ?but\b|:)", re.IGNORECASE)
_LONGEST_LEAD = 300


def may_hold_a_request(text: str) -> bool:
    """A cheap test that nearly every turn fails."""
    return bool(_HINT.search(text.lower()))


def find_requests(text: str) -> list[ForgetRequest]:
    """Find the requests, in order. The text must be the speaker's own words, without what they quote."""
    pasted = _PASTED.search(text)
    # What follows a line that ends in a colon was pasted.
    own_end = pasted.end() if pasted else len(text)
    found: list[ForgetRequest] = []
    for sentence in _SENTENCE.finditer(text, 0, own_end):
        for request in sorted(_read_sentence(sentence[0].rstrip()), key=lambda request: request.start):
            start, end = sentence.start() + request.start, sentence.start() + request.end
            if not found or found[-1].end <= start:
                found.append(replace(request, start=start, end=end))
    return _settle_targets(text, found)


def blank_requests(text: str, requests: list[ForgetRequest]) -> str:
    return hidden_text.blank_spans(text, [(request.start, request.end) for request in requests])


def read_content_words(text: str) -> set[str]:
    return set(search_terms.text_terms(" ".join(word for word in search_terms.split(text) if word not in _EMPTY)))


def _read_sentence(sentence: str) -> Iterator[ForgetRequest]:
    for found in _OFF_THE_RECORD.finditer(sentence):
        is_about_memory = found["place"] or (found["verb"] or "").lower().startswith(("remember", "memori"))
        # "Don't save it" is more often said of a file.
        if _is_addressed_to_us(found) and (is_about_memory or not found["it"]):
            yield from _read_off_the_record(found)
    for found in _UNSAY.finditer(sentence):
        if _is_addressed_to_us(found):
            yield ForgetRequest(*found.span(), "last_turn")
    for found in _FORGET.finditer(sentence):
        if _is_addressed_to_us(found) and _is_meant(found):
            is_own = found["words"].lower().startswith("my ") and not found["that"]
            yield ForgetRequest(*found.span(), "own_detail" if is_own else "topic", found["words"])


def _is_addressed_to_us(found: re.Match[str]) -> bool:
    lead = found.string[max(0, found.start() - _LONGEST_LEAD) : found.start()]
    if _ONLY_OPENERS.fullmatch(lead):
        return True
    if ":" in lead or _REPORTED.search(lead):
        return False
    return bool(_NEW_CLAUSE.search(lead) or (found["polite"] and _JOINED.search(lead)))


def _read_off_the_record(found: re.Match[str]) -> Iterator[ForgetRequest]:
    is_bare = not found["polite"] and not found["place"] and bool(re.match(r"(?i)(?:don'?t|never) remember", found[0]))
    lead, rest = found.string[max(0, found.start() - 5) : found.start()], found.string[found.end() : found.end() + 10]
    points_back = bool(found["back"] or found["it"])
    # "I saw the film, but don't remember it" has only left out its "I".
    if is_bare and points_back and (_JOINED.search(lead) or "sorry" in rest.lower()):
        return
    target: Target = "this_turn"
    if found["next"]:
        target = "next_turn"
    elif points_back and not _LOOKS_AHEAD.match(rest):
        target = "last_turn"
    yield ForgetRequest(*found.span(), target, may_be_an_answer=is_bare)


def _is_meant(found: re.Match[str]) -> bool:
    """Tell a request from a turn of phrase, such as "Forget my diet, let's have pizza"."""
    if _FOR_A_WHILE.search(found.string, found.start(), found.end() + 30):
        return False
    if found["removes"]:
        # "Remove my phone number" is more often said of a draft.
        return bool(found["place"])
    if found["polite"] or found["please"] or found["place"] or found["explicit"]:
        return True
    lead = found.string[: found.start()]
    is_whole_sentence = found.end() == len(found.string) and bool(_ONLY_OPENERS.fullmatch(lead))
    return is_whole_sentence and not (found["about"] and not found["words"].lower().startswith("my "))


def _settle_targets(text: str, requests: list[ForgetRequest]) -> list[ForgetRequest]:
    """Take "that" for this turn if it has said something by then, and "this" for the last one if it says nothing."""
    if not requests:
        return []
    rest = blank_requests(text, requests)
    words = (word for word in re.finditer(r"\S+", rest) if read_content_words(word[0]))
    first_word = next(words, None)
    settled = []
    for request in requests:
        target = request.target
        said_before = first_word is not None and first_word.start() < request.start
        said_after = first_word is not None and not said_before
        if (target == "last_turn" and said_before) or (target == "next_turn" and said_after):
            target = "this_turn"
        elif target == "this_turn" and not first_word and not _LOOKS_AHEAD.match(text, request.end):
            target = "last_turn"
        settled.append(replace(request, target=target))
    return settled
