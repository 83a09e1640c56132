"""Which facts must stay in the channel where they were said."""

from collections.abc import Sequence
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.promotion import ClaimToJudgeRow
from turnkeep_services.language import sensitivity

_FACTS_AT_ONCE = 200
# "Between us" holds for what is said next. "Keep that quiet" is about what was just said.
_TURNS_BEFORE, _TURNS_AFTER = 4, 1


def find_sensitive_facts(tx: Transaction, facts: Sequence[UUID]) -> set[UUID]:
    """Find those of the facts that may be sensitive. One such claim is enough, since all of them move together."""
    found: set[UUID] = set()
    for start in range(0, len(facts), _FACTS_AT_ONCE):
        batch = facts[start : start + _FACTS_AT_ONCE]
        claims = tx.rows(queries.promotion.claims_to_judge, ids=list(batch))
        found.update(claim["fact_id"] for claim in claims if _is_sensitive(claim))
        unsettled = [fact for fact in batch if fact not in found]
        nearby = tx.rows(queries.promotion.turns_nearby, ids=unsettled, before=_TURNS_BEFORE, after=_TURNS_AFTER)
        for turn in nearby:
            if sensitivity.asks_for_confidence(turn["content"]):
                found.update(turn["fact_ids"])
    return found


def _is_sensitive(claim: ClaimToJudgeRow) -> bool:
    """Any one sign is enough. The model can be wrong, and a claim from an older release has no mark."""
    return (
        claim["is_marked"]
        or any(domain.casefold() in sensitivity.DOMAINS for domain in claim["domains"])
        or sensitivity.has_sensitive_role(claim["roles"])
        or sensitivity.has_sensitive_words(claim["text"])
    )
