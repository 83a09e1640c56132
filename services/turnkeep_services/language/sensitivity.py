"""Tells by its words whether a text may be sensitive: health, money, family, identity, the law or a secret."""

from collections.abc import Iterable

from turnkeep_services.language import roles, search_terms, wordlists

TOPICS = wordlists.words("sensitive", "topics")
DOMAINS = wordlists.words("sensitive", "domains")

_ROLES = wordlists.words("sensitive", "roles") | roles.FEMALE | roles.MALE | roles.PARTNERS
_PHRASES = {tuple(search_terms.text_terms(phrase)) for phrase in wordlists.groups("sensitive", "words")}
_PHRASE_LENGTHS = {len(phrase) for phrase in _PHRASES}
_PATTERNS = wordlists.pattern("sensitive", "patterns")
_CONFIDENCE = wordlists.pattern("discourse", "secrets")


def has_sensitive_words(text: str) -> bool:
    """Tell whether the text has a listed word or phrase, a sum of money or a dose, or asks for confidence."""
    if _PATTERNS.search(text) or asks_for_confidence(text):
        return True
    if has_sensitive_role(word.removesuffix("s") for word in search_terms.split(text)):
        return True
    terms = search_terms.text_terms(text)
    return any(tuple(terms[at : at + length]) in _PHRASES for length in _PHRASE_LENGTHS for at in range(len(terms)))


def has_sensitive_role(given: Iterable[str]) -> bool:
    """Tell whether one of these is a relative, a partner, or someone such as a therapist or a lawyer."""
    return any(roles.canonical(role) in _ROLES for role in given)


def asks_for_confidence(text: str) -> bool:
    return bool(_CONFIDENCE.search(text))
