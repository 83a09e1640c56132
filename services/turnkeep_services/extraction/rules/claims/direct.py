"""A fact given directly: its whole text is one claim, with what the caller says of it on top."""

from dataclasses import replace
from typing import Any

from turnkeep_schemas.claims import EXPLICIT, IMPLIED, UNCERTAIN, Claim, Mention, Slot
from turnkeep_schemas.facts import StoredDetails
from turnkeep_services.extraction.rules.claims import sentences
from turnkeep_services.extraction.rules.grammar.surroundings import Surroundings
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.language import names

_MOST_PARSED_CHARS = 600


def claim(turn: Surroundings, details: StoredDetails, found: list[Claim]) -> Claim:
    """`found` are the claims that the text would make as a turn."""
    text, given = turn.turn.content, details.references
    wording = (" ".join(text.casefold().split()),)
    # "My sister Anna plays go" takes for granted that she is my sister, but that is not what it is given for.
    whole = [claim for claim in found if claim.confidence != IMPLIED or claim.end >= len(text.rstrip(" .!\n"))]
    stated = [claim for claim in found if claim.confidence >= EXPLICIT] or whole
    # With several claims in it, the text takes no slot: ending one of them must not retire the rest.
    if len(turn.pieces) == 1 and len({claim.start for claim in stated}) == 1:
        base = stated[0]
    else:
        label = replace(turn.tagging.label_span(0, len(text)), passing=0.0, public=0.0)
        piece = Piece(text.strip()[:_MOST_PARSED_CHARS], 0, len(text), shift=None, label=label)
        base = sentences.read_verbatim(turn, 0, piece)
        owner = given[0] if given and details.subject_given else base.subject
        slot = base.slot.model_copy(update={"owner": owner, "value": wording})
        base = base.model_copy(update={"importance": 0.7, "lasting": False, "state": True, "slot": slot})
    mentions = {mention.reference: mention for claim in (*found, base) for mention in claim.mentions}
    # The text may have added a role to a name that was given.
    meant = [next((known for known in mentions if known.name and known.name == ref.name), ref) for ref in given]
    mentions |= {ref: Mention(reference=ref, start=0, end=0) for ref in meant if ref not in mentions}
    subject = meant[0] if meant and details.subject_given else base.subject
    other = meant[1] if len(meant) > 1 and details.subject_given else None
    update: dict[str, Any] = {
        "text": text.strip(),
        "start": 0,
        "end": len(text),
        "subject": subject,
        "mentions": tuple(mentions.values()),
        "confidence": EXPLICIT if base.confidence > UNCERTAIN else UNCERTAIN,
        "public": base.public and base.subject.name == subject.name,
        "sensitive": any(claim.sensitive for claim in (*found, base)),
        "rule": "given directly",
        "tags": tuple(details.tags),
        "files": tuple(details.files),
        **details.model_dump(include={"kind", "domain", "importance", "confidence", "occurred_at"}, exclude_none=True),
    }
    if details.occurred_at:
        update["precision"] = "minute"
    if other and (details.relation or not base.target):
        update |= {"target": other, "object": other.name, "relation": details.relation or base.relation}
    if attribute := details.attribute or (details.relation if other else None):
        value = names.parse(other.name or other.role, True).words if other else wording
        slot = Slot(
            owner=subject, attribute=attribute, value=value, entity=other, holds="one" if details.replaces else "many"
        )
        update |= {"slot": slot, "state": True, "terms": (), "heads": value, "passes_at": None}
        if details.replaces:
            update |= {"negated": False, "cue": None, "endings": ()}
    return base.model_copy(update=update)
