"""Has the judge rule on the pairs of claims that are waiting. No transaction is open while it reads them."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import as_json
from turnkeep_infra.postgres.queries.judgements import DuePairRow
from turnkeep_schemas.claims import Claim
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.memory.judging import decision
from turnkeep_services.memory.revision import Revision


def judge_queued(runtime: Runtime, user: UUID, limit: int) -> int:
    """Returns the number of pairs taken."""
    with runtime.db.autocommit(user=user) as tx:
        due = tx.rows(queries.judgements.due, limit=limit)
    if not due:
        return 0
    verdicts = [_judge_pair(runtime, row) for row in due]
    with changing(runtime, user, WORKER) as change:
        if in_question := change.tx.column(queries.judgements.finish, rows=as_json(verdicts)):
            revision = Revision(change)
            revision.touch(in_question)
            revision.apply_changes()
        if len(due) == limit:
            change.wakes.add("summarize")
    return len(due)


def _judge_pair(runtime: Runtime, row: DuePairRow) -> dict[str, object]:
    pair = decision.Pair(
        earlier=Claim.model_validate_json(row["earlier"]),
        later=Claim.model_validate_json(row["later"]),
        earlier_said_at=row["earlier_at"],
        same_speaker=row["same_speaker"],
        similarity=row["similarity"],
    )
    key = {"later_id": row["later_id"], "earlier_id": row["earlier_id"], "ticket": row["ticket"]}
    if reason := decision.rule_out(pair):
        return key | {"verdict": "stands", "reason": reason}
    judge = runtime.judge_model
    score = judge.score(pair.earlier.text, pair.later.text)
    verdict, reason = decision.decide(pair, score)
    return key | {"verdict": verdict, "reason": reason, "score": round(score, 4), "model": judge.version}
