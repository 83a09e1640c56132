"""Blocking keys. References are compared only where their keys meet, which keeps resolution local.

A plain key meets its like: two spellings of one name share one. A key that starts with "<" is sought, and meets the
same key offered with ">". So "Anna" meets every Anna with a surname, but those do not meet each other.
"""

import re
from collections.abc import Iterator
from itertools import product

from turnkeep_schemas.claims import Reference
from turnkeep_services.language import names, roles
from turnkeep_services.language.names import Name

_OPPOSITES = str.maketrans("<>", "><")
_MOST_WORDS, _MOST_LETTERS, _MOST_KEY_CHARS = 6, 40, 200
_LEAST_LETTERS_TO_MISSPELL = 5


def find_voice(reference: Reference) -> Reference | None:
    """The user or the speaker that this reference is, or is a stated name of. None for the third person."""
    while reference.same_as:
        reference = reference.same_as
    return reference if reference.speaker else None


def strip_guesses(reference: Reference) -> Reference:
    """The reference as it was worded, without the type that one sentence or one extractor made of it."""
    return Reference(
        name=names.fold(reference.name),
        role=reference.role,
        of=reference.of and strip_guesses(reference.of),
        same_as=reference.same_as and strip_guesses(reference.same_as),
        speaker=reference.speaker,
        is_user=reference.is_user,
    )


def owner_key(reference: Reference, user_name: str) -> str:
    """Whose role it is, as far as the wording shows."""
    if not (owner := reference.of):
        return ""
    name = user_name if owner.is_user else owner.name
    return names.parse(name, True).key if name else f"{owner_key(owner, user_name)}/{owner.role}"


def find_partner(key: str) -> str:
    """The key that this one meets."""
    return key.translate(_OPPOSITES)


def blocking_keys(reference: Reference, user_name: str) -> set[str]:
    keys = set()
    if name := user_name if reference.is_user else reference.name:
        person, other = names.parse(name, True), names.parse(name, False)
        keys |= {*_spelling_keys(person), *_spelling_keys(other), *_person_keys(person), *_other_keys(other)}
    if reference.role:
        role = f"{reference.role} of {owner_key(reference, user_name)}"
        if not name:
            keys |= {role, f"<{role}"}
        elif reference.role not in roles.SEVERAL:
            # "My brother John" finds his full name this way, however many Johns there are.
            keys |= {f">{role}", f"{role} {person.words[0]}"}
    if not name and reference.of and reference.of.name and not reference.of.speaker:
        # Whether "Tom's sister" is the sister of the speaker Tom depends on who "Tom" turns out to be.
        keys |= blocking_keys(reference.of, user_name)
    if reference.same_as:
        keys |= blocking_keys(reference.same_as, user_name)
    return {key[:_MOST_KEY_CHARS] for key in keys}


def _spelling_keys(name: Name) -> Iterator[str]:
    """Keys that two names share if they differ only in order, spacing, doubled letters, vowels or one letter."""
    yield name.key
    yield name.joined
    numbers = " ".join(sorted(name.numbers))
    letters = re.sub(r"(.)\1+", r"\1", name.joined)
    if _LEAST_LETTERS_TO_MISSPELL <= len(name.joined) <= _MOST_LETTERS:
        for spelling in {letters, name.joined}:
            yield from (f"~{spelling[:at]}{spelling[at + 1 :]} {numbers}" for at in range(len(spelling) + 1))
        yield f"~{re.sub('[aeiouy]+', '*', letters)} {numbers}"


def _person_keys(name: Name) -> Iterator[str]:
    """Keys for a first name, a surname, a nickname, initials, and a middle name left out."""
    first, *rest = name.words
    given = {first, *names.formal_names(first)}
    yield f">{first}"
    if not rest:
        yield from (f"<{word}" for word in given)
        return
    *middle, last = rest[-_MOST_WORDS:]
    yield f">{last}"
    yield from (f">{' '.join(rest[at:])}" for at, word in enumerate(middle) if word in names.PARTICLES)
    telling = [max(middle, key=len)] if middle else []
    yield from (f"<{' '.join([word, *telling, last])}" for word in given)
    for start, between in product({first, first[0]}, {"", *middle, *(word[0] for word in middle)}):
        yield ">" + " ".join(filter(None, [start, between, last]))


def _other_keys(name: Name) -> Iterator[str]:
    """Keys for the start of a name, an acronym, and a project's name without the word "project"."""
    words = name.words
    yield f"<{' '.join(words)}"
    yield from (f">{' '.join(words[:count])}" for count in range(1, min(len(words), _MOST_WORDS)))
    if len(words) > 2:
        yield f">{name.acronym}"
    if len(words) > 1 and words[0] == "project":
        yield " ".join(sorted(words[1:]))
