"""A fact given directly: its whole text is one claim, with what the caller says of it on top."""

from typing import Any

from turnkeep_schemas.claims import EXPLICIT, Claim, Mention, Reference, Slot
from turnkeep_schemas.facts import FactDetails
from turnkeep_services.extraction import sentences
from turnkeep_services.extraction.pieces import Piece
from turnkeep_services.extraction.surroundings import Surroundings
from turnkeep_services.resolution import names

_MOST_PARSED_CHARS = 600


def given_entities(details: FactDetails) -> list[Reference]:
    return [Reference(name=entity.name, type=entity.type, typed=entity.type != "thing") for entity in details.entities]


def claim(turn: Surroundings, details: FactDetails, found: list[Claim]) -> Claim:
    """`found` are the claims that the text would make as a turn."""
    text, given = turn.turn.content, given_entities(details)
    stated = [claim for claim in found if claim.confidence >= EXPLICIT] or found
    piece = Piece(text.strip()[:_MOST_PARSED_CHARS], 0, len(text), shift=None)
    plain = sentences.verbatim(turn.referents(0, piece.text), piece)
    plain = plain.model_copy(
        update={
            "importance": 0.7,
            "lasting": False,
            "slot": plain.slot.model_copy(update={"value": (" ".join(text.casefold().split()),)}),
        }
    )
    # Ending one of several claims must not retire the rest of the text with it.
    base = stated[0] if len(turn.pieces) == 1 and len({claim.start for claim in stated}) == 1 else plain
    subject = given[0] if given else base.subject
    if base is plain:
        base = base.model_copy(update={"slot": base.slot.model_copy(update={"owner": subject})})
    mentions = {mention.reference: mention for claim in (*found, base) for mention in claim.mentions}
    for reference in given:
        if all(names.fold(known.name) != names.fold(reference.name) for known in mentions):
            mentions[reference] = Mention(reference=reference, start=0, end=0)
    update: dict[str, Any] = {
        "text": text.strip(),
        "start": 0,
        "end": len(text),
        "subject": next((known for known in mentions if given and known.name == subject.name), subject),
        "mentions": tuple(mentions.values()),
        "confidence": EXPLICIT if base.confidence > 0.5 else base.confidence,
        "public": base.public and base.subject.name == subject.name,
        "rule": "given directly",
        "tags": tuple(details.tags),
        "files": tuple(details.files),
        **details.model_dump(include={"kind", "domain", "importance", "confidence", "occurred_at"}, exclude_none=True),
    }
    if details.occurred_at:
        update["precision"] = "minute"
    if len(given) > 1 and (details.relation or not base.target):
        update |= {"target": given[1], "object": given[1].name, "relation": details.relation or base.relation}
    if attribute := details.attribute or (details.relation if len(given) > 1 else None):
        value = given[1] if len(given) > 1 else None
        words = names.parse(value.name, True).words if value else plain.slot.value
        update |= {
            "slot": Slot(owner=subject, attribute=attribute, value=words, entity=value),
            "state": True,
            "terms": (),
            "heads": words,
        }
    return base.model_copy(update=update)
