"""What one entity can be to another: "sister", "dentist", "dog"."""

from turnkeep_services.language import wordlists

SEVERAL = wordlists.words("roles", "several")
ONE = wordlists.words("roles", "one")
OFFICES = wordlists.words("roles", "offices")
PETS = wordlists.words("roles", "pets")
PARTNERS = wordlists.words("roles", "partners")
FEMALE = wordlists.words("roles", "female")
MALE = wordlists.words("roles", "male")
KNOWN = SEVERAL | ONE | PETS | wordlists.words("roles", "few")

_SYNONYMS = wordlists.groups("roles", "synonyms")
_OVERLAPPING = [frozenset(wordlists.split(group)) for group in wordlists.load("roles")["overlapping"]]


def canonical(noun: str) -> str:
    return _SYNONYMS.get(noun, noun)


def overlap(one: str, other: str) -> bool:
    """Whether one person could well be both."""
    return one == other or any({one, other} <= group for group in _OVERLAPPING)
