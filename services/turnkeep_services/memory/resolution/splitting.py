"""Chooses the two sides of an un-merge. Pure.

Only the references that define a side are named. The rest are clustered again and follow whichever side they fit,
so that "my sister" and "Mr Keller" go with the person whom they meant.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from turnkeep_schemas.claims import Reference
from turnkeep_services.language import names
from turnkeep_services.language.references import label
from turnkeep_services.memory.resolution.clustering import Judgement
from turnkeep_services.memory.resolution.keys import find_voice, strip_guesses
from turnkeep_services.memory.resolution.likeness import Likeness, compare


@dataclass(frozen=True)
class Split:
    """Assignments that must end up in different entities. The first of each side stands for it."""

    staying: list[UUID]
    leaving: list[UUID]


@dataclass(frozen=True)
class Members:
    """The assignments of one entity. Each way to split them gives None if it would leave a side empty."""

    references: Mapping[UUID, Reference]
    anchor: UUID
    merges: Sequence[Judgement]
    """The merges among them that were made by hand or through a review."""
    user_name: str

    def list_names(self) -> list[str]:
        return sorted({label(reference, self.user_name) for reference in self.references.values()})

    def find_full_name(self, person: bool) -> UUID | None:
        """The member that the anchor is a short form of, if nothing firmer than that holds the anchor here."""
        anchor = self.references[self.anchor]
        if not anchor.name or anchor.speaker or any(self.anchor in (merge.kept, merge.other) for merge in self.merges):
            return None
        short = names.parse(anchor.name, person)
        fuller = [
            key
            for key, reference in self.references.items()
            if reference.name and compare(short, names.parse(reference.name, person), person)[0] == Likeness.PART
        ]
        return self._choose_main(fuller, set()) if fuller else None

    def split_off_entity(self, anchor: UUID) -> Split | None:
        """Undo the merge of the entity that this assignment founded."""
        if any(merge.other == anchor for merge in self.merges):
            return self._split([anchor], [self.anchor])
        # If a stated alias joined the two, it goes with the side that has that name.
        return self._split([anchor, *self._find_aliases(anchor)], [self.anchor, *self._find_aliases(self.anchor)])

    def split_off_name(self, name: str) -> Split | None:
        """Split off all that go by this name or role, but not the speaker whose own name it is."""
        wanted = names.fold(name)
        called = [key for key, reference in self.references.items() if wanted in self._list_spellings(reference)]
        others = called
        if wanted == self._name_own_speaker():
            others = [key for key in called if not self._is_speaker_called(key, wanted)]
        # Where all have the one name, a named speaker leaves the user, and the bare name leaves "my sister Ilka".
        not_the_user = [key for key in called if not self._is_the_user(key)]
        bare = [key for key in called if not self.references[key].role]
        return self._split(others) or self._split(not_the_user) or self._split(bare)

    def split_off_mention(self, mentioned: Collection[UUID]) -> Split | None:
        """Split off the wording by which one fact refers to the entity, which tells apart two of one name."""
        found = [key for key in self.references if key in mentioned]
        if not found:
            return None
        # In "I met Tom" it is Tom who is not the user, and in "Ilka goes by Pip" it is Pip who is not Ilka.
        chosen = min(found, key=lambda key: (not self.references[key].same_as, self.references[key].speaker))
        wording = strip_guesses(self.references[chosen])
        alike = [key for key, reference in self.references.items() if strip_guesses(reference) == wording]
        return self._split(alike) or self._split([chosen])

    def split_in_two(self) -> Split | None:
        """Split an entity for which nothing was specified, if it has no more than two names to choose from."""
        distinct = {self._fold_label(key) for key in self.references}
        if len(distinct) > 2:
            return None
        main = self._fold_label(self._choose_main(list(self.references), set()))
        return self.split_off_name(next(iter(distinct - {main}), main))

    def _split(self, leaving: list[UUID], staying: Sequence[UUID] = ()) -> Split | None:
        leaving = self._add_followers([key for key in dict.fromkeys(leaving) if key not in staying[:1]])
        rest = [key for key in self.references if key not in leaving]
        if not leaving or not rest:
            return None
        leaving_names = {self._fold_label(key) for key in leaving}
        speakers = [key for key in rest if self.references[key].speaker]
        held = [key for key in (*staying, *speakers, *self._find_ties(leaving, leaving_names)) if key in rest]
        return Split(list(dict.fromkeys(held)) or [self._choose_main(rest, leaving_names)], leaving)

    def _add_followers(self, leaving: list[UUID]) -> list[UUID]:
        """Add what was merged by hand into those that leave. That merge is not the one being undone."""
        if self.anchor in leaving:
            return leaving
        followers = {merge.other for merge in self.merges if merge.kept in leaving} - {self.anchor, *leaving}
        if not followers:
            return leaving
        return self._add_followers([*leaving, *sorted(followers)])

    def _find_ties(self, leaving: list[UUID], leaving_names: set[str]) -> list[UUID]:
        """The far ends of the merges and the stated aliases that hold on to those that leave."""
        ties = [merge.kept for merge in self.merges if merge.other in leaving]
        ties += [merge.other for merge in self.merges if merge.kept in leaving]
        renamed = {ref.same_as for key, ref in self.references.items() if self._fold_label(key) in leaving_names}
        ties += [key for key, reference in self.references.items() if reference in renamed]
        gone = {self.references[key] for key in leaving}
        return ties + [key for key, reference in self.references.items() if reference.same_as in gone]

    def _choose_main(self, keys: list[UUID], leaving_names: set[str]) -> UUID:
        def rank(key: UUID) -> tuple[object, ...]:
            reference = self.references[key]
            is_distinct = self._fold_label(key) not in leaving_names
            fullness = (len(reference.name.split()), len(reference.name), bool(reference.role))
            return (
                reference.is_user,
                reference.speaker,
                bool(reference.name),
                is_distinct,
                not reference.same_as,
                fullness,
            )

        return max(keys, key=rank)

    def _find_aliases(self, key: UUID) -> list[UUID]:
        """The stated aliases that have this assignment's name. What speakers call themselves stays with them."""
        return [
            alias
            for alias, reference in self.references.items()
            if reference.same_as and not find_voice(reference) and self._fold_label(alias) == self._fold_label(key)
        ]

    def _name_own_speaker(self) -> str | None:
        """The folded name of the user or speaker that this entity is, unless they were merged into it by hand."""
        merged_in = {merge.other for merge in self.merges}
        speakers = [key for key, ref in self.references.items() if ref.speaker and key not in merged_in]
        if not speakers:
            return None
        return self._fold_label(self._choose_main(speakers, set()))

    def _is_speaker_called(self, key: UUID, folded: str) -> bool:
        voice = find_voice(self.references[key])
        return voice is not None and names.fold(label(voice, self.user_name)) == folded

    def _is_the_user(self, key: UUID) -> bool:
        voice = find_voice(self.references[key])
        return voice is not None and voice.is_user

    def _list_spellings(self, reference: Reference) -> list[str]:
        spellings = [names.fold(label(reference, self.user_name))]
        if reference.role and not reference.name:
            spellings += [reference.role, f"my {reference.role}"]
        return spellings

    def _fold_label(self, key: UUID) -> str:
        return names.fold(label(self.references[key], self.user_name))
