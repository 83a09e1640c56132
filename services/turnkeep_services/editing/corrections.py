"""Correcting a fact. It is retracted as never true, and a new one takes its place in the same moment."""

from uuid import UUID, uuid4

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.facts import WeighedFactRow
from turnkeep_infra.postgres.rows import FactRow
from turnkeep_schemas import ids
from turnkeep_schemas.editing import FactEdit
from turnkeep_schemas.errors import Conflict
from turnkeep_schemas.facts import MANUAL_CONVERSATION, Fact, StoredDetails
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.editing import facts as editing
from turnkeep_services.editing import turns
from turnkeep_services.editing.declaring import declare_fact
from turnkeep_services.lookup import facts
from turnkeep_services.memory.summaries import rewrite


def correct_fact(runtime: Runtime, name: str, fact: UUID, text: str, wanted: FactEdit, origin: Origin) -> Fact:
    """Return the new fact. It has its id and text at once; the pipeline then reads its subject and dates."""
    with changing(runtime, ids.user_id(name), origin) as change:
        shown, old = facts.find_fact(change.tx, fact), editing.find_stored_fact(change, fact)
        if old["hidden"]:
            raise Conflict("That fact is in the trash; restore it first.")
        if old["validity"] == "retracted" and old["superseded_by"]:
            return _find_earlier_correction(change, old["superseded_by"], text)
        new = old
        if shown["text"] != text.strip():
            new = editing.find_stored_fact(change, _declare_correction(change, shown, text))
            editing.record_verdict(change, old, "retracted", new, "caller")
        editing.relabel_fact(change, editing.find_stored_fact(change, new["id"]), _carry_labels(old, wanted))
        rewrite.rewrite_now(change)
        return Fact.model_validate(facts.find_fact(change.tx, new["id"]))


def _find_earlier_correction(change: Change, correction: UUID, text: str) -> Fact:
    """A request that is sent again gets the same answer."""
    found = facts.find_fact(change.tx, correction)
    if found["text"] != text.strip():
        raise Conflict(f"That fact was corrected already. Correct {found['id']}, which replaced it.")
    return Fact.model_validate(found)


def _declare_correction(change: Change, wrong: WeighedFactRow, text: str) -> UUID:
    """It counts as said when the wrong one last was, so whatever outdated that one outdates it too."""
    last = change.tx.row(queries.turns.with_place, ids=[ids.turn_id(change.user, wrong["sources"][-1]["turn"])])
    fields: dict[str, object] = {
        "id": str(uuid4()),
        "content": text,
        "role": "user",
        "conversation": MANUAL_CONVERSATION if last["is_section"] else last["conversation"],
        "channel": wrong["channel"],
        "speaker": wrong["speaker"],
        "metadata": wrong["metadata"],
        "expires_at": wrong["expires_at"],
        "tools": [],
        "outcome": None,
    }
    details = turns.carry_details(last, text) or StoredDetails()
    return declare_fact(change, turns.restate_turn(last).model_copy(update=fields), details)


def _carry_labels(old: FactRow, wanted: FactEdit) -> FactEdit:
    kept = {name: value for name, value in old["labels"].items() if name in FactEdit.model_fields}
    if old["privacy"]:
        kept["privacy"] = old["privacy"]
    if old["pinned"] and not wanted.archived:
        kept["pinned"] = True
    return FactEdit.model_validate(kept | wanted.model_dump(exclude_unset=True, exclude={"text"}))
