"""Matches a new reading of one turn with the stored one. Pure.

A guarded claim belongs to a fact that a person has worked on. It gives way only to one new claim that says the same.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from uuid import UUID, uuid4

from turnkeep_schemas.claims import Claim, Reference
from turnkeep_services.language import search_terms


class Match:
    def __init__(self, stored: Mapping[UUID, Claim], found: Sequence[Claim], guarded: Collection[UUID]) -> None:
        self.stored = stored
        self.found = found
        self.heirs = _pair_claims(stored, found, guarded)
        """For each stored claim that is replaced, the index of the new claim that takes its id."""
        self.kept: set[UUID] = set()
        """The stored claims that stay as they are."""
        self._dropped: set[int] = set()
        self._undo_joins(guarded)
        for key in stored:
            if key in guarded:
                self._guard(key)

    def keep(self, key: UUID) -> None:
        """Leave a stored claim as it is, and drop the new claim that would have replaced it."""
        self.kept.add(key)
        if key in self.heirs:
            self._dropped.add(self.heirs.pop(key))

    def list_outcome(self) -> list[Claim]:
        """List the claims that the turn will have."""
        taken = [claim for index, claim in enumerate(self.found) if index not in self._dropped]
        return taken + [self.stored[key] for key in self.kept]

    def assign_ids(self) -> list[UUID | None]:
        """Give each new claim its id, or None if it is dropped."""
        inherited = {index: key for key, index in self.heirs.items()}
        return [None if index in self._dropped else inherited.get(index, uuid4()) for index in range(len(self.found))]

    def _undo_joins(self, guarded: Collection[UUID]) -> None:
        """Keep two stored claims apart if a new one joins them, since a verdict on one is not meant for the other."""
        unpaired = [key for key in self.stored if key not in self.heirs]
        for key, index in list(self.heirs.items()):
            for other in unpaired:
                lost = self.stored[other]
                is_joined = _restates(self.found[index], lost) and not _restates(self.stored[key], lost)
                if is_joined and (key in guarded or other in guarded):
                    self.keep(key)
                    self.keep(other)

    def _guard(self, key: UUID) -> None:
        """Keep a claim that is split or not found. Its pieces are dropped, or a trashed fact would return in them."""
        old, spare = self.stored[key], set(range(len(self.found))) - set(self.heirs.values())
        if key in self.heirs:
            pieces = {index for index in spare if _restates(old, self.found[index])}
        else:
            pieces = {index for index in spare if _may_replace(self.found[index], old)}
        if pieces or key not in self.heirs:
            self.keep(key)
            self._dropped |= pieces


def _pair_claims(stored: Mapping[UUID, Claim], found: Sequence[Claim], guarded: Collection[UUID]) -> dict[UUID, int]:
    """Pair the claims one to one, the most alike first."""
    candidates = []
    for key, old in stored.items():
        fits = _says_the_same if key in guarded else _may_replace
        candidates += [(_rate_likeness(new, old), -index, key) for index, new in enumerate(found) if fits(new, old)]
    heirs: dict[UUID, int] = {}
    taken = set()
    for _, negated_index, key in sorted(candidates, reverse=True):
        if key not in heirs and negated_index not in taken:
            heirs[key] = -negated_index
            taken.add(negated_index)
    return heirs


def _count_overlap(a: Claim, b: Claim) -> int:
    return max(0, min(a.end, b.end) - max(a.start, b.start))


def _read_words(claim: Claim) -> set[str]:
    return set(search_terms.query_terms(claim.text))


def _restates(whole: Claim, part: Claim) -> bool:
    """Tell whether their spans overlap, and `whole` has most of the words of `part`."""
    if not _count_overlap(whole, part):
        return False
    words = _read_words(part)
    return 2 * len(words & _read_words(whole)) > len(words)


def _may_replace(new: Claim, old: Claim) -> bool:
    shorter = min(new.end - new.start, old.end - old.start)
    return new.text == old.text or 2 * _count_overlap(new, old) > shorter or _restates(new, old) or _restates(old, new)


def _says_the_same(new: Claim, old: Claim) -> bool:
    """A stricter test than `_may_replace`: a pin or a verdict must not move to another statement in the sentence."""
    if new.text == old.text or _restates(new, old):
        return True
    longer = max(new.end - new.start, old.end - old.start)
    is_related = new.slot.attribute == old.slot.attribute or not _read_words(new).isdisjoint(_read_words(old))
    return 2 * _count_overlap(new, old) > longer and is_related


def _rate_likeness(new: Claim, old: Claim) -> tuple[bool, float]:
    words = _read_words(new), _read_words(old)
    by_words = len(words[0] & words[1]) / max(1, len(words[0] | words[1]))
    by_span = _count_overlap(new, old) / max(1, max(new.end, old.end) - min(new.start, old.start))
    by_slot = 0.5 * (new.slot.attribute == old.slot.attribute)
    return new.text == old.text, by_words + by_span + by_slot


def collect_references(claims: Iterable[Claim]) -> set[Reference]:
    return {reference for claim in claims for reference in claim.references()}


def find_heir(old: Reference, offered: Collection[Reference]) -> Reference | None:
    """Find the one reference of the turn's new reading that means what `old` meant, though its type or role differs."""
    if old in offered:
        return old
    if old.is_user:
        return None
    others = [new for new in offered if not new.is_user]
    same_name = [new for new in others if old.name and new.name.casefold() == old.name.casefold()]
    same_role = [new for new in others if old.role and new.role == old.role and not (old.name and new.name)]
    nested_name = [new for new in others if _have_nested_names(old, new)]
    for candidates in (same_name, nested_name, same_role):
        if len({new.name.casefold() for new in candidates}) == 1:
            return min(candidates, key=lambda new: (new.type != old.type, new.role != old.role, new.model_dump_json()))
    return None


def _have_nested_names(a: Reference, b: Reference) -> bool:
    """Tell whether one name is the other with more words, as in "Dr Ekdal" and "Ekdal"."""
    first, second = set(search_terms.split(a.name)), set(search_terms.split(b.name))
    return bool(first and second) and (first <= second or second <= first)
