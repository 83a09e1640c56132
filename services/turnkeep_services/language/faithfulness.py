"""Whether a fact's text says what its source says, and nothing else."""

import re
from collections.abc import Iterable

from turnkeep_services.language import numerals, search_terms, wordlists

NEGATION = wordlists.pattern("discourse", "negations")
HEDGE = wordlists.pattern("discourse", "hedges")


def find_loss(text: str, source: str) -> str | None:
    """What the text drops of the source's negation, hedge and numbers, if it drops anything."""
    text, source = text.replace("’", "'"), source.replace("’", "'")
    if len(NEGATION.findall(text)) < len(NEGATION.findall(source)):
        return "it drops a negation"
    if HEDGE.search(source) and not HEDGE.search(text):
        return "it drops a hedge"
    if not _numbers_in(source) <= _numbers_in(text):
        return "it drops a number"
    return None


def find_invention(text: str, sources: Iterable[str]) -> str | None:
    """What the text adds to its sources, if it adds anything. Another form of a word is no addition."""
    text, said = text.replace("’", "'"), "\n".join(sources).replace("’", "'")
    if NEGATION.search(text) and not NEGATION.search(said):
        return "it adds a negation"
    if not _content_terms(text) <= set(search_terms.text_terms(said)):
        return "it adds a word"
    return None


def _numbers_in(text: str) -> set[str]:
    spelt = (numerals.read_number(found[0]) for found in numerals.SPELT.finditer(text))
    return {*re.findall(r"\d+", text), *filter(None, spelt)}


def _content_terms(text: str) -> set[str]:
    words = [word for word in search_terms.split(NEGATION.sub(" ", text)) if word not in search_terms.STOP_WORDS]
    return set(search_terms.text_terms(" ".join(words)))
