"""Picks the few words of a turn that best stand for it."""

import re

from turnkeep_services.language import search_terms, wordlists

_FAREWELLS = wordlists.words("small_talk", "farewells")
_PLEASANTRIES = wordlists.words("small_talk", "pleasantries") | _FAREWELLS
_SMALL_TALK = wordlists.words("small_talk", "fillers") | _PLEASANTRIES
_COMMANDS = wordlists.words("discourse", "commands") | {"please"}
_ABBREVIATIONS = wordlists.words("discourse", "abbreviations") - {"no"}

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s|(?<=[。！？])|\n")
_MOST_SMALL_TALK_CHARS = 80
# Measures scripts that are written without spaces, and long runs such as a link.
_CHARS_A_WORD = 8


def count_words(text: str) -> int:
    return max(len(text.split()), len(text) // _CHARS_A_WORD)


def is_small_talk(text: str) -> bool:
    """Tell whether the text only greets, agrees or thanks."""
    if len(text) > _MOST_SMALL_TALK_CHARS:
        return False
    words = set(search_terms.split(text))
    return words <= _SMALL_TALK and not words.isdisjoint(_PLEASANTRIES)


def is_farewell(text: str) -> bool:
    return is_small_talk(text) and not _FAREWELLS.isdisjoint(search_terms.split(text))


def shorten_text(text: str, most_words: int) -> str:
    """Return the start of the text on one line, with `…` if there was more."""
    words = text.split()
    most_chars = most_words * _CHARS_A_WORD
    start = " ".join(words[:most_words])
    if len(words) <= most_words and len(start) <= most_chars:
        return start
    if len(start) > most_chars:
        end = start.rfind(" ", most_chars // 2, most_chars + 1)
        if end < 0:
            end = most_chars
        start = start[:end]
    return f"{start.rstrip('.,;:')}…"


def quote_start(text: str, most_words: int) -> str:
    """Return the start of the text, past any greeting."""
    return shorten_text(" ".join(_split_past_greeting(text)), most_words)


def quote_request(text: str, most_words: int) -> str:
    """Return a short text whole. Quote a longer one from its first question, or else from its first command.

    People often give the background first, and ask at the end.
    """
    sentences = _split_past_greeting(text)
    start = 0
    if count_words(" ".join(sentences)) > most_words:
        start = _find_request(sentences)
    return shorten_text(" ".join(sentences[start:]), most_words)


def _find_request(sentences: list[str]) -> int:
    for position, sentence in enumerate(sentences):
        if sentence.endswith(("?", "？")):
            return position
    for position, sentence in enumerate(sentences):
        if sentence.split(maxsplit=1)[0].lower() in _COMMANDS:
            return position
    return 0


def _split_past_greeting(text: str) -> list[str]:
    """Split into sentences, without the small talk at the start, unless there is nothing else."""
    sentences = _split_sentences(text)
    for position, sentence in enumerate(sentences):
        if not is_small_talk(sentence):
            return sentences[position:]
    return sentences


def _split_sentences(text: str) -> list[str]:
    sentences: list[list[str]] = []
    is_unfinished = False
    for piece in _SENTENCE_BREAK.split(text):
        if not (words := piece.split()):
            continue
        if is_unfinished:
            sentences[-1] += words
        else:
            sentences.append(words)
        is_unfinished = words[-1].endswith(".") and words[-1][:-1].lower() in _ABBREVIATIONS
    return [" ".join(words) for words in sentences]
