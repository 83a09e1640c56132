"""Celery waits longer and longer for a broker that is away, up to 30 s, and has no setting for that."""

from functools import partial
from typing import Any

from celery.worker import consumer

_LONGEST_WAIT_SECONDS = 2


class Consumer(consumer.Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        conn.ensure_connection = partial(conn.ensure_connection, interval_start=1, interval_max=_LONGEST_WAIT_SECONDS)
        return super().ensure_connected(conn)
