"""Fits sections of lines into a budget of tokens. Pure."""

from collections.abc import Iterable
from uuid import UUID

from turnkeep_services.recall import context
from turnkeep_services.views.context.lines import Line

OPEN, CLOSE = "<turnkeep-memory>", "</turnkeep-memory>"


class Block:
    def __init__(self, max_tokens: int) -> None:
        self._max_tokens = max_tokens
        self.room = max_tokens - context.tokens(f"{OPEN}\n{CLOSE}")
        self.facts: list[UUID] = []

    def take_line(self, text: str) -> list[str]:
        """The line, if there is room for it."""
        size = context.tokens(text) + 1
        if size > self.room:
            return []
        self.room -= size
        return [text]

    def take_section(self, heading: str, offered: Iterable[Line], share: float = 1.0) -> list[Line]:
        """The lines that fit, in the order offered, with at most `share` of the budget. No fact is taken twice."""
        allowed = min(self.room, int(share * self._max_tokens))
        used, taken = context.tokens(heading) + 1, []
        for line in offered:
            size = context.tokens(context.one_line(line.text)) + 1
            is_new = line.fact not in self.facts and line not in taken
            if is_new and used + size <= allowed and (not line.follows or line.follows in self.facts):
                used += size
                taken.append(line)
                self.facts += [line.fact] if line.fact else []
        if taken:
            self.room -= used
        return taken

    def take_run(self, heading: str, offered: list[Line], share: float) -> list[Line]:
        """The first lines, up to one that does not fit. A transcript must have no gaps, and may repeat itself."""
        allowed = min(self.room, int(share * self._max_tokens))
        used, taken = context.tokens(heading) + 1, []
        for line in offered:
            size = context.tokens(context.one_line(line.text)) + 1
            if used + size > allowed:
                break
            used += size
            taken.append(line)
        if taken:
            self.room -= used
        return taken


def write_section(heading: str, lines: list[Line]) -> list[str]:
    return [heading, *(context.one_line(line.text) for line in lines)] if lines else []
