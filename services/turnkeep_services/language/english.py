"""Tells English from other languages, which the local models do not read."""

import re

from turnkeep_services.language import wordlists

_FOREIGN = wordlists.words("discourse", "foreign")
_ENGLISH = wordlists.words("discourse", "function_words")


def is_english(text: str) -> bool:
    letters = [letter for letter in text if letter.isalpha()]
    if sum(letter > "\u024f" for letter in letters) * 2 > len(letters):
        return False
    # Capitalised words past the first are names, which are foreign in any language.
    first, *rest = re.findall(r"[^\W\d_]+", re.sub(r"\S+[@/.]\w\S*", "", text)) or [""]
    words = [first.lower(), *(word for word in rest if word.islower())]
    # One such word alone is more often shorthand: "w" for "with".
    foreign = sum(word in _FOREIGN and word not in _ENGLISH for word in words)
    return foreign <= max(1, sum(word in _ENGLISH for word in words))
