"""Retiring, superseding, reinstating and labelling facts."""

from datetime import datetime
from uuid import UUID

from turnkeep_infra.postgres.database import Row, as_json
from turnkeep_schemas import ids
from turnkeep_schemas.editing import FactEdit, Retirement
from turnkeep_schemas.errors import Conflict, InvalidInput
from turnkeep_schemas.facts import Fact
from turnkeep_services.audit import Origin
from turnkeep_services.change import Change, changing
from turnkeep_services.reading import facts
from turnkeep_services.revision import Revision
from turnkeep_services.runtime import Runtime


def stored(change: Change, fact: UUID) -> Row:
    return change.tx.row("editing.fact", id=facts.find(change.tx, fact)["id"])


def derive_again(change: Change, *rows: Row) -> None:
    revision = Revision(change)
    revision.touch(claim for row in rows for claim in row["claim_ids"])
    revision.settle()


def judge(
    change: Change, fact: Row, verdict: str, other: Row | None, by: str, ended_at: datetime | None = None
) -> None:
    """The verdict sits on the fact's latest claim, so saying it again later makes a new fact."""
    if verdict != "compatible":
        change.tx.run("editing.drop_closing_verdicts", claims=fact["claim_ids"])
    when = ended_at or (other["valid_from"] if other else change.tx.now)
    pair = {"claim": fact["claim_ids"][-1], "other": other and other["claim_id"]}
    change.tx.run("editing.add_fact_verdict", verdict=verdict, **pair, ended_at=when, judge=by)
    change.trail.add(
        "fact.judged", fact=fact["id"], verdict=verdict, other=other and other["id"], reason=f"judged by {by}"
    )
    derive_again(change, fact, *([other] if other else []))


def retire(runtime: Runtime, name: str, fact: UUID, how: Retirement, origin: Origin) -> Fact:
    with changing(runtime, ids.user_id(name), origin) as change:
        old = stored(change, fact)
        new = stored(change, how.superseded_by) if how.superseded_by else None
        if new and new["id"] == old["id"]:
            raise InvalidInput.at("superseded_by", "must be another fact")
        if old["hidden"] or (new and new["hidden"]):
            raise Conflict("That fact is in the trash; restore it first.")
        if new and new["superseded_by"] == old["id"]:
            _lift(change, new)
        judge(change, old, "retracted" if how.retracted else "ended", new, "caller", how.ended_at)
        return Fact.model_validate(facts.find(change.tx, old["id"]))


def _lift(change: Change, fact: Row) -> None:
    """Take back a verdict against it, and declare it compatible with each fact that then ends it."""
    change.tx.run("editing.drop_closing_verdicts", claims=fact["claim_ids"])
    derive_again(change, fact)
    excused: set[UUID] = set()
    while (fact := stored(change, fact["id"]))["superseded_by"] not in (None, *excused):
        excused.add(fact["superseded_by"])
        judge(change, fact, "compatible", stored(change, fact["superseded_by"]), "caller")


def reinstate(runtime: Runtime, name: str, fact: UUID, origin: Origin) -> Fact:
    """For a fact that was retired by mistake, by hand or by the rules."""
    with changing(runtime, ids.user_id(name), origin) as change:
        _lift(change, stored(change, fact))
        return Fact.model_validate(facts.find(change.tx, fact))


def edit(runtime: Runtime, name: str, fact: UUID, wanted: FactEdit, origin: Origin) -> Fact:
    with changing(runtime, ids.user_id(name), origin) as change:
        row, labels = stored(change, fact), wanted.model_dump(exclude_none=True)
        change.tx.run("editing.label", id=row["id"], labels=as_json(labels))
        change.trail.add("fact.edited", fact=row["id"], fields=sorted(labels))
        change.project("fact", [row["id"]])
        derive_again(change, row)
        return Fact.model_validate(facts.find(change.tx, row["id"]))
