"""Which secrets a question asks for. "What's the wifi password?" asks for one password, and not for the bank's."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from turnkeep_services.language import search_terms, secret_labels, wordlists
from turnkeep_services.language.secret_shapes import Kind

Terms = frozenset[str]

KIND_OF_LABEL: dict[str | None, Kind] = {"password": "password", "pin": "pin", "key": "key", "bare_key": "key"}

_FILLER = wordlists.words("secrets", "filler")
_SYNONYMS = wordlists.groups("secrets", "synonyms")
_NOT_ASKING = wordlists.pattern("secrets", "not_asking")
_ASKED_AS = {
    kind: re.compile(rf"\b(?:{'|'.join(rules)})\b", re.IGNORECASE)
    for kind, rules in wordlists.load("secrets")["asked_as"].items()
}
_SENTENCE = re.compile(r"[^.!?\n]+")
_CLAUSE_MARK = re.compile(r"[^\w'’ -]")
_PHRASE_AFTER = re.compile(
    r" (?:(?:do|did) (?:i|we) \w{1,10} )?(?:for|to|of|on|at)((?: (?!(?:is|was|to|and)\b)[\w'’.-]{1,30}){1,5})",
    re.IGNORECASE,
)
_MOST_WORDS_BEFORE = 3


class Description(NamedTuple):
    """What a text says of a secret."""

    kind: Kind
    subject: Terms
    """What its label says that it is for: "wifi"."""
    names: Terms
    """What its shape says: "stripe"."""
    nearby: Terms


class _Wish(NamedTuple):
    kind: str
    subject: Terms
    is_plural: bool


def read_terms(text: str) -> Terms:
    words = search_terms.split(re.sub(r"(?i)\bwi-fi", "wifi", text))
    telling = [
        _SYNONYMS.get(word, word) for word in words if word not in search_terms.STOP_WORDS and word not in _FILLER
    ]
    return frozenset(search_terms.text_terms(" ".join(telling)))


def read_subject(label: re.Match[str], end: int) -> Terms:
    """Read what a label is said of: "guest wifi password", "the PIN for my Visa". `end` is where to stop."""
    text = label.string
    clause = _CLAUSE_MARK.split(text[max(0, label.start() - 60) : label.start()])[-1]
    before: list[str] = []
    for word in reversed(clause.replace("_", " ").split()[-_MOST_WORDS_BEFORE:]):
        if re.split("['’]", word.lower())[0] in search_terms.STOP_WORDS:
            break
        before.append(word)
    after = _PHRASE_AFTER.match(text, label.end(), max(end, label.end()))
    return read_terms(" ".join([*before, after[1] if after else ""]))


def choose_asked_for(secrets: Sequence[Description], question: str) -> set[int]:
    """Return the places of the secrets that the question asks for. The best match in a recall comes first."""
    chosen: set[int] = set()
    for wish in set(_read_wishes(question)):
        of_its_kind = {at: secret for at, secret in enumerate(secrets) if secret.kind == wish.kind}
        if wish.subject:
            fits = {at: _rate_fit(secret, wish.subject) for at, secret in of_its_kind.items()}
            best = max(fits.values(), default=0)
            chosen.update(at for at, fit in fits.items() if fit and fit == best)
        elif wish.is_plural:
            chosen.update(of_its_kind)
        elif of_its_kind:
            # "My password" means the one that was given as just that, or else the best match.
            purposes = {at: secret.subject | secret.names for at, secret in of_its_kind.items()}
            meant = min(purposes.values(), key=bool)
            chosen.update(at for at, purpose in purposes.items() if purpose == meant)
    return chosen


def _read_wishes(question: str) -> Iterator[_Wish]:
    for sentence in _SENTENCE.findall(question):
        if _NOT_ASKING.search(sentence):
            continue
        for label in secret_labels.find_labels(sentence):
            subject = read_subject(label, len(sentence))
            if subject or label.lastgroup != "bare_key":
                yield _Wish(KIND_OF_LABEL[label.lastgroup], subject, label[0].endswith("s"))
        for kind, names in _ASKED_AS.items():
            for label in filter(secret_labels.ends_its_phrase, names.finditer(sentence)):
                subject = read_subject(label, len(sentence))
                yield _Wish(kind, subject, label[0].endswith("numbers"))


def _rate_fit(secret: Description, asked: Terms) -> int:
    """Count the question's words that fit. None do if each side names something else: guest wifi, office wifi."""
    unmatched = asked - secret.subject - secret.names - secret.nearby
    if not secret.subject:
        return 0 if unmatched else len(asked)
    if asked.isdisjoint(secret.subject | secret.names) or (unmatched and secret.subject - asked):
        return 0
    return len(asked - unmatched)
