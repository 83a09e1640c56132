"""The entities that a question names."""

import re
from collections.abc import Callable
from uuid import UUID

from rapidfuzz import fuzz, process

from turnkeep_infra.postgres.queries.recall import IndexedEntityRow
from turnkeep_services.language import roles, search_terms

_FIRST_PERSON = re.compile(r"(?i)\b(?:i|me|my|myself|we|our)\b")
_LEAST_LIKENESS = 82
_MOST_NAMED = 8


class Names:
    """The names of a user's entities, ready to be looked for in a question."""

    def __init__(self, entities: dict[UUID, IndexedEntityRow]) -> None:
        self.user = next((key for key, row in entities.items() if row["is_user"] and not row["hidden"]), None)
        self._whole: dict[str, set[UUID]] = {}
        self._partial: dict[str, set[UUID]] = {}
        self._roles: dict[str, set[UUID]] = {}
        self.of_type: dict[str, set[UUID]] = {}
        for key, row in entities.items():
            for kind in () if row["hidden"] or row["is_user"] else (row["type"], row["base_type"]):
                self.of_type.setdefault(kind, set()).add(key)
            for name in () if row["hidden"] else (row["name"], *row["aliases"]):
                parts = search_terms.split(name)
                self._whole.setdefault(" ".join(parts), set()).add(key)
                if row["base_type"] != "place" and len(parts) > 1 and "s" not in parts:
                    for part in {parts[0], parts[-1]} if row["base_type"] == "person" else parts[:1]:
                        self._partial.setdefault(part, set()).add(key)
            for role in () if row["hidden"] else row["roles"]:
                self._roles.setdefault(role, set()).add(key)

    def in_question(self, question: str, known_word: Callable[[str], bool]) -> list[UUID]:
        """Longest names first. A word that no memory has may be a misspelt name."""
        parts = search_terms.split(question)[:200]
        found: list[UUID] = []
        taken: set[int] = set()
        for size in range(5, 0, -1):
            for start in range(len(parts) - size + 1):
                phrase, places = " ".join(parts[start : start + size]), set(range(start, start + size))
                if places & taken or (size == 1 and phrase in search_terms.STOP_WORDS):
                    continue
                matches = self._whole.get(phrase) or self._partial.get(phrase) or self._in_role(parts, start, phrase)
                if not matches and size == 1 and len(phrase) > 3 and not known_word(phrase):
                    matches = self._misspelt(phrase)
                if matches:
                    found += sorted(matches)
                    taken |= places
        return list(dict.fromkeys(found))[:_MOST_NAMED]

    def _in_role(self, parts: list[str], start: int, phrase: str) -> set[UUID] | None:
        owned = start > 0 and parts[start - 1] in ("my", "our", "s")
        return self._roles.get(roles.canonical(phrase)) if owned else None

    def _misspelt(self, word: str) -> set[UUID] | None:
        for names in (self._whole, self._partial):
            if best := process.extractOne(word, names.keys(), scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS):
                return names[best[0]]
        return None


def about_the_asker(question: str) -> bool:
    """ "Where do I live?", but not "Tell me about Anna"."""
    return bool(
        _FIRST_PERSON.search(re.sub(r"(?i)\b(?:tell|show|give|remind) me\b|\bdo (?:i|we) know\b", "", question))
    )
