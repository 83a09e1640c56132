"""Creates the audit table's monthly partitions ahead of time, and drops those past their retention."""

from datetime import UTC, timedelta

from dateutil.relativedelta import relativedelta

from turnkeep_infra.postgres import partitions, queries
from turnkeep_services.core.runtime import Runtime

_MONTHS_AHEAD = 2


def maintain_partitions(runtime: Runtime, dry_run: bool = False) -> dict[str, int]:
    now = runtime.clock().astimezone(UTC)
    this_month = now.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    with runtime.db.autocommit() as tx:
        present = partitions.months(tx)
        # Rows land in the default partition while the job is not running.
        wanted = {month.astimezone(UTC) for month in tx.column(queries.audit.months_in_default)}
    wanted |= {this_month + relativedelta(months=ahead) for ahead in range(_MONTHS_AHEAD + 1)}
    retention = timedelta(days=runtime.settings.audit_retention_days)
    expired = {month for month in present | wanted if retention and month + relativedelta(months=1) + retention <= now}
    if not dry_run:
        for action, months in ((partitions.create, wanted - present), (partitions.drop, expired)):
            for month in sorted(months):
                with runtime.db.transaction() as tx:
                    action(tx, month)
    return {"created": len(wanted - present), "dropped": len(expired)}
