"""Undoes what typesetting did to the words of a PDF: ligatures, and hyphens at the ends of lines. Pure."""

import re
import unicodedata

_LIGATURES = re.compile("[\ufb00-\ufb06]")
_BROKEN_WORD = re.compile(r"(?<![\w-])(\w++(?:-\w++)*+) ?([\u00ad\u2010-])\n([^\W\d_]++)")
_WORD = re.compile(r"\w++(?:-\w++)*+")
_KEEP_THEIR_HYPHEN = ("self", "well", "non", "half", "cross")


def undo_typesetting(pages: list[str]) -> list[str]:
    pages = [_LIGATURES.sub(lambda glyph: unicodedata.normalize("NFKC", glyph[0]), page) for page in pages]
    pages = ["\n".join(line.rstrip(" \t") for line in page.split("\n")) for page in pages]
    words = {word.lower() for page in pages for word in _WORD.findall(page)}

    def join_halves(broken: re.Match[str]) -> str:
        """The hyphen stays if the word has one elsewhere in the document, or is of a kind that has."""
        first, mark, second = broken.groups()
        is_compound = f"{first}-{second}".lower() in words or first.lower() in _KEEP_THEIR_HYPHEN or "-" in first
        is_compound = is_compound or not first[-1].isalpha() or second[0].isupper() != first[-1].isupper()
        return f"{first}-{second}" if is_compound and mark != "\u00ad" else f"{first}{second}"

    return [_BROKEN_WORD.sub(join_halves, page).replace("\u00ad", "").strip() + "\n\n" for page in pages]
