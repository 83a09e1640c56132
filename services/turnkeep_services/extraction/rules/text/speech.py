"""Blanks what a turn holds but its speaker does not say: code, markup and quoted lines."""

import re
from collections.abc import Iterable

from turnkeep_services.language import wordlists

_FLAGS = re.DOTALL | re.MULTILINE | re.IGNORECASE
_TAG = re.compile(r"<(/?)([a-z][\w-]{1,40})(?: [^<>\n]{0,200})?>", re.IGNORECASE)
# Of a Markdown link, the label is part of its sentence and the address is not.
_LINK = re.compile(r"(?<![!\w\]])\[([^\[\]\n]{1,200})\]\((?:[^()\n]|\([^()\n]{0,100}\)){1,500}+\)")
_MOST_MARKED_UP_CHARS = 20_000

_NOT_SPEECH = {
    "recalled memory": re.compile(r"<(turnkeep[-_]memory)\b.*?(?:</\1>|\Z)", _FLAGS),
    "code": re.compile(r"(```|~~~).*?(?:\1|\Z)", _FLAGS),
    "markup": _TAG,
    "a line of code": re.compile(
        r"^(?:(?: {4}|\t)(?![ \t]*[-*•\d])|[ \t]*(?://|# |\$ |>>> ))[^\n]*"
        r"|^[^\n]{0,200}(?:[{}]|\);|\w\([^\n()]{0,200}\):?|\w = [\"'\[][^\n]{0,200})[ \t]*$",
        re.MULTILINE,
    ),
    "a quotation": re.compile(r"^[ \t]*>[^\n]*", re.MULTILINE),
    "a forwarded message": re.compile(
        r"^(?:-{2,} ?(?:forwarded|original) message|from: [^\n]*\n(?:to|sent|date|subject):|dear \w[^\n]{0,40},$).*",
        _FLAGS,
    ),
    "another speaker's line": re.compile(r"^[ \t]*\[[^\[\]\n]{1,60}\](?: [^:\n]{1,40})?:[^\n]*", re.MULTILINE),
    "an aside in brackets": re.compile(r"\[[^\[\]\n]{0,500}\]"),
}
_QUOTED = re.compile(
    r'"[^"]{1,2000}"|“[^“”]{1,2000}”|`[^`\n]{1,500}`|(?<![\w])\'(?:[^\'\n]|(?<=\w)\'(?=\w)){1,500}\'(?!\w)'
)
_SENTENCE_LIKE = re.compile(r"\b(?:I|i|[Ww]e|[Mm]y|is|are|was|has)\b")
_TITLE_WORDS = 8

QUOTED = "_"


def spoken(content: str) -> tuple[str, list[tuple[str, str]]]:
    """The text at the same length, with line breaks where it was blanked; and what was blanked, with why."""
    skipped = []
    text = content.replace("’", "'").replace("\r", "\n").replace("\u00a0", " ")
    text = _LINK.sub(lambda link: f" {link[1]}".ljust(len(link[0])), text)
    for why, rule in _NOT_SPEECH.items():
        spans = _find_elements(text) if rule is _TAG else [found.span() for found in rule.finditer(text)]
        skipped += [(content[start:end].strip(), why) for start, end in spans if text[start:end].strip()]
        text = _blank_spans(text, spans)
    return text, skipped


def _find_elements(text: str) -> list[tuple[int, int]]:
    """From each opening tag to the next that closes it, in one pass. A tag that is never closed is left."""
    opened: dict[str, int] = {}
    spans: list[tuple[int, int]] = []
    for tag in _TAG.finditer(text):
        name = tag[2].lower()
        if not tag[1]:
            opened.setdefault(name, tag.start())
        elif name in opened and tag.start() - (start := opened.pop(name)) <= _MOST_MARKED_UP_CHARS:
            while spans and spans[-1][1] > start:
                start = min(start, spans.pop()[0])
            spans.append((start, tag.end()))
    return spans


def _blank_spans(text: str, spans: list[tuple[int, int]]) -> str:
    parts, position = [], 0
    for start, end in spans:
        parts += [text[position:start], "\n" * (end - start)]
        position = end
    return "".join(parts) + text[position:]


def mask_quotations(text: str) -> str:
    """The text at the same length, with `QUOTED` for each character between quotation marks."""
    return _QUOTED.sub(lambda found: found[0][0] + QUOTED * (len(found[0]) - 2) + found[0][-1], text)


def blank_quotations(text: str) -> str:
    """The text at the same length, without the sentences that it quotes."""
    return _QUOTED.sub(lambda found: "\n" * len(found[0]) if is_quotation(found[0]) else found[0], text)


def is_quotation(text: str) -> bool:
    return bool(_QUOTED.fullmatch(text)) and not _is_title(text[1:-1])


def _is_title(quoted: str) -> bool:
    words = quoted.split()
    capitals = sum(word[0].isupper() for word in words if word != "I")
    return len(words) <= _TITLE_WORDS and (not _SENTENCE_LIKE.search(quoted) or capitals * 3 >= len(words) * 2)


def without_address(text: str, listeners: Iterable[str]) -> str:
    """Blanks the name of whoever is spoken to, in full or cut short: "Thanks, Mel!"."""
    forms = {name[:length] for name in listeners for length in range(min(3, len(name)), len(name) + 1)}
    if not forms:
        return text
    name = wordlists.any_of(forms)
    rule = rf"(?:^|(?<=[.!?] )){name},|, {name}(?=\s*(?:[.!?,-]|$))|(?<=Hey ){name}\b|(?<=Hi ){name}\b"
    return re.sub(rule, lambda found: " " * len(found[0]), text)
