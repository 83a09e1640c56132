"""Retiring, superseding, reinstating and labelling facts."""

from datetime import datetime
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import as_json
from turnkeep_infra.postgres.rows import FactRow
from turnkeep_schemas import ids
from turnkeep_schemas.editing import FactEdit, Retirement
from turnkeep_schemas.errors import Conflict, InvalidInput
from turnkeep_schemas.facts import Fact
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import facts
from turnkeep_services.memory import promotion
from turnkeep_services.memory.revision import Revision
from turnkeep_services.memory.summaries import rewrite
from turnkeep_services.memory.weights import reweigh_fact


def find_stored_fact(change: Change, fact: UUID) -> FactRow:
    return change.tx.row(queries.editing.stored_fact, id=facts.find_fact(change.tx, fact)["id"])


def derive_again(change: Change, *rows: FactRow) -> None:
    revision = Revision(change)
    revision.touch(claim for row in rows for claim in row["claim_ids"])
    revision.apply_changes()


def record_verdict(
    change: Change, fact: FactRow, verdict: str, other: FactRow | None, by: str, ended_at: datetime | None = None
) -> None:
    """The verdict sits on the fact's latest claim, so saying it again later makes a new fact."""
    if verdict != "compatible":
        change.tx.run(queries.editing.drop_closing_verdicts, claims=fact["claim_ids"])
    when = ended_at or (other["valid_from"] if other else change.tx.now)
    pair = {"claim": fact["claim_ids"][-1], "other": other and other["claim_id"]}
    change.tx.run(queries.editing.add_fact_verdict, verdict=verdict, **pair, ended_at=when, judge=by)
    change.trail.add(
        "fact.judged", fact=fact["id"], verdict=verdict, other=other and other["id"], reason=f"judged by {by}"
    )
    derive_again(change, fact, *([other] if other else []))


def retire_fact(runtime: Runtime, name: str, fact: UUID, how: Retirement, origin: Origin) -> Fact:
    with changing(runtime, ids.user_id(name), origin) as change:
        old = find_stored_fact(change, fact)
        new = find_stored_fact(change, how.superseded_by) if how.superseded_by else None
        if new and new["id"] == old["id"]:
            raise InvalidInput.at("superseded_by", "must be another fact")
        if old["hidden"] or (new and new["hidden"]):
            raise Conflict("That fact is in the trash; restore it first.")
        if new and new["superseded_by"] == old["id"]:
            _lift(change, new)
        record_verdict(change, old, "retracted" if how.retracted else "ended", new, "caller", how.ended_at)
        if how.retracted:
            rewrite.rewrite_now(change)
        return Fact.model_validate(facts.find_fact(change.tx, old["id"]))


def _lift(change: Change, fact: FactRow) -> None:
    """Take back a verdict against it, and declare it compatible with each fact that then ends it, or may."""
    change.tx.run(queries.editing.drop_closing_verdicts, claims=fact["claim_ids"])
    derive_again(change, fact)
    excused: set[UUID] = set()
    while True:
        fact = find_stored_fact(change, fact["id"])
        successor = fact["superseded_by"] or fact["maybe_superseded_by"]
        if successor is None or successor in excused:
            return
        excused.add(successor)
        record_verdict(change, fact, "compatible", find_stored_fact(change, successor), "caller")


def reinstate_fact(runtime: Runtime, name: str, fact: UUID, origin: Origin) -> Fact:
    """For a fact that was retired by mistake, or that is wrongly taken to be probably outdated."""
    with changing(runtime, ids.user_id(name), origin) as change:
        _lift(change, find_stored_fact(change, fact))
        lifted = find_stored_fact(change, fact)
        if lifted["validity"] == "holds" and lifted["ended_at"] and lifted["ended_at"] <= change.tx.now:
            # A passing state that outlasted its time. Without a verdict, the next pass would end it again.
            record_verdict(change, lifted, "compatible", None, "caller")
        return Fact.model_validate(facts.find_fact(change.tx, fact))


def edit_fact(runtime: Runtime, name: str, fact: UUID, wanted: FactEdit, origin: Origin) -> Fact:
    with changing(runtime, ids.user_id(name), origin) as change:
        relabel_fact(change, row := find_stored_fact(change, fact), wanted)
        return Fact.model_validate(facts.find_fact(change.tx, row["id"]))


def relabel_fact(change: Change, row: FactRow, wanted: FactEdit) -> None:
    """Apply all of an edit but its text."""
    if wanted.archived and wanted.pinned:
        raise InvalidInput.at("archived", "a pinned fact cannot be archived")
    labels = wanted.model_dump(exclude_none=True, exclude={"text", "privacy", "pinned", "archived", "weight"})
    change.tx.run(queries.editing.label_fact, id=row["id"], labels=as_json(labels))
    marks = {"privacy": wanted.privacy, "set_privacy": "privacy" in wanted.model_fields_set}
    change.tx.run(
        queries.weights.set_pin_and_privacy,
        id=row["id"],
        pinned=False if wanted.archived else wanted.pinned,
        **marks,
    )
    _reweigh(change, row, wanted)
    change.trail.add("fact.edited", fact=row["id"], fields=sorted(wanted.model_fields_set))
    change.project("fact", [row["id"]])
    change.stale_summaries.update(row["entity_ids"])
    if wanted.privacy == "private":
        # Back out of `_global` if it was promoted, and out of public wording before the reply.
        change.tx.run(queries.facts.share_privacy, ids=[row["id"]])
        promotion.move(change, [row], None)
        change.tx.run(queries.summaries.unpin_public, entities=row["entity_ids"], fact=row["id"])
        rewrite.rewrite_now(change)
    else:
        derive_again(change, row)


def _reweigh(change: Change, row: FactRow, wanted: FactEdit) -> None:
    if wanted.archived:
        reweigh_fact(change, [row["id"]], to=change.runtime.settings.archive_below / 2)
    elif wanted.weight == "boost":
        reweigh_fact(change, [row["id"]], gain=0.25)
    elif wanted.weight == "decay":
        reweigh_fact(change, [row["id"]], factor=0.5)
    elif wanted.weight is not None:
        reweigh_fact(change, [row["id"]], to=wanted.weight)
    elif (
        wanted.pinned or (wanted.archived is False and row["archived_at"]) or (wanted.pinned is False and row["pinned"])
    ):
        reweigh_fact(change, [row["id"]], to=1)
