"""Remembering a fact at once, where the reply needs its id. The pipeline then reads it as usual, and the id stays."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_schemas import ids
from turnkeep_schemas.claims import THE_USER, Claim, Mention, Slot
from turnkeep_schemas.errors import Conflict
from turnkeep_schemas.facts import StoredDetails
from turnkeep_schemas.turns import Turn
from turnkeep_services.core import redaction
from turnkeep_services.core.change import Change
from turnkeep_services.intake import accept, identity
from turnkeep_services.memory.revision import Revision


def declare_fact(change: Change, turn: Turn, details: StoredDetails) -> UUID:
    """Until the pipeline has read it, it is a note, unless `details` give a kind and an attribute."""
    arrival = accept.Arrival(identity.name_turn(turn), turn, fact_details=details)
    (result,) = accept.store_turns(change.runtime, change.tx, change.user_name, [arrival], change.origin)
    key = ids.turn_id(change.user, arrival.name)
    if result is accept.Result.ACCEPTED:
        subject, attribute = next(iter(details.references), THE_USER), details.attribute or "note"
        text = redaction.redact_text(change.runtime.settings, turn.content)
        claim = Claim(
            text=text.strip(),
            start=0,
            end=len(text),
            subject=subject,
            relation=attribute,
            mentions=tuple(Mention(reference=reference, start=0, end=0) for reference in details.references),
            slot=Slot(owner=subject, attribute=attribute, value=(" ".join(text.casefold().split()),)),
            kind=details.kind or "fact",
            rule="given directly",
        )
        (revision := Revision(change)).replace_claims({key: [claim]})
        revision.apply_changes()
        change.wakes.add("extract")
    fact = change.tx.value(queries.intentions.fact_of_turn, turn=key)
    if not fact or result is accept.Result.CONFLICT:
        raise Conflict("id: a turn with this id was stored before, and said something else or was erased.")
    return fact
