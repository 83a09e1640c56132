"""A claim: one thing that one turn said. Facts and their validity are derived from claims."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal, get_args
from uuid import UUID

from pydantic import BaseModel, ConfigDict

Tense = Literal["past", "current", "future"]
Precision = Literal["minute", "day", "week", "month", "season", "year", "decade"]
Holds = Literal["many", "cued", "unclear", "one", "fixed"]
LlmOutcome = Literal["answered", "failed", "away"]
Cue = Literal["change", "addition", "correction", "hedged_correction"]

EXPLICIT, IMPLIED, INFERRED, UNCERTAIN = 0.95, 0.85, 0.70, 0.50

BaseType = Literal[
    "person", "organization", "local_business", "project", "concept", "place", "product", "event", "thing"
]
ENTITY_TYPES: tuple[str, ...] = get_args(BaseType)
PUBLIC_TYPES = frozenset({"organization", "local_business", "project", "concept"})


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Reference(Value):
    """The way a turn points at an entity, before anyone has decided which entity that is."""

    name: str = ""
    type: str = "thing"
    typed: bool = False
    """The wording or the caller fixes the type; otherwise it is a guess."""
    role: str = ""
    """What it is to `of`: "sister" in "my sister Anna"."""
    of: "Reference | None" = None
    same_as: "Reference | None" = None
    """The turn says that this is another name for that one."""
    preferred: bool = False
    """This is the name to show from now on."""
    speaker: bool = False
    is_user: bool = False

    def chain(self) -> Iterator["Reference"]:
        """This reference and those it leans on."""
        yield self
        for inner in (self.of, self.same_as):
            if inner:
                yield from inner.chain()


THE_USER = Reference(type="person", typed=True, speaker=True, is_user=True)


class Mention(Value):
    reference: Reference
    start: int
    end: int


class Slot(Value):
    """Which question about which entity a claim answers, and with what."""

    owner: Reference
    attribute: str
    topic: str = ""
    """Splits a broad attribute: "like" about "tea" never meets "like" about "jazz"."""
    qualifier: tuple[str, ...] = ()
    """Narrows it: the *work* email, opening hours *on Sundays*."""
    holds: Holds = "many"
    """What a second value does. `many`: adds. `cued`: replaces when the wording signals a change.
    `unclear`: the same, but disputes otherwise. `one`: replaces. `fixed`: disputes unless it corrects."""
    value: tuple[str, ...] = ()
    entity: Reference | None = None
    """The value, where it is an entity."""
    scale: str = ""
    """Values on different scales (a street, a country) can both be true."""
    loose: bool = False
    """A running total: people word its qualifier differently each time."""


class Ending(Value):
    """Ends the owner's earlier claims, in any slot, that have all these terms and the first among their heads."""

    terms: tuple[str, ...]
    attributes: tuple[str, ...] = ()
    """Only claims about one of these. When empty, any but a liking: one can give up what one loves."""
    denials: bool = False
    """It ends claims that say no, in place of those that say yes."""
    retracts: bool = False
    """They were never true."""


class Claim(Value):
    text: str
    start: int
    end: int
    subject: Reference
    relation: str
    object: str = ""
    target: Reference | None = None
    """The object, where it is an entity."""
    mentions: tuple[Mention, ...] = ()
    slot: Slot
    terms: tuple[str, ...] = ()
    """The content words, as lemmas."""
    heads: tuple[str, ...] = ()
    """The terms that it is chiefly about: "grinder", not "coffee", in "I own a coffee grinder"."""
    endings: tuple[Ending, ...] = ()
    cue: Cue | None = None
    state: bool = True
    """It says how things stand when it is said, and so competes for its slot."""
    kind: str = "fact"
    domain: str = "general"
    tense: Tense = "current"
    negated: bool = False
    importance: float = 0.5
    confidence: float = EXPLICIT
    lasting: bool = False
    """It stays true without being brought up: a spouse, an allergy."""
    passes_at: datetime | None = None
    """For a passing state, such as a cold: when it can be taken to be over."""
    public: bool = False
    """It only describes its subject, and may stand in a public summary."""
    sensitive: bool = False
    """It may be about health, money or another private matter, or was said in confidence. It stays in its channel."""
    occurred_at: datetime | None = None
    precision: Precision | None = None
    tags: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    borrows: tuple[UUID, ...] = ()
    """Earlier turns that it takes words from."""
    rule: str = ""
    """Why it was extracted."""

    def references(self) -> set[Reference]:
        direct = [self.subject, self.target, self.slot.owner, self.slot.entity]
        direct += [mention.reference for mention in self.mentions]
        return {link for reference in direct if reference for link in reference.chain()}


class Extraction(Value):
    """What the extract stage hands to the consolidate stage for one turn."""

    claims: list[Claim]
    borrowed: dict[UUID, str]
    """A digest of each earlier turn that the claims take words from, as it was then."""
    model: str
    turn_vectors: list[str]
    claim_vectors: list[str]
    llm: LlmOutcome | None = None
    """Unless the LLM answered, the local extractor made the claims."""
