"""Monthly partitions of the audit table."""

from datetime import UTC, datetime

from dateutil.relativedelta import relativedelta
from psycopg import sql

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction

_NAME = "audit_log_%Y_%m"

# ATTACH takes a weaker lock than CREATE ... PARTITION OF, but refuses while the default partition
# holds rows of the new range, so those move first.
_CREATE = sql.SQL("""
    SET LOCAL lock_timeout = '2s';
    CREATE TABLE {name} (LIKE audit_log INCLUDING DEFAULTS INCLUDING CONSTRAINTS);
    LOCK TABLE audit_log_default IN ACCESS EXCLUSIVE MODE;
    WITH moved AS (DELETE FROM audit_log_default WHERE at >= {start} AND at < {end} RETURNING *)
    INSERT INTO {name} SELECT * FROM moved;
    ALTER TABLE audit_log ATTACH PARTITION {name} FOR VALUES FROM ({start}) TO ({end});
""")
_DROP = sql.SQL("SET LOCAL lock_timeout = '2s'; DROP TABLE {name}")


def months(tx: Transaction) -> set[datetime]:
    """The first moment of each month that has a partition."""
    return {datetime.strptime(name, _NAME).replace(tzinfo=UTC) for name in tx.column(queries.audit.partitions)}


def create(tx: Transaction, month: datetime) -> None:
    name = sql.Identifier(month.strftime(_NAME))
    tx.connection.execute(_CREATE.format(name=name, start=month, end=month + relativedelta(months=1)))


def drop(tx: Transaction, month: datetime) -> None:
    tx.connection.execute(_DROP.format(name=sql.Identifier(month.strftime(_NAME))))
