"""Themes that recur across conversations. Pure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from turnkeep_infra.postgres.queries.patterns import ThemeFactRow
from turnkeep_services.language import date_wording, wordlists
from turnkeep_services.language.secrets import mask_secrets

_VAGUE = wordlists.words("worth", "vague") | wordlists.words("worth", "moods")
_MOST_A_CHANNEL = 20
_SAME_THEME = 0.7


@dataclass(frozen=True)
class Theme:
    channel: UUID
    label: str
    facts: list[ThemeFactRow]
    conversations: int

    @property
    def text(self) -> str:
        first, last = (
            date_wording.write_date(pick(fact["occurred_at"] for fact in self.facts), "month") for pick in (min, max)
        )
        when = f"in {first}" if first == last else f"from {first} to {last}"
        latest = max(self.facts, key=lambda fact: (fact["occurred_at"], fact["text"]))["text"]
        spread = f"{len(self.facts)} facts in {self.conversations} conversations"
        return f"“{self.label}” keeps coming up: {spread}, {when}. The latest: {mask_secrets(latest)}"


def themes(facts: Sequence[ThemeFactRow], least: int) -> list[Theme]:
    """A name or a topic in at least so many facts and conversations. Of two that share most facts, the larger."""
    groups: defaultdict[tuple[UUID, str], list[ThemeFactRow]] = defaultdict(list)
    for fact in facts:
        topic = fact["topic"] if fact["topic"].isalpha() and fact["topic"] not in _VAGUE else ""
        named = any(topic in name.casefold() for name in fact["names"])
        for label in {*fact["names"], *([topic] if topic and not named and topic in fact["text"].casefold() else [])}:
            groups[fact["channel_id"], label].append(fact)
    found: list[Theme] = []
    for (channel, label), members in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])):
        conversations = {conversation for fact in members for conversation in fact["conversations"]}
        if min(len(members), len(conversations)) < least:
            continue
        own = {fact["id"] for fact in members}
        earlier = [{fact["id"] for fact in theme.facts} for theme in found if theme.channel == channel]
        if len(earlier) < _MOST_A_CHANNEL and all(len(own & other) < _SAME_THEME * len(own) for other in earlier):
            found.append(Theme(channel, label, members, len(conversations)))
    return found
