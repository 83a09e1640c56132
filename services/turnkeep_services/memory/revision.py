"""Revising a user's claims, and deriving again whatever rests on them.

Every insert, erasure, merge, split and verdict goes this way: note what is touched, then `apply_changes`.
"""

from collections.abc import Iterable, Mapping, Sequence
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import as_json
from turnkeep_infra.postgres.queries.claims import NewClaimRow
from turnkeep_schemas.claims import Claim, Reference
from turnkeep_services.core.change import Change
from turnkeep_services.memory import revival
from turnkeep_services.memory.contradiction import derive
from turnkeep_services.memory.contradiction.rules import searchable_terms
from turnkeep_services.memory.judging import pairing
from turnkeep_services.memory.rereading import planning
from turnkeep_services.memory.resolution import neighbourhood, resolve


class Revision:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._tx = change.tx
        self._claims: set[UUID] = set()
        self._reworded: set[UUID] = set()
        self._slots: set[derive.SlotKey] = set()
        self._facts: set[UUID] = set()
        self._assignments: set[UUID] = set()
        self._loosened: set[UUID] = set()
        self._turns: set[UUID] = set()
        self._extracted: set[UUID] = set()
        self._unpaired: set[UUID] = set()
        self._heirs: dict[Reference, Reference] = {}

    def touch(self, claims: Iterable[UUID]) -> None:
        """Call before the claims change: the slots that they leave must be derived again too."""
        if claims := list(claims):
            self._claims.update(claims)
            for row in self._tx.rows(queries.claims.slots_touched, ids=claims):
                self._slots.add((row["channel_id"], row["owner_id"], row["attribute"], row["topic"]))
                if row["fact_id"]:
                    self._facts.add(row["fact_id"])

    def reconsider(self, assignments: Iterable[UUID]) -> None:
        self._assignments.update(assignments)

    def index(self, assignments: Mapping[UUID, Reference]) -> None:
        """Give these assignments their blocking keys, and judge them."""
        neighbourhood.add_keys(self._change, assignments)
        self.reconsider(assignments)

    def restamp(self, turns: Iterable[UUID]) -> None:
        """These turns changed, so search indexes and the graph must hear of them."""
        self._turns.update(turns)

    def remove_claims(self, claims: Iterable[UUID]) -> None:
        if claims := list(claims):
            self._detach(claims)
            self._drop_judgements(claims)
            self._turns.update(self._tx.column(queries.claims.delete, ids=claims))

    def _drop_judgements(self, claims: Iterable[UUID]) -> None:
        """These claims are gone or say something else, so the later ones need other pairs."""
        self._unpaired.update(self._tx.column(queries.judgements.drop_of_claims, ids=list(claims)))

    def _detach(self, claims: list[UUID]) -> None:
        self.touch(claims)
        self._loosened.update(self._tx.column(queries.claims.drop_mentions, ids=claims))
        self._tx.run(queries.judgements.leave_lanes, ids=claims)

    def replace_claims(self, by_turn: Mapping[UUID, Sequence[Claim]]) -> dict[UUID, list[UUID | None]]:
        """Make these the turns' claims, and return their ids. One that takes an old one's place has its id.

        The id is None for a claim that is dropped, because a stored one that a person has worked on stays instead.
        """
        matches = planning.match_readings(self._tx, by_turn)
        claim_ids = {turn: match.assign_ids() for turn, match in matches.items()}
        named: dict[UUID, tuple[UUID, Claim]] = {}
        replaced, gone = [], []
        for turn, match in matches.items():
            named |= {key: (turn, claim) for key, claim in zip(claim_ids[turn], match.found, strict=True) if key}
            replaced += list(match.heirs)
            gone += [key for key in match.stored if key not in match.heirs and key not in match.kept]
            self._reworded.update(key for key, index in match.heirs.items() if match.stored[key] != match.found[index])
            self._heirs |= planning.pair_references(match)
        self.remove_claims(gone)
        if replaced:
            self._detach(replaced)
            self._drop_judgements(self._reworded)
        self._save(named)
        self._extracted.update(named)
        self._turns.update(by_turn)
        return claim_ids

    def put_claims(self, claims: dict[UUID, tuple[UUID, Claim]]) -> None:
        """Add or overwrite claims by id, each with its turn."""
        self._detach(list(claims))
        self._drop_judgements(claims)
        self._reworded.update(claims)
        self._save(claims)
        self._turns.update(turn for turn, _ in claims.values())

    def _save(self, claims: dict[UUID, tuple[UUID, Claim]]) -> None:
        if not claims:
            return
        user = self._change.user
        references: dict[Reference, UUID] = {}
        rows, mentions = [], []
        for claim_id, (turn, claim) in claims.items():
            direct = {claim.subject, claim.target, claim.slot.owner, claim.slot.entity}
            direct.update(mention.reference for mention in claim.mentions)
            for reference in claim.references():
                assignment = references.setdefault(reference, resolve.assignment_id(user, reference))
                mentions.append({"claim_id": claim_id, "assignment_id": assignment, "direct": reference in direct})
            rows.append(_claim_row(claim_id, turn, claim, references[claim.slot.owner]))
        offered = [{"id": key, "reference": ref.model_dump(exclude_defaults=True)} for ref, key in references.items()]
        new = set(self._tx.column(queries.entities.add_assignments, rows=as_json(offered)))
        self.index({key: reference for reference, key in references.items() if key in new})
        self._tx.write(queries.claims.save, rows)
        self._tx.write(queries.claims.add_mentions, mentions)
        self._tx.run(queries.judgements.enter_lanes, ids=list(claims))
        self._claims.update(claims)

    def _hand_over(self, unmentioned: set[UUID]) -> None:
        """Let each reference of a new reading take over from the one it replaced, so that the entity keeps its id."""
        user = self._change.user
        pairs = [
            {"old": resolve.assignment_id(user, old), "new": resolve.assignment_id(user, new)}
            for old, new in self._heirs.items()
        ]
        if pairs := [pair for pair in pairs if pair["old"] in unmentioned]:
            handed = self._tx.rows(queries.rereading.hand_over_assignments, rows=as_json(pairs))
            self.index({row["anchor_id"]: Reference(name=row["chosen_name"]) for row in handed if row["chosen_name"]})
            self.reconsider(pair["new"] for pair in pairs)

    def apply_changes(self) -> list[UUID]:
        """Resolve entities, then settle contradictions. Returns the ids of the facts that are new."""
        unmentioned = self._tx.column(queries.entities.unmentioned, ids=list(self._loosened)) if self._loosened else []
        self._hand_over(set(unmentioned))
        moved = resolve.resolve_entities(self._change, self._assignments, unmentioned)
        if moved:
            affected = self._tx.rows(queries.claims.mentioning, assignments=moved)
            self.touch(row["id"] for row in affected)
            self._turns.update(row["turn_id"] for row in affected)
        if self._extracted:
            self._unpaired.update(self._extracted, pairing.find_followers(self._change, self._extracted))
        if self._unpaired:
            self.touch(pairing.choose_pairs(self._change, self._unpaired))
        if self._claims:
            self._tx.run(queries.claims.set_owners, ids=list(self._claims))
            # A promoted fact goes back to its channel to meet what is now said there. If it holds, it moves again.
            if contested := self._tx.column(queries.claims.promoted_and_contested, ids=list(self._claims)):
                self.touch(contested)
                self._tx.run(queries.claims.send_home, ids=contested)
            self.touch(set(self._claims))
        if self._turns:
            self._change.project("turn", self._tx.column(queries.turns.set_version, ids=list(self._turns)))
        derived = derive.derive_facts(self._change, self._slots, self._claims, self._facts, self._reworded)
        if derived.new_facts:
            self._tx.run(queries.facts.share_privacy, ids=derived.new_facts)
        affected_claims = revival.revive_entities(self._change, derived.restored, derived.said)
        if derived.shifted:
            # What the judge held against other claims follows its later claim to another fact, or falls with it.
            affected_claims += self._tx.column(queries.judgements.earlier_claims, ids=derived.shifted)
        if affected_claims:
            sequel = Revision(self._change)
            sequel.touch(affected_claims)
            return derived.new_facts + sequel.apply_changes()
        return derived.new_facts


def _claim_row(claim_id: UUID, turn: UUID, claim: Claim, owner: UUID) -> NewClaimRow:
    return {
        "id": claim_id,
        "turn_id": turn,
        "body": claim.model_dump(mode="json", exclude_defaults=True),
        "span_start": claim.start,
        "span_end": claim.end,
        "attribute": claim.slot.attribute,
        "topic": claim.slot.topic,
        "terms": sorted(searchable_terms(claim)),
        # Every term of an ending must match, so the first is enough to find the candidates.
        "ending_terms": [ending.terms[0][:100] for ending in claim.endings] or None,
        "borrows": list(claim.borrows) or None,
        "owner_assignment": owner,
    }
