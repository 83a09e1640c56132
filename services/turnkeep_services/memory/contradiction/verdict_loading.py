"""Loads what has been ruled on claims: by a person or an LLM, and by the judge.

Both functions add to `fact_of` the fact of each further claim that a ruling names.
"""

from collections import defaultdict
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_schemas.claims import Claim
from turnkeep_services.memory.contradiction.runs import Judgement, Verdict
from turnkeep_services.memory.contradiction.said import Said


def load_verdicts(tx: Transaction, fact_of: dict[UUID, UUID | None]) -> defaultdict[UUID, list[Verdict]]:
    verdicts = defaultdict(list)
    for row in tx.rows(queries.claims.verdicts, ids=list(fact_of)):
        if row["other_id"]:
            fact_of.setdefault(row["other_id"], row["other_fact"])
        verdicts[row["claim_id"]].append(
            Verdict(
                verdict=row["verdict"],
                claim=row["claim_id"],
                other=row["other_id"],
                ended_at=row["ended_at"],
                judge=row["judge"],
            )
        )
    return verdicts


def load_judgements(
    tx: Transaction, claims: list[UUID], fact_of: dict[UUID, UUID | None]
) -> defaultdict[UUID, list[Judgement]]:
    judgements = defaultdict(list)
    for row in tx.rows(queries.judgements.against, ids=claims):
        fact_of.setdefault(row["later_id"], row["later_fact"])
        later = Said(
            id=row["later_id"],
            claim=Claim.model_validate_json(row["later"]),
            turn=row["turn_id"],
            conversation=row["conversation_id"],
            at=row["at"],
            sequence=(row["position"], row["number"]),
        )
        judgements[row["earlier_id"]].append(
            Judgement(
                earlier=row["earlier_id"],
                later=later,
                is_sure=row["verdict"] == "outdated",
                reason=row["reason"] or "the judge found it outdated",
                score=row["score"],
                model=row["model"],
                later_claims=frozenset(row["later_claims"]),
            )
        )
    return judgements
