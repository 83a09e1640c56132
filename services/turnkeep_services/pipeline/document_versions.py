"""A version of a document counts whole or not at all."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.documents import IncomingVersionRow
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.documents import pace
from turnkeep_services.forgetting.erasure import Erasure
from turnkeep_services.forgetting.selection import Selection


def finish_versions(runtime: Runtime, user: UUID) -> None:
    """Finish each document that is through, has a section that failed, or is out of time."""
    with runtime.db.autocommit(user=user) as tx:
        waiting = tx.rows(queries.documents.incoming_versions)
        for row in waiting:
            if not row["started_at"] and row["untouched"] < len(row["incoming"]):
                tx.run(queries.documents.mark_started, key=row["conversation_id"])
    if any(not row["unfinished"] or _problem(runtime, row) for row in waiting):
        with changing(runtime, user, WORKER, close_intake=True) as change:
            for row in change.tx.rows(queries.documents.incoming_versions):
                if (problem := _problem(runtime, row)) or not row["unfinished"]:
                    _finish(change, row, problem)


def _problem(runtime: Runtime, row: IncomingVersionRow) -> str | None:
    limit = pace.find_time_limit(runtime.settings, row["characters"])
    if row["error"]:
        return f"A section could not be processed: {row['error']}."
    if row["unfinished"] and row["started_at"] and (runtime.clock() - row["started_at"]).total_seconds() > limit:
        return f"It passed the time limit of {limit:g} s. Split it, or raise TURNKEEP_DOCUMENT_SECONDS."
    return None


def _finish(change: Change, row: IncomingVersionRow, problem: str | None) -> None:
    key, incoming = row["conversation_id"], set(row["incoming"])
    earlier = set(change.tx.column(queries.conversations.turns_in, ids=[key])) - incoming
    status = "failed" if problem else "ready"
    error = problem and f"{problem} {'The earlier version stands' if earlier else 'Nothing of it was kept'}."
    change.tx.run(queries.documents.finish_version, key=key, status=status, error=error)
    if withdrawn := incoming if problem else earlier:
        Erasure(change, Selection(turns=withdrawn)).run()
    change.trail.add(f"document.{status}", conversation=key, document=row["id"])
