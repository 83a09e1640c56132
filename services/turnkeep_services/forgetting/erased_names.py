"""The names that go with erased entities, and where a text says them. Pure."""

from collections.abc import Collection, Iterable, Sequence
from uuid import UUID

from turnkeep_infra.postgres.queries.erasure import EntityNamesRow
from turnkeep_services.forgetting.blanking import Span
from turnkeep_services.forgetting.name_parts import NameParts, is_possessive, split_name
from turnkeep_services.forgetting.spelling import fold_spelling
from turnkeep_services.forgetting.wording import WholeWords


class Names:
    """Entities' names. One word in another case may be an ordinary word: Mark is not "top mark"."""

    def __init__(self, names: Collection[str], spared: Iterable[str] = (), parts: Iterable[str] = ()) -> None:
        """A name, or one of its `parts`, is left alone where it is part of one of the longer names `spared`."""
        self._names = WholeWords(names)
        self._in_lower_case = {fold_spelling(name) for name in names if name.islower()}
        self._parts = NameParts(parts)
        self._spared = WholeWords(spared)

    def spans(self, text: str) -> list[Span]:
        whole = self._names.spans(text)
        # Where the writer uses no capitals, their absence says nothing.
        if whole and not text.islower():
            whole = [(start, end) for start, end in whole if self._is_name(text[start:end])]
        return self._spared.drop_covered(text, sorted({*whole, *self._parts.spans(text)}))

    def is_whole_name(self, text: str) -> bool:
        return (0, len(text)) in self._names.spans(text)

    def _is_name(self, found: str) -> bool:
        folded = fold_spelling(found)
        return not found.islower() or " " in folded or folded in self._in_lower_case


def collect_names(entities: Sequence[EntityNamesRow], erased: Collection[UUID], user_name: str) -> Names:
    """Collect the names of the erased entities, and the parts of people's, but for those that another has too."""
    theirs = [entity for entity in entities if entity["id"] in erased]
    if not theirs:
        return Names([])
    others = [entity for entity in entities if entity["id"] not in erased]
    shared = {fold_spelling(name) for name in [*list_names(others), user_name]}
    whole = [name for name in list_names(theirs) if fold_spelling(name) not in shared]
    parts = _list_parts(theirs) - _list_parts_in_use(others) - {fold_spelling(user_name)}
    # "Quuxley's dog" is no name of its own, and must not shelter its owner's.
    named = [entity for entity in others if not (entity["roles"] and is_possessive(entity["name"]))]
    return Names(whole, list_names(named), parts)


def list_names(entities: Iterable[EntityNamesRow]) -> list[str]:
    return [name for entity in entities for name in (entity["name"], *entity["aliases"])]


def _list_parts(entities: Iterable[EntityNamesRow]) -> set[str]:
    people = [entity for entity in entities if entity["base_type"] == "person"]
    return {part for name in list_names(people) if " " in name for part in split_name(name)}


def _list_parts_in_use(entities: Sequence[EntityNamesRow]) -> set[str]:
    """List the words that, used alone, may mean one of these entities."""
    known = [entity for entity in entities if not is_bare_name(entity)]
    return _list_parts(entities) | {fold_spelling(name) for name in list_names(known)}


def is_bare_name(entity: EntityNamesRow) -> bool:
    """Whether nothing says what the entity is, so that it may well be a short name for another."""
    return entity["base_type"] in ("person", "thing") and not entity["is_identified"]
