"""Cutting a text into sections, which joined give it back. Pure."""

import re

from turnkeep_services.documents.front_matter import blank_front_matter
from turnkeep_services.language import hidden_text, secrets

_SECTION_CHARS = 1500
# Code that is cut off from its fence would be read as prose, so it is kept whole for far longer.
_CODE_CHARS = 100_000
_BLOCK = re.compile(
    r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1[^\n]*|\Z)\s*|.+?(?:\n\s*\n|\n(?=#|```|~~~)|\Z)", re.DOTALL | re.MULTILINE
)
_HEADING = re.compile(r"#{1,6} ")
_BREAKS = (re.compile(r"[.!?。！？]\s*\n"), re.compile(r"[.!?]\s+|[。！？]"), re.compile(r"\s+"))
_WRAPPED_CHARS = 50
_LINE_END = re.compile(r"^(?![ \t]*[#|])([^\n]*[^\s.!?:]) ?\n(?=[ \t]*([^\s#|>*•-]))(?![ \t]*\d+[.)] )", re.MULTILINE)


def split(text: str) -> list[str]:
    """A section begins at a heading, or at a paragraph once the one before is full."""
    found: list[str] = []
    unbroken, position = _mark_unbroken(text), 0
    for block in _BLOCK.finditer(text):
        for piece in _cut(block[0], _CODE_CHARS if block[1] else _SECTION_CHARS):
            last = found[-1] if found else ""
            only_headings = all(_HEADING.match(line) for line in last.splitlines() if line.strip())
            fits = len(last) + len(piece) <= _SECTION_CHARS and not _HEADING.match(piece)
            blank = not piece.strip() and len(last) < _CODE_CHARS
            goes_on = unbroken[position] and len(last) < _CODE_CHARS
            position += len(piece)
            if found and (fits or blank or goes_on or (only_headings and len(last) < _SECTION_CHARS)):
                found[-1] += piece
            else:
                found.append(piece)
    return [section for section in found if section.strip()]


def _mark_unbroken(text: str) -> bytearray:
    """Mark the places inside a secret or between hiding tags. Cut off from its start, neither would be recognized."""
    spans = [(secret.start, secret.end) for secret in secrets.find_secrets(text)]
    spans += [(start, end) for start, end in hidden_text.find_hidden(text) if text.endswith(">", start, end)]
    marks = bytearray(len(text) + 1)
    for start, end in spans:
        marks[start + 1 : end] = b"\x01" * (end - start - 1)
    return marks


def _cut(block: str, size: int) -> list[str]:
    pieces, start = [], 0
    while len(block) - start > size:
        ends = ([mark.end() for mark in rule.finditer(block, start + size // 3, start + size)] for rule in _BREAKS)
        end = next((marks[-1] for marks in ends if marks), start + size)
        pieces.append(block[start:end])
        start = end
    return [*pieces, block[start:]]


def as_prose(section: str) -> str:
    """At the same length, with the lines of a wrapped sentence joined. In a chat, a line's end ends a sentence."""

    def joined(line: re.Match[str]) -> str:
        wrapped = len(line[1]) >= _WRAPPED_CHARS or line[2].islower() or line[1].endswith(",")
        return line[0].replace("\n", " ") if wrapped else line[0]

    return _LINE_END.sub(joined, blank_front_matter(section))
