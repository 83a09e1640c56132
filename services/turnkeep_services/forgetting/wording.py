"""Finding a name or a phrase in text that is to be erased. Too wide a match destroys; too narrow a one leaks."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from turnkeep_services.forgetting.blanking import BLANK, Span

# A letter of a script that puts spaces between words. Beside any other, as in "私はGoogleで", a word may begin or end.
_LETTER = r"[^\W\d_\u0e00-\u1dff\u2e80-\U0003ffff]"


def _whole(phrase: str, ending: str = "") -> str:
    body = r"\s+".join(map(re.escape, phrase.split())).replace("'", "['’]")
    before, after = (
        r"\d" if edge.isdigit() else _LETTER if re.match(_LETTER, edge) else "" for edge in (phrase[0], phrase[-1])
    )
    return (f"(?<!{before})" if before else "") + body + (f"{ending}(?!{after})" if after else "")


def _any(options: Iterable[str], flags: int = 0) -> re.Pattern[str]:
    return re.compile("|".join(sorted(options, key=len, reverse=True)) or "(?!)", flags)


def phrases(wanted: Iterable[str]) -> re.Pattern[str]:
    """Whole words in any letter case. One given in lower case also matches its plural; a name does not."""
    given = {phrase.strip() for phrase in wanted} - {""}
    return _any(
        (_whole(phrase, "(?:e?s)?" if phrase.islower() and phrase[-1].isalpha() else "") for phrase in given),
        re.IGNORECASE,
    )


class Names:
    """Entities' names. One word in another case may be an ordinary word: Mark is not "top mark"."""

    def __init__(self, names: Iterable[str], spared: Iterable[str] = ()) -> None:
        """A name is left alone where it is part of one of the longer names `spared`."""
        names = {name.strip() for name in names} - {""}
        self._in_any_case = _any(map(_whole, names), re.IGNORECASE)
        self._spellings = {form for name in names for form in (name, name.title(), name.upper())}
        self._spared = _any(map(_whole, spared), re.IGNORECASE)

    def spans(self, text: str) -> list[Span]:
        found = [match for match in self._in_any_case.finditer(text) if self._is_name(match[0], text)]
        longer = [match.span() for match in self._spared.finditer(text)] if found else []
        return [
            m.span()
            for m in found
            if not any(a <= m.start() and m.end() <= b and (a, b) != m.span() for a, b in longer)
        ]

    def _is_name(self, found: str, text: str) -> bool:
        return found in self._spellings or " " in found or text == text.lower()


def strings(value: Any) -> Iterator[str]:
    """The strings in a JSON value, without its keys."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def without(pattern: re.Pattern[str], value: Any) -> Any:
    """A JSON value with every string that holds the pattern blanked."""
    if isinstance(value, dict):
        return {key: without(pattern, item) for key, item in value.items()}
    if isinstance(value, list):
        return [without(pattern, item) for item in value]
    return BLANK if isinstance(value, str) and pattern.search(value) else value
