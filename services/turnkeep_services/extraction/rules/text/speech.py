"""Blanks what a turn holds but its speaker does not say: code, quotations and pasted material."""

import re
from collections.abc import Iterable

from turnkeep_services.language import wordlists

_FOREIGN = wordlists.words("discourse", "foreign")
_ENGLISH = wordlists.words("discourse", "function_words")
_FLAGS = re.DOTALL | re.MULTILINE | re.IGNORECASE

_NOT_SPEECH = {
    "recalled memory": re.compile(r"<(turnkeep[-_]memory)\b.*?(?:</\1>|\Z)", _FLAGS),
    "code": re.compile(r"(```|~~~).*?(?:\1|\Z)", _FLAGS),
    "markup": re.compile(r"<([a-z][\w-]{1,40})(?: [^<>\n]{0,200})?>.{0,20000}?</\1>", _FLAGS),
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
    "an aside in brackets": re.compile(r"\[[^\[\]\n]{0,500}\]"),
}
_QUOTED = re.compile(
    r'"[^"]{1,2000}"|“[^“”]{1,2000}”|`[^`\n]{1,500}`|(?<![\w])\'(?:[^\'\n]|(?<=\w)\'(?=\w)){1,500}\'(?!\w)'
)
_SENTENCE_LIKE = re.compile(r"\b(?:I|i|[Ww]e|[Mm]y|is|are|was|has)\b")
_MATERIAL = wordlists.pattern("discourse", "material")
_OWN_DOING = re.compile(r"\b(?:i|we)\b(?!\s+say)[^.!?\n]*$", re.IGNORECASE)
_TITLE_WORDS = 8


def spoken(content: str) -> tuple[str, list[tuple[str, str]]]:
    """The text at the same length, with line breaks where it was blanked; and what was blanked, with why."""
    skipped = []
    text = content.replace("’", "'").replace("\r", "\n").replace("\u00a0", " ")

    def blank(start: int, end: int, why: str) -> None:
        nonlocal text
        if text[start:end].strip():
            skipped.append((content[start:end].strip(), why))
        text = text[:start] + "\n" * (end - start) + text[end:]

    for why, rule in _NOT_SPEECH.items():
        for found in list(rule.finditer(text)):
            blank(*found.span(), why)
    quotations = [found for found in _QUOTED.finditer(text) if not _is_title(found[0][1:-1])]
    for found in _MATERIAL.finditer(text):
        rest = text[found.end() :]
        asks = found[0].endswith(":") or not _OWN_DOING.search(text[max(0, found.start() - 60) : found.start()])
        # Quotation marks show where the material ends; without them it runs to the end of the turn.
        if asks and not rest.lstrip().startswith(('"', "“", "'")):
            blank(found.end(), len(text), "text to work on")
            break
    for found in quotations:
        blank(*found.span(), "a quotation")
    return text, skipped


def _is_title(quoted: str) -> bool:
    words = quoted.split()
    capitals = sum(word[0].isupper() for word in words if word != "I")
    return len(words) <= _TITLE_WORDS and (not _SENTENCE_LIKE.search(quoted) or capitals * 3 >= len(words) * 2)


def is_english(text: str) -> bool:
    letters = [letter for letter in text if letter.isalpha()]
    if sum(letter > "\u024f" for letter in letters) * 2 > len(letters):
        return False
    # Capitalised words past the first are names, which are foreign in any language.
    first, *rest = re.findall(r"[^\W\d_]+", re.sub(r"\S+[@/.]\w\S*", "", text)) or [""]
    words = [first.lower(), *(word for word in rest if word.islower())]
    return sum(word in _FOREIGN and word not in _ENGLISH for word in words) <= sum(word in _ENGLISH for word in words)


def without_address(text: str, listeners: Iterable[str]) -> str:
    """Blanks the name of whoever is spoken to, in full or cut short: "Thanks, Mel!"."""
    forms = {name[:length] for name in listeners for length in range(min(3, len(name)), len(name) + 1)}
    if not forms:
        return text
    name = wordlists.any_of(forms)
    rule = rf"(?:^|(?<=[.!?] )){name},|, {name}(?=\s*(?:[.!?,-]|$))|(?<=Hey ){name}\b|(?<=Hi ){name}\b"
    return re.sub(rule, lambda found: " " * len(found[0]), text)
