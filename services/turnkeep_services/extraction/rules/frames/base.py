"""What a frame is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from turnkeep_schemas.claims import Cue, Ending, Reference, Slot
from turnkeep_services.extraction.rules.grammar.phrases import Phrase, term, terms
from turnkeep_services.extraction.rules.grammar.references import Referents
from turnkeep_services.extraction.rules.grammar.statement import Statement
from turnkeep_services.extraction.rules.grammar.syntax import Word


@dataclass
class Frame:
    rule: str
    subject: Reference
    slot: Slot
    relation: str
    object: Sequence[Word] = ()
    target: Reference | None = None
    terms: tuple[str, ...] = ()
    heads: tuple[str, ...] = ()
    state: bool = True
    negated: bool = False
    cue: Cue | None = None
    endings: list[Ending] = field(default_factory=list)
    without: Sequence[Word] = ()
    """Words of the clause that belong to another claim."""
    kind: str = "fact"
    dated: bool = True
    """A date in it says when it happened or will."""
    open: bool = False
    """It fits no particular pattern, so it must show that it is worth keeping."""


@dataclass
class Scene:
    statement: Statement
    referents: Referents
    at_work: bool = False
    """The turn speaks of work."""

    @property
    def voice(self) -> Reference:
        return self.referents.voice

    @cached_property
    def with_speaker(self) -> bool:
        """ "Callum and I"."""
        words = self.statement.subject.words
        return (
            len(words) > 2
            and any(w.low in ("i", "me") for w in (words[0], words[-1]))
            and any(w.low == "and" for w in words)
        )

    @cached_property
    def subject(self) -> Reference | None:
        """The subject, where it is an entity."""
        return self.voice if self.with_speaker else self.referents.of(self.statement.subject)

    @property
    def standing(self) -> bool:
        """Whether the clause says how things are as it is spoken."""
        s = self.statement
        return s.tense == "current" and s.modal in ("", "can") and not s.intended

    def owner_of(self, phrase: Phrase) -> Reference | None:
        """Whose thing it is: "Anna's rent", "the Kestrel launch", "the CEO of Acme". "The budget" is the speaker's."""
        if phrase.possessor:
            return self.referents.of(phrase.possessor)
        if name := self.owning_name(phrase):
            return self.referents.name(name)
        return self.voice if phrase.determiner in ("the", "") else None

    @staticmethod
    def owning_name(phrase: Phrase) -> Word | None:
        if phrase.possessor:
            return None
        attached = [word for word in phrase.attached if word.pos != "DET"]
        if len(attached) > 1 and attached[0].low in ("of", "at") and attached[1].is_name:
            return attached[1]
        return next((word for word in phrase.modifiers if word.is_name), None)


def heads(phrase: Phrase) -> tuple[str, ...]:
    """Its head, and its names: "a red Vespa", "a dog called Rex"."""
    chief = [word for word in (phrase.noun, phrase.name) if word] or ([phrase.head] if phrase.head else [])
    return terms(chief) or tuple(map(term, chief))
