"""How two names relate. Pure: no context, no stores."""

import re
from enum import IntEnum

from rapidfuzz.distance import OSA, JaroWinkler

from turnkeep_services.language import names
from turnkeep_services.language.names import Name


class Likeness(IntEnum):
    NONE = 0
    SIMILAR = 1
    """Worth a person's look, never merged by rule."""
    PART = 2
    """A short form, such as a first name: the same entity only if no other fits it."""
    VARIANT = 3
    """Another spelling of the whole name."""
    SAME = 4


Verdict = tuple[Likeness, str]

MIDDLE_NAME_LEFT_OUT: Verdict = (Likeness.VARIANT, "a middle name left out")

_UNRELATED: Verdict = (Likeness.NONE, "")
_SIMILAR: Verdict = (Likeness.SIMILAR, "similar spelling")


def compare(short: Name, full: Name, person: bool) -> Verdict:
    """Whether `short` could be a way of writing `full`."""
    if short.words == full.words or (person and short.key == full.key and _order_is_free(short)):
        if _differ(short.incorporation, full.incorporation):
            return Likeness.SIMILAR, "same name, other legal form"
        if _opposite_titles(short, full):
            return _UNRELATED
        return Likeness.SAME, "same name"
    if short.numbers != full.numbers or _opposite_titles(short, full):
        return _UNRELATED
    verdict = _people(short, full) if person else _others(short, full)
    if verdict[0] > Likeness.SIMILAR and _differ(short.incorporation, full.incorporation):
        return Likeness.SIMILAR, "similar name, other legal form"
    return verdict


def _order_is_free(name: Name) -> bool:
    """Surname first is the same person. "Thomas James" and "James Thomas" are two, as are father and son in "bin"."""
    return not all(map(names.is_given_name, name.words)) and not {"bin", "ibn", "ben"}.intersection(name.words)


def _differ(one: str, other: str) -> bool:
    return bool(one and other and one != other)


def _opposite_titles(one: Name, other: Name) -> bool:
    titles = {one.title, other.title}
    return bool(titles & names.MALE_TITLES and titles & names.FEMALE_TITLES)


def _people(short: Name, full: Name) -> Verdict:
    a, b = short.words, full.words
    if short.joined == full.joined:
        return Likeness.VARIANT, "same name, spaced differently"
    if len(a) == 1:
        return _single_name(short, full)
    if len(a) == len(b):
        changed = [(x, y) for x, y in zip(a, b, strict=True) if x != y]
        if all(len(x) == 1 and y.startswith(x) for x, y in changed) and a[-1] == b[-1]:
            return Likeness.PART, "initials"
        if changed == [(a[0], b[0])] and _nickname(a[0], b[0]):
            return Likeness.VARIANT, "nickname with the same surname"
        if len(changed) == 1 and _slip(*changed[0]):
            return Likeness.VARIANT, "a slip in spelling"
    elif len(a) < len(b):
        if (
            (a[0] == b[0] or _nickname(a[0], b[0]))
            and a[-1] == b[-1]
            and len(b) - len(a) <= 2
            and _within(a[1:-1], b[1:-1])
        ):
            return MIDDLE_NAME_LEFT_OUT
        if short.title and a == b[-len(a) :] and a[0] in names.PARTICLES:
            return Likeness.PART, "title and surname"
        if set(a) <= set(b):
            return Likeness.SIMILAR, "one name holds the other"
    return _SIMILAR if len(a) == len(b) and _close(short, full) else _UNRELATED


def _single_name(short: Name, full: Name) -> Verdict:
    (word,), others = short.words, full.words
    if len([other for other in others if other not in names.PARTICLES]) > 3:
        return (Likeness.SIMILAR, "one name holds the other") if word in others else _UNRELATED
    if len(others) > 1 and word == others[-1]:
        return (Likeness.PART, "title and surname" if short.title else "surname")
    if word == others[0]:
        return Likeness.PART, "first name"
    if _nickname(word, others[0]) and len(word) < len(others[0]):
        return Likeness.PART, "nickname"
    return _SIMILAR if len(others) == 1 and len(word) > 4 and _close(short, full) else _UNRELATED


def _nickname(short: str, formal: str) -> bool:
    # The list also pairs names that are merely related (Maria and Mary), which are of a length.
    return formal in names.formal_names(short) and len(short) < len(formal) and OSA.distance(short, formal) > 1


def is_pet_name(pet: Name, full: Name) -> bool:
    """Whether one name is the other's first with a fond ending, as "Tommy" is for "Tom"."""
    word, first = pet.words[0], full.words[0]
    has_fond_ending = word != first and word.startswith(first) and word.endswith(("y", "ie"))
    return len(pet.words) == 1 and has_fond_ending and first in names.formal_names(word)


def _within(some: tuple[str, ...], every: tuple[str, ...]) -> bool:
    rest = iter(every)
    return all(any(word in (other, other[0]) for other in rest) for word in some)


def _slip(one: str, other: str) -> bool:
    """A typing slip, not another name. A changed letter, or a changed ending, often is one (Maria, Mario)."""
    if min(len(one), len(other)) < 5 or (names.is_given_name(one) and names.is_given_name(other)):
        return False
    if re.sub(r"(.)\1", r"\1", one) == re.sub(r"(.)\1", r"\1", other):
        return True
    if OSA.distance(one, other) != 1 or one[0] != other[0] or one[-1] != other[-1]:
        return False
    return sorted(one) == sorted(other) or (len(one) != len(other) and min(len(one), len(other)) >= 7)


def _close(one: Name, other: Name) -> bool:
    return OSA.distance(one.joined, other.joined) <= 2 and JaroWinkler.similarity(one.joined, other.joined) > 0.88


def _others(short: Name, full: Name) -> Verdict:
    a, b = short.words, full.words
    if short.joined == full.joined:
        return Likeness.VARIANT, "same name, spaced differently"
    if len(a) == 1 and len(b) > 2 and a[0] == full.acronym:
        return Likeness.PART, "acronym"
    if len(b) > 1 and b[0] == "project" and a == b[1:]:
        return Likeness.VARIANT, "a project's name"
    if len(a) < len(b) and a == b[: len(a)]:
        # With a legal form of its own, the shorter name is whole, and may be the parent company.
        if short.legal_form:
            return Likeness.SIMILAR, "one name holds the other"
        return Likeness.PART, "the start of the name"
    if len(a) == len(b):
        changed = [(x, y) for x, y in zip(a, b, strict=True) if x != y]
        if len(a) > 1 and len(changed) == 1 and _slip(*changed[0]):
            return Likeness.VARIANT, "a slip in spelling"
        if short.key == full.key:
            return Likeness.SIMILAR, "same words in another order"
    return _SIMILAR if len(short.joined) > 5 and _close(short, full) else _UNRELATED
