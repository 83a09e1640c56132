"""Text to search terms, in any script."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

from turnkeep_services.language import wordlists

STOP_WORDS = wordlists.words("search", "stop_words")

_IRREGULAR = wordlists.groups("search", "irregular")
# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana, Han and Hangul.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002fa1f"
_LETTER = rf"(?:(?![{_UNSPACED}])[^\W_]|[\u0900-\u0963\u0966-\u0dff])"
_TOKEN = re.compile(rf"(?P<run>[{_UNSPACED}]+)|{_LETTER}+(?:\+\+|#(?!\w))?|[\U0001f300-\U0001faff]")
# Accents and Arabic and Hebrew vowel points, which people leave out when they search.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0640]")

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    if not word.isascii():
        # The Arabic article is written as part of its noun.
        return word.removeprefix("ال") if len(word) > 4 else word
    with _stemming:
        return str(_stemmer.stemWord(_IRREGULAR.get(word, word)))


def split(text: str) -> list[str]:
    """Words in lower case. An unspaced run gives its characters and each pair of them."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFKD", text)))
    words: list[str] = []
    for found in _TOKEN.finditer(text.casefold()):
        run = found["run"]
        words += [*run, *(run[i : i + 2] for i in range(len(run) - 1))] if run else [found[0]]
    return words


def text_terms(text: str) -> list[str]:
    return [_stem(word) for word in split(text)]


def query_terms(text: str) -> list[str]:
    words = split(text)
    return list(dict.fromkeys(_stem(word) for word in [w for w in words if w not in STOP_WORDS] or words))
