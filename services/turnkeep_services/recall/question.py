"""What a question says about itself: its class, and the time that it asks about. Pure."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from turnkeep_schemas.recall import QuestionClass
from turnkeep_services import dating, wordlists
from turnkeep_services.extraction import dates

_SMALL_TALK = re.compile(rf"(?:\W*(?:{wordlists.pattern('questions', 'small_talk').pattern})\b)+\W*", re.IGNORECASE)
_PAST, _PRESENT = wordlists.pattern("questions", "past"), wordlists.pattern("questions", "present")
_TEMPORAL, _EVENT = wordlists.pattern("questions", "temporal"), wordlists.pattern("questions", "event")
_LOOKS_AHEAD = re.compile(r"(?i)\b(?:will|going to|next|tomorrow|upcoming|(?:do|am|is|are) (?:i|we|my|there))\b")


@dataclass(frozen=True)
class Question:
    text: str
    topic: str
    """Without the speakers' names. In a chat, a name stands in the other person's turns, so it would mislead."""
    speakers: tuple[str, ...] = ()
    past: bool = False
    """It asks what used to be so."""
    present: bool = False
    period: tuple[datetime, datetime] | None = None

    @property
    def asks_when(self) -> bool:
        return bool(_TEMPORAL.search(self.text))

    def classify(self, names_an_entity: bool) -> QuestionClass:
        if self.period or self.past or self.present or self.asks_when:
            return "temporal"
        return "event" if _EVENT.search(self.text) else "entity" if names_an_entity else "general"


def is_small_talk(text: str) -> bool:
    return len(text) < 80 and bool(_SMALL_TALK.fullmatch(text))


def read(text: str, now: datetime, speakers: Iterable[str] = ()) -> Question:
    when = dates.find(text[:1000], now, "future" if _LOOKS_AHEAD.search(text) else "past")
    period = (when.moment, when.moment + dating.length(when.precision)) if when else None
    present = bool(_PRESENT.search(text))
    topic, named = text, []
    for speaker in speakers:
        topic, found = re.subn(rf"(?i)(?<!\w){re.escape(speaker)}(?:['’]s)?(?!\w)", "", topic)
        named += [speaker] * bool(found)
    topic = topic if any(character.isalnum() for character in topic) else text
    return Question(text, topic, tuple(named), bool(_PAST.search(text)) and not present, present, period)
