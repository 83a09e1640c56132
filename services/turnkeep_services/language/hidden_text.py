"""Text inside tags that keep it out of memory: a model's thinking, a harness's reminders, and our own context block."""

import re

Span = tuple[int, int]

# A tag between backticks is being talked about.
_TAG = re.compile(
    r"(?!(?<=`)<[^<>]{1,20}>`)"
    r"<(?P<closes>/?)(?P<name>think|thinking|system[-_]reminder|private|turnkeep[-_]memory)"
    r"(?:\s[^<>=]{1,40}=[^<>]{0,200})?\s?(?<!/)>",
    re.IGNORECASE,
)


def find_hidden(text: str) -> list[Span]:
    """The spans of the outermost tags with all that they hold. One that is never closed runs to the end."""
    if "<" not in text:
        return []
    spans = []
    start, name, depth = 0, "", 0
    for tag in _TAG.finditer(text):
        if not depth and not tag["closes"]:
            start, name, depth = tag.start(), tag["name"].lower(), 1
        elif depth and tag["name"].lower() == name:
            depth += -1 if tag["closes"] else 1
            if not depth:
                spans.append((start, tag.end()))
    if depth:
        spans.append((start, len(text)))
    return spans


def remove_hidden(text: str) -> str:
    if not (spans := find_hidden(text)):
        return text
    starts, ends = [0, *(end for _, end in spans)], [*(start for start, _ in spans), len(text)]
    kept = (text[start:end].strip() for start, end in zip(starts, ends, strict=True))
    return " ".join(filter(None, kept))


def blank_hidden(text: str) -> str:
    return blank_spans(text, find_hidden(text))


def blank_spans(text: str, spans: list[Span]) -> str:
    """Put line breaks in place of spans that are in order. The length stays, so offsets into the text hold."""
    parts, position = [], 0
    for start, end in spans:
        parts += [text[position:start], "\n" * (end - start)]
        position = end
    return "".join([*parts, text[position:]])
