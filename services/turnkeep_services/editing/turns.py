"""Replacing a turn. The old one is erased with all that rested on it alone, and the new one is read like any other."""

from typing import Any

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import as_json
from turnkeep_infra.postgres.queries.turns import PlacedTurnRow
from turnkeep_schemas import ids
from turnkeep_schemas.claims import Reference
from turnkeep_schemas.errors import Conflict, InvalidInput
from turnkeep_schemas.facts import StoredDetails
from turnkeep_schemas.turns import Accepted, Turn
from turnkeep_services.core import redaction
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting.erasure import Erasure
from turnkeep_services.forgetting.selection import Selection
from turnkeep_services.intake import accept, identity
from turnkeep_services.language import date_wording
from turnkeep_services.recall import index

_KEPT = {"conversation", "channel", "role", "speaker", "content", "seq", "metadata", "tools", "outcome", "expires_at"}
# These can change without the turn being read again.
_LABELS = {"metadata", "agent_id", "run_id", "expires_at"}


def replace_turn(runtime: Runtime, name: str, turn_name: str, sent: Turn, origin: Origin) -> Accepted:
    """Create the turn, or replace it. A field that is left out keeps its value."""
    if sent.id not in (None, turn_name):
        raise InvalidInput.at("id", "names another turn than the route does")
    if sent.user not in (None, name):
        raise InvalidInput.at("user", "names another user than the route does")
    user = ids.user_id(name)
    key = ids.turn_id(user, turn_name)
    with changing(runtime, user, origin, register=name, close_intake=True) as change:
        old = change.tx.first(queries.turns.with_place, ids=[key])
        turn, details = sent, None
        if old:
            origin.require_channel(old["channel"])
            if old["is_section"]:
                raise Conflict("That turn is a section of a document. Edit the document.")
            turn, details = _complete_turn(sent, restate_turn(old)), carry_details(old, sent.content)
        origin.require_channel(turn.channel)
        if old and _says_the_same(runtime, old, turn):
            return _relabel(change, old, redaction.redact_turn(runtime.settings, turn))
        if old:
            Erasure(change, Selection(turns={key})).run()
            change.trail.add("turn.replaced", turn=key)
        # The caller means these words, even if they were erased from this turn before.
        change.tx.run(queries.turns.unbury_content, id=key, fingerprint=identity.fingerprint(key, turn.content))
        arrivals = [accept.Arrival(turn_name, turn, fact_details=details)]
        results = accept.store_all(runtime, change.tx, name, arrivals, origin, "")
        if old:
            change.tx.run(queries.turns.renumber, id=key, number=old["number"])
    if old:
        index.drop_index(runtime, user)
    accept.announce_turns(runtime, name, arrivals, results)
    return accept.count_results(arrivals, results)


def restate_turn(row: PlacedTurnRow) -> Turn:
    """Return a stored turn as it would be sent."""
    fields = {name: value for name, value in row.items() if name in _KEPT}
    return Turn.model_validate(fields | {"at": date_wording.to_local_time(row["at"], row["utc_offset"])})


def carry_details(old: PlacedTurnRow, text: str) -> StoredDetails | None:
    """For a fact that was given directly: its details for a new text, less the names that the text has lost."""
    if old["fact_details"] is None:
        return None
    details = StoredDetails.model_validate(old["fact_details"])

    def is_dropped(reference: Reference) -> bool:
        name = reference.name.casefold()
        return name in old["content"].casefold() and name not in text.casefold()

    references = [reference for reference in details.references if not is_dropped(reference)]
    has_its_subject = details.subject_given and references[:1] == details.references[:1]
    return details.model_copy(update={"references": references, "subject_given": has_its_subject, "supersedes": None})


def _complete_turn(sent: Turn, old: Turn) -> Turn:
    given: dict[str, Any] = {name: getattr(sent, name) for name in sent.model_fields_set}
    return old.model_copy(update=given)


def _says_the_same(runtime: Runtime, old: PlacedTurnRow, turn: Turn) -> bool:
    others = {"id", "user", "memory", *_LABELS}
    stored, new = restate_turn(old), redaction.redact_turn(runtime.settings, turn)
    return not old["trashed_at"] and stored.model_dump(mode="json", exclude=others) == new.model_dump(
        mode="json", exclude=others
    )


def _relabel(change: Change, old: PlacedTurnRow, turn: Turn) -> Accepted:
    is_changed = (old["metadata"], old["expires_at"]) != (turn.metadata, turn.expires_at)
    if is_changed:
        change.tx.run(queries.turns.relabel, id=old["id"], metadata=as_json(turn.metadata), expires_at=turn.expires_at)
        change.trail.add("turn.relabelled", turn=old["id"])
    return Accepted(ids=[old["name"]], accepted=int(is_changed), duplicates=int(not is_changed))
