"""Celery's queues. A message only wakes a stage for a user; what there is to do is in Postgres."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal, get_args
from uuid import UUID

import redis
from celery import Celery
from kombu.exceptions import OperationalError

Stage = Literal["extract", "consolidate", "summarize", "project"]
STAGES: tuple[Stage, ...] = get_args(Stage)
UPKEEP = "upkeep"
QUEUES = (*STAGES, UPKEEP)

KEY_PREFIX = "turnkeep:celery:"
TIME_LIMIT_SECONDS = 600
# While this mark stands, a message for that stage and user is on its way and no other is sent.
# So one user's import cannot fill a queue, and a lost message delays work by no more than this.
_WOKEN_SECONDS = 10

log = logging.getLogger(__name__)


def task_name(stage: str) -> str:
    return f"turnkeep.{stage}"


def celery_app(redis_url: str | None) -> Celery:
    app = Celery("turnkeep", broker=redis_url, set_as_current=False)
    app.conf.update(
        task_routes={task_name(stage): {"queue": stage} for stage in STAGES},
        task_queues={queue: {"exchange": queue, "routing_key": queue} for queue in QUEUES},
        task_default_queue=UPKEEP,
        task_ignore_result=True,
        task_acks_late=True,
        task_publish_retry=False,
        task_time_limit=TIME_LIMIT_SECONDS,
        worker_prefetch_multiplier=1,
        worker_send_task_events=True,
        worker_hijack_root_logger=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_connection_timeout=1,
        broker_transport_options={
            "global_keyprefix": KEY_PREFIX,
            "visibility_timeout": 2 * TIME_LIMIT_SECONDS,
            "socket_connect_timeout": 2,
            "socket_timeout": 5,
        },
        timezone="UTC",
    )
    return app


class Queues:
    def __init__(self, redis_url: str, client: redis.Redis) -> None:
        self._redis = client
        self.app = celery_app(redis_url)

    def wake(self, stage: Stage, user: UUID) -> None:
        with _best_effort(stage):
            if self._redis.set(_mark(stage, user), 1, nx=True, ex=_WOKEN_SECONDS):
                self.send(stage, str(user))

    def woke(self, stage: Stage, user: UUID) -> None:
        """Call before looking for work, so that anything arriving after the look sends a new message."""
        with suppress(redis.RedisError):
            self._redis.delete(_mark(stage, user))

    def send(self, task: str, *ids: str) -> None:
        with _best_effort(task):
            self.app.send_task(task_name(task), ids, ignore_result=True)

    def close(self) -> None:
        self.app.close()


def _mark(stage: Stage, user: UUID) -> str:
    return f"turnkeep:woken:{stage}:{user}"


@contextmanager
def _best_effort(task: str) -> Iterator[None]:
    try:
        yield
    except (redis.RedisError, OperationalError, OSError):
        log.warning("could not send a message; the sweep will", extra={"fields": {"task": task}})
