"""Loads the claims of the slots that a change touched, settles each slot, and saves the facts that differ."""

from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID, uuid4

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import as_json
from turnkeep_infra.postgres.queries.claims import ClaimInSlotRow
from turnkeep_infra.postgres.queries.facts import DerivedFactRow
from turnkeep_infra.postgres.rows import FactRow
from turnkeep_schemas import ids
from turnkeep_schemas.claims import Claim, Reference
from turnkeep_services.core.change import Change
from turnkeep_services.memory import stable_ids
from turnkeep_services.memory.contradiction import passing, saving, stretches, timeline, verdict_loading
from turnkeep_services.memory.contradiction.runs import Run, Verdict
from turnkeep_services.memory.contradiction.said import Said
from turnkeep_services.memory.contradiction.stretches import Stretch, WholeSlot
from turnkeep_services.memory.resolution.resolve import assignment_id

SlotKey = tuple[UUID, UUID, str, str]
"""Channel, owner, attribute and topic."""


@dataclass(frozen=True)
class _Loaded:
    said: Said
    row: ClaimInSlotRow
    subject: UUID
    target: UUID | None
    entities: set[UUID]


@dataclass(frozen=True)
class _Played:
    runs: dict[int, list[Run]]
    """For each slot, by its place among those that were played."""
    members: dict[UUID, _Loaded]
    fact_of: dict[UUID, UUID | None]
    verdicts: defaultdict[UUID, list[Verdict]]


@dataclass(frozen=True)
class Derived:
    new_facts: list[UUID]
    shifted: list[UUID]
    """Claims that moved to another fact, or whose fact became or ceased to be retracted."""
    restored: set[UUID]
    """Facts that came out of the trash."""
    said: set[UUID]
    """Facts in sight that have a new claim."""


def derive_facts(
    change: Change, slots: set[SlotKey], touched: set[UUID], bereft: set[UUID], reworded: set[UUID]
) -> Derived:
    """`touched` are the claims that changed, and `bereft` the facts that may have lost claims."""
    if not slots:
        return Derived([], [], set(), set())
    declared = change.vocabulary.attributes
    keys = list({(c, owner, name, None if declared.get(name) else topic) for c, owner, name, topic in slots})
    parts = stretches.choose_stretches(change.tx, keys, touched, bereft)
    played = _play(change, keys, parts)
    if too_short := [i for i, part in parts.items() if not part.has_kept_its_edges(played.runs[i], played.fact_of)]:
        parts = {index: part for index, part in parts.items() if index not in too_short}
        played = _play(change, keys, parts)

    fact_of, verdicts = played.fact_of, played.verdicts
    bystanders = {fact for part in parts.values() for fact in part.bystanders}
    long_facts = {fact for part in parts.values() for fact in part.long_facts}
    members = {key: item for key, item in played.members.items() if fact_of[key] not in bystanders}
    runs = [run for own in played.runs.values() for run in own if run.lead.id in members]
    runs.sort(key=lambda run: (run.lead.sequence[1], run.lead.order))

    previous = {claim: fact_of[claim] for claim in members}
    known = change.tx.rows(queries.facts.to_derive, ids=[*bereft, *previous.values()], claims=list(members))
    # One that was merged into a long fact may have its founding claim in the part that was not played.
    known = [row for row in known if row["merged_into"] not in long_facts or row["anchor_id"] in members]
    facts = {row["id"]: row for row in sorted(known, key=lambda row: _rank_for_id(row, verdicts))}
    heirs = stable_ids.inherit_ids(
        [[said.id for said in run.claims] for run in runs],
        {key: row["anchor_id"] for key, row in facts.items()},
        previous,
    )
    derived = dict(zip(heirs.ids, runs, strict=True))
    for fact, run in derived.items():
        pinned = fact in facts and facts[fact]["pinned"]
        passing.settle_end(run, [v for said in run.claims for v in verdicts[said.id]], pinned)
    hidden = _trashed_runs(members, set(derived) | set(heirs.absorbed))
    fact_of |= {said.id: fact for fact, run in (derived | hidden).items() for said in run.claims}

    rows = [_fact_row(fact, run, members, fact_of, facts.get(fact), False) for fact, run in derived.items()]
    rows += [_fact_row(fact, run, members, fact_of, facts.get(fact), True) for fact, run in hidden.items()]
    for row in rows:
        if row["id"] in long_facts:
            stretches.add_unplayed_claims(row, facts[row["id"]])
    sources = {claim: item.said.turn for claim, item in members.items()}
    fresh = {claim for claim, had in previous.items() if had is None}
    grounds = {fact: run.grounds for fact, run in derived.items()}
    saving.save_facts(change, rows, facts, sources, fresh, reworded, grounds)
    saving.retire_facts(change, heirs.absorbed, [fact for fact in heirs.gone if fact not in hidden], facts)
    attached = {claim: heirs.absorbed.get(held, held) for claim in members if (held := fact_of[claim])}
    change.tx.write(queries.claims.attach, [{"id": c, "fact_id": f} for c, f in attached.items() if previous[c] != f])
    _save_disputes(change, derived, facts, fact_of)
    return Derived(
        new_facts=[fact for fact in derived if fact not in facts],
        shifted=_find_shifted(derived, facts, previous),
        restored={fact for fact in derived if fact in facts and facts[fact]["hidden"]},
        said={fact for fact, run in derived.items() if any(said.id in fresh for said in run.claims)},
    )


def _find_shifted(derived: dict[UUID, Run], old: dict[UUID, FactRow], previous: dict[UUID, UUID | None]) -> list[UUID]:
    shifted = []
    for fact, run in derived.items():
        was_retracted = fact in old and old[fact]["validity"] == "retracted"
        has_turned = was_retracted != (run.validity == "retracted")
        shifted += [s.id for s in run.claims if previous[s.id] and (has_turned or previous[s.id] != fact)]
    return shifted


def _rank_for_id(fact: FactRow, verdicts: dict[UUID, list[Verdict]]) -> tuple[bool, bool, bool, int]:
    """Rank facts that may merge. The first keeps its id, so one that a person has pinned or judged goes before."""
    is_judged = any(v.judge == "caller" for claim in fact["claim_ids"] for v in verdicts.get(claim, ()))
    return fact["merged_into"] is not None, not fact["pinned"], not is_judged, fact["number"]


def _play(change: Change, keys: list[WholeSlot], parts: dict[int, Stretch]) -> _Played:
    by_slot = _load(change, keys, parts)
    everything = [item for items in by_slot.values() for item in items]
    members = {item.said.id: item for item in everything if item.said.member}
    fact_of = {item.said.id: item.row["fact_id"] for item in everything}
    verdicts = verdict_loading.load_verdicts(change.tx, fact_of)
    judgements = verdict_loading.load_judgements(change.tx, list(members), fact_of)
    runs = {}
    for index, (_, _, attribute, _) in enumerate(keys):
        live = [item.said for item in by_slot[index] if not item.row["trashed"]]
        judged = [v for said in live for v in verdicts[said.id] if v.judge != passing.TIME]
        against = [judgement for said in live for judgement in judgements[said.id]]
        runs[index] = timeline.replay_slot(live, judged, change.vocabulary.attributes.get(attribute), against)
    return _Played(runs, members, fact_of, verdicts)


def _load(change: Change, keys: list[WholeSlot], parts: dict[int, Stretch]) -> defaultdict[int, list[_Loaded]]:
    slots = stretches.describe_slots(keys, parts)
    assignments: dict[Reference, str] = {}

    def entity(row: ClaimInSlotRow, reference: Reference | None) -> UUID | None:
        if reference and reference not in assignments:
            assignments[reference] = str(assignment_id(change.user, reference))
        return UUID(row["entities"][assignments[reference]][0]) if reference else None

    by_slot = defaultdict(list)
    for row in change.tx.rows(queries.claims.in_slots, slots=as_json(slots)):
        claim = Claim.model_validate_json(row["body"])
        setting = (row["turn_id"], row["conversation_id"], row["at"], (row["position"], row["number"]))
        said = Said(row["id"], claim, *setting, entity(row, claim.slot.entity), row["member"])
        subject = entity(row, claim.subject)
        assert subject
        named = {UUID(key) for key, direct in row["entities"].values() if direct}
        by_slot[row["slot"]].append(_Loaded(said, row, subject, entity(row, claim.target), named))
    return by_slot


def _trashed_runs(members: dict[UUID, _Loaded], living: set[UUID]) -> dict[UUID, Run]:
    """A fact whose every claim is in the trash stays as it was, out of sight, until they come back."""
    runs: dict[UUID, Run] = {}
    for item in sorted(members.values(), key=lambda item: item.said.order):
        if item.row["trashed"] and item.row["fact_id"] not in living:
            runs.setdefault(item.row["fact_id"] or uuid4(), Run([])).claims.append(item.said)
    return runs


def _fact_row(
    fact: UUID,
    run: Run,
    members: dict[UUID, _Loaded],
    fact_of: dict[UUID, UUID | None],
    old: FactRow | None,
    hidden: bool,
) -> DerivedFactRow:
    lead, claims = members[run.lead.id], [said.claim for said in run.claims]
    # A claim that repeats the fact may be the one that says since when.
    dated = next((said for said in run.claims if said.claim.occurred_at), run.lead)
    anchor = run.lead.id
    if old and old["anchor_id"] in members:
        anchor = old["anchor_id"]
    row: DerivedFactRow = {
        "id": fact,
        "anchor_id": anchor,
        "merged_into": None,
        "claim_id": run.lead.id,
        "channel_id": lead.row["channel_id"],
        "subject_id": lead.subject,
        "object_id": lead.target if lead.target != lead.subject else None,
        "entity_ids": sorted(set().union(*(members[said.id].entities for said in run.claims))),
        "claim_ids": [said.id for said in run.claims],
        "importance": max(claim.importance for claim in claims),
        "confidence": max(claim.confidence for claim in claims),
        "lasting": any(claim.lasting for claim in claims),
        "validity": run.validity,
        "reason": run.reason,
        "occurred_at": min(dated.occurred_at, run.lead.occurred_at),
        "valid_from": run.valid_from,
        "ended_at": run.ended_at,
        "superseded_by": fact_of.get(run.ended_by) if run.ended_by else None,
        "maybe_superseded_by": fact_of.get(run.doubted_by) if run.doubted_by else None,
        "hidden": hidden,
    }
    if hidden and old:
        row.update({"validity": old["validity"], "reason": old["reason"], "ended_at": old["ended_at"]})
    return row


def _save_disputes(
    change: Change, derived: dict[UUID, Run], known: dict[UUID, FactRow], fact_of: dict[UUID, UUID | None]
) -> None:
    pairs = [(fact_of[old.lead.id], fact, run.reason) for fact, run in derived.items() for old in run.disputes]
    rows = [
        {"id": ids.derive("dispute", old, new), "old_id": old, "new_id": new, "reason": reason}
        for old, new, reason in pairs
    ]
    if rows or any(row["validity"] == "disputed" for row in known.values()):
        change.project(
            "fact", change.tx.column(queries.facts.set_disputes, facts=[*known, *derived], rows=as_json(rows))
        )
