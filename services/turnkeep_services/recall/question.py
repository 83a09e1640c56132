"""What a question says about itself: its class, its subject, and the filters in its plain words. Pure."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from turnkeep_schemas.claims import Tense
from turnkeep_schemas.recall import QuestionClass
from turnkeep_services.language import date_parsing, date_wording, wordlists

_SMALL_TALK = re.compile(rf"\A(?:\W*(?:{wordlists.pattern('questions', 'small_talk').pattern})\b)+\W*", re.IGNORECASE)
_PAST, _PRESENT = wordlists.pattern("questions", "past"), wordlists.pattern("questions", "present")
_TEMPORAL, _EVENT = wordlists.pattern("questions", "temporal"), wordlists.pattern("questions", "event")
_ORDERING = wordlists.pattern("questions", "ordering")
_ADVICE, _AN_ANSWER = wordlists.pattern("questions", "advice"), wordlists.pattern("questions", "an_answer")
_PERSONAL, _HOP = wordlists.pattern("questions", "personal"), wordlists.pattern("questions", "hop")
_FOOD = wordlists.pattern("questions", "food")
_LOOKS_AHEAD = re.compile(r"(?i)\b(?:will|going to|next|tomorrow|upcoming|(?:do|am|is|are) (?:i|we|my|there))\b")
_IN_THE_PAST = re.compile(r"(?i)\b(?:did|was|were|happened)\b")
_IN_THE_FUTURE = re.compile(r"(?i)\b(?:will|going to|next|tomorrow|upcoming|plans?|planning)\b")
_OPEN_RANGE = re.compile(r"(?i)(?<!day )(?<!week )(?<!end )(?<!month )\b(before|until|after|since) (?=(?:the )?\S+$)")
_ASKED_NOUN = re.compile(r"(?i)\b(?:which|what|list|all|any|many)(?: of)?(?: all)?(?: my| the| our| other)? (\w+)")
_TYPE_NOUNS = {name: wordlists.split(nouns) for name, nouns in wordlists.load("questions")["types"].items()}
_DOMAIN_WORDS = wordlists.groups("questions", "domains")
_ASKED_DOMAIN = re.compile(
    r"(?i)\b(?:about|regarding|concerning|related to)(?: my| our)? (\w+)\W*$|\b(\w+)[- ]related\b|^\W*my (\w+)\W*$"
    r"|\b(\w+) (?:facts|matters|details|issues|situation|history|info|information|notes)\b"
    r"|\b(?:what|who) are (?:my|our) (\w+)\W*$"
)


@dataclass(frozen=True)
class Known:
    """The names that this user's memory has, for a question to use."""

    speakers: Collection[str] = ()
    channels: Collection[str] = ()
    types: Collection[str] = ()
    domains: Collection[str] = ()


@dataclass(frozen=True)
class Question:
    text: str
    topic: str
    """Without the speakers' names. In a chat, a name stands in the other person's turns, so it would mislead."""
    speakers: tuple[str, ...] = ()
    past: bool = False
    """It asks what used to be so."""
    present: bool = False
    asks_when: bool = False
    start: datetime | None = None
    end: datetime | None = None
    types: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    channel: str | None = None

    @property
    def tense(self) -> Tense:
        if self.past or _IN_THE_PAST.search(self.text):
            return "past"
        return "future" if _IN_THE_FUTURE.search(self.text) else "current"

    @property
    def wants_advice(self) -> bool:
        """It asks for a suggestion, on which the asker's likes and limits bear."""
        return bool(_ADVICE.search(self.text))

    @property
    def is_about_food(self) -> bool:
        return bool(_FOOD.search(self.text))

    @property
    def is_personal(self) -> bool:
        """It is about the asker, a speaker or an earlier answer, and so is meant for the memory."""
        has_a_filter = bool(self.speakers or self.domains or self.channel)
        return has_a_filter or self.recalls_an_answer or bool(_PERSONAL.search(self.text))

    @property
    def may_need_a_hop(self) -> bool:
        """ "Does Anna ski?" is answered by Anna's own facts. "What does Anna's firm make?" is not."""
        return bool(_HOP.search(self.text)) or len(self.text.split()) <= 2

    @property
    def recalls_an_answer(self) -> bool:
        """It asks what the assistant once said."""
        return bool(_AN_ANSWER.search(self.text))

    def classify(self, names_an_entity: bool) -> QuestionClass:
        if self.start or self.end or self.past or self.present or self.asks_when:
            return "temporal"
        return "event" if _EVENT.search(self.text) else "entity" if names_an_entity or self.types else "general"


def is_small_talk(text: str) -> bool:
    return len(text) < 80 and bool(_SMALL_TALK.fullmatch(text))


def read_question(text: str, now: datetime, known: Known) -> Question:
    topic, channels = _without(text, known.channels, r"\b(?:in|on|from) (?:the |my )?(?:channel {0}|{0} channel|#{0})")
    topic, speakers = _without(topic, known.speakers, r"(?<!\w){0}(?:['’]s)?")
    present = bool(_PRESENT.search(text))
    nouns = {noun.casefold() for noun in _ASKED_NOUN.findall(text)}
    spheres = {word.casefold() for found in _ASKED_DOMAIN.findall(text) for word in found}
    spheres |= {_DOMAIN_WORDS.get(word, word) for word in spheres}
    asked = Question(
        text,
        topic if any(character.isalnum() for character in topic) else text,
        speakers,
        past=bool(_PAST.search(text)) and not present,
        present=present,
        asks_when=bool(_TEMPORAL.search(text) or _ORDERING.search(text)),
        types=tuple(name for name in sorted(known.types) if nouns & {name, f"{name}s", *_TYPE_NOUNS.get(name, ())}),
        domains=tuple(name for name in sorted(known.domains) if name.casefold() in spheres and name != "general"),
        channel=channels[0] if len(channels) == 1 else None,
    )
    return _with_period(asked, now)


def _without(text: str, names: Iterable[str], frame: str) -> tuple[str, tuple[str, ...]]:
    """The text without the names that stand in it in this frame, and those names."""
    named = []
    for name in names:
        if name.casefold() in text.casefold():
            text, found = re.subn(rf"(?i){frame.format(re.escape(name))}(?!\w)", "", text)
            named += [name] * bool(found)
    return text, tuple(named)


def _with_period(asked: Question, now: datetime) -> Question:
    text = asked.text[:1000]
    # The date reader knows "in 2020", and the same year after these words.
    bounds = re.sub(r"(?i)\b(before|until|after) (?=\d{4}\b)", r"\1 in ", text)
    if not (when := date_parsing.find(bounds, now, "future" if _LOOKS_AHEAD.search(text) else "past")):
        return asked
    start, end = when.moment, when.moment + date_wording.period_length(when.precision)
    lead = _OPEN_RANGE.search(bounds[: when.start] + "x") or re.match(r"(?i)(since|until) ", bounds[when.start :])
    match lead and lead[1].lower():
        case "before":
            return replace(asked, end=start)
        case "until":
            return replace(asked, end=end)
        case "after":
            return replace(asked, start=end)
        case "since":
            return replace(asked, start=start)
    return replace(asked, start=start, end=end)
