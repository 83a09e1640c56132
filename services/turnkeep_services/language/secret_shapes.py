"""Secrets that are known by their shape alone: tokens, private keys, credentials in URLs and card numbers."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from stdnum import luhn

from turnkeep_services.language import wordlists

Kind = Literal["password", "pin", "key", "card"]


class Shape(NamedTuple):
    start: int
    end: int
    kind: Kind
    names: str
    """What the shape says of it, such as "stripe"."""


_LISTS = wordlists.load("secrets")
_VENDORS = list(_LISTS["tokens"])
_TOKEN = re.compile(r"(?<![\w-])(?:" + "|".join(f"({rule})" for rule in _LISTS["tokens"].values()) + ")", re.ASCII)
_LONG_RUN = re.compile(r"[\w.-]{14}", re.ASCII)
_AUTHORIZATION = re.compile(r"\b(?:Bearer|: Basic) ((?=[\w.~+/-]{0,60}[\d=])[\w.~+/-]{11,}[\w=]=?)", re.ASCII)
# Without its last line, a key ends with its last long run of Base64.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[^-]|-(?!----))*+-----END [A-Z ]{1,40}-----|(?:(?:\s|\\n){0,8}[A-Za-z0-9+/=]{16,}+)*+)"
)
_URL_PASSWORD = re.compile(r"://[^\s:/@]{0,100}:(?![$<{\[])([^\s/\"]{1,200})@")
_URL_KEY = re.compile(
    r"[?&](?:\w{1,20}[_-]){0,2}(?:token|apikey|key|secret|sig|signature)=([\w.~%+/=-]{7,}[\w=])"
    r"|://(\w{20,200})@|hooks\.slack\.com/services/([\w/]{20,})|discord\.com/api/webhooks/([\w/-]{20,})",
    re.ASCII | re.IGNORECASE,
)
_FOUR_DIGITS = re.compile(r"\d{4}")
_CARD = re.compile(
    r"(?<![\w+])(?<!\d[.-])(?:\d{13,19}|(?<!\d{2} )\d{4}(?:(?:[ .\u00a0-]\d{4}){3}|[ -]\d{6}[ -]\d{4,5}))(?!\w|-\w{4})",
    re.ASCII,
)
_ISSUERS = {names: re.compile(rule) for names, rule in _LISTS["cards"].items()}


def find_shapes(text: str) -> Iterator[Shape]:
    """Each search comes after a cheaper test, since nearly every text has nothing to find."""
    if "PRIVATE KEY" in text:
        for found in _PRIVATE_KEY.finditer(text):
            yield Shape(*found.span(), "key", "ssh rsa pem")
    if "://" in text:
        for found in _URL_PASSWORD.finditer(text):
            yield Shape(*found.span(1), "password", "")
        for found in _URL_KEY.finditer(text):
            yield Shape(*found.span(found.lastindex or 0), "key", "")
    if _LONG_RUN.search(text):
        for found in _TOKEN.finditer(text):
            yield Shape(*found.span(), "key", _VENDORS[(found.lastindex or 1) - 1])
    if "Bearer " in text or ": Basic " in text:
        for found in _AUTHORIZATION.finditer(text):
            yield Shape(*found.span(1), "key", "")
    if _FOUR_DIGITS.search(text):
        yield from _find_cards(text)


def _find_cards(text: str) -> Iterator[Shape]:
    for found in _CARD.finditer(text):
        digits = re.sub(r"\D", "", found[0])
        for names, issuer in _ISSUERS.items():
            if issuer.fullmatch(digits) and luhn.is_valid(digits):
                yield Shape(*found.span(), "card", names)
