"""Finding and masking passwords, PINs, tokens, private keys, credentials in URLs and card numbers."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from turnkeep_services.language import secret_labels, secret_questions, secret_shapes
from turnkeep_services.language.secret_questions import Description
from turnkeep_services.language.secret_shapes import Kind

MASK = "[hidden]"
"""Stands for a secret that is stored, and can be asked for."""
REDACTED = "<redacted>"
"""Stands for one that was never stored. The parser reads it as one word."""

_WORD = re.compile(r"[^\s\"“”`]+")
_EDGES = ".,;:!?()'‘’*"
_YEAR = re.compile(r"(?:19|20)\d\d")
_END_OF_CLAUSE = re.compile(r"[,;\n]|\. | and ")
_ASKED_FOR = re.compile(r"\b(?:your|the) ([\w'’ -]{2,60})\?$", re.IGNORECASE)
_BARE_ANSWER = re.compile(r"(?:(?:sure|yes|ok),? )?(?:it['’]?s |it is )?(\S{3,200}?)\.?", re.IGNORECASE)
_NEARBY_CHARS = 120


class Secret(NamedTuple):
    start: int
    end: int
    kind: Kind
    label: re.Match[str] | None = None
    """The words that call it a secret."""
    names: str = ""
    """What its shape says of it, such as "stripe"."""


def mask_secrets(text: str, question: str = "") -> str:
    """Mask every secret in the text, except one that the question asks for."""
    return Masker([text], question).mask(text)


def find_secrets(text: str) -> list[Secret]:
    """In order, and without overlaps."""
    found = [Secret(s.start, s.end, s.kind, names=s.names) for s in secret_shapes.find_shapes(text)]
    found += [
        Secret(value.start, value.end, secret_questions.KIND_OF_LABEL[value.label.lastgroup], value.label)
        for value in secret_labels.find_labelled(text)
    ]
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            last = merged.pop()
            secret = last._replace(
                end=max(last.end, secret.end), label=last.label or secret.label, names=last.names or secret.names
            )
        merged.append(secret)
    return merged


def replace_secrets(text: str, secrets: Iterable[Secret], mark: str) -> str:
    parts, position = [], 0
    for secret in secrets:
        parts += [text[position : secret.start], mark]
        position = secret.end
    return "".join([*parts, text[position:]])


def complete_answer(question: str, answer: str) -> str | None:
    """Make "The wifi password is hunter2." of "What's your wifi password?" and "hunter2". None if it is no secret."""
    asked, given = _ASKED_FOR.search(question[-_NEARBY_CHARS:].rstrip()), _BARE_ANSWER.fullmatch(answer.strip())
    if not asked or not given:
        return None
    opening = f"The {asked[1]} is "
    statement = f"{opening}{given[1]}."
    return statement if any(secret.start == len(opening) for secret in find_secrets(statement)) else None


class Masker:
    """Masks texts that are shown together. A secret that one of them labels is also masked where another repeats it."""

    def __init__(self, texts: Iterable[str], question: str = "") -> None:
        self._found = {text: find_secrets(text) for text in texts}
        values = [_read_value(text, secret) for text, secrets in self._found.items() for secret in secrets]
        self._shown: set[str] = set()
        if values and question:
            described = [description for text in self._found for description in _describe(text, self._found[text])]
            self._shown = {values[at] for at in secret_questions.choose_asked_for(described, question)}
        self.values = set(values) - self._shown
        """The secrets that are masked."""
        # An ordinary word or a year means something else in another text.
        self._unmistakable = {
            value
            for value in self.values
            if len(value) > 3 and secret_labels.is_odd(value) and not _YEAR.fullmatch(value)
        }

    def mask(self, text: str, mark: str = MASK) -> str:
        secrets = self._found[text] if text in self._found else find_secrets(text)
        if not secrets and text.strip().strip(_EDGES) in self.values:
            return mark
        masked = replace_secrets(text, [s for s in secrets if _read_value(text, s) not in self._shown], mark)
        if not self._unmistakable:
            return masked
        return _WORD.sub(lambda word: self._mask_word(word[0], mark), masked)

    def _mask_word(self, word: str, mark: str) -> str:
        value = word.strip(_EDGES)
        return word.replace(value, mark) if value in self._unmistakable else word


def _read_value(text: str, secret: Secret) -> str:
    """Without the marks at its ends, which a fact's text may have lost."""
    value = text[secret.start : secret.end]
    return value.strip(_EDGES) or value


def _describe(text: str, secrets: list[Secret]) -> list[Description]:
    described, previous_end = [], 0
    for secret in secrets:
        before = text[max(previous_end, secret.start - _NEARBY_CHARS) : secret.start]
        after = _END_OF_CLAUSE.split(text[secret.end : secret.end + _NEARBY_CHARS])[0]
        subject: frozenset[str] = frozenset()
        if label := secret.label:
            end = secret.start if label.start() < secret.start else secret.end + len(after)
            subject = secret_questions.read_subject(label, end)
        names, nearby = secret_questions.read_terms(secret.names), secret_questions.read_terms(f"{before} {after}")
        described.append(Description(secret.kind, subject, names, nearby))
        previous_end = secret.end
    return described
