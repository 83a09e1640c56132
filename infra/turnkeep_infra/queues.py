"""Celery's queues. A message only wakes a stage for a user; what there is to do is in Postgres."""

import logging
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Literal, get_args
from urllib.parse import urlsplit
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
# A message counts as lost once it has been overtaken by one sent this much later, or the queue is empty after as long.
_LOST_SECONDS = 3
_CHATTERS = "turnkeep:chatters"
_CHATTING_SECONDS = 300
# If a process dies, its user waits this long.
_BUSY_SECONDS = 10

log = logging.getLogger(__name__)


def task_name(stage: str) -> str:
    return f"turnkeep.{stage}"


def celery_app(redis_url: str | None) -> Celery:
    app = Celery("turnkeep", set_as_current=False)
    app.conf.update(
        broker_url=redis_url,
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
    if redis_url and urlsplit(redis_url).scheme == "rediss":
        # Celery would accept any certificate. This has it check as redis-py does, with the options in the URL.
        given = redis.ConnectionPool.from_url(redis_url).connection_kwargs
        options = {name: value for name, value in given.items() if name.startswith("ssl_")}
        app.conf.update(
            broker_url=urlsplit(redis_url)._replace(query="").geturl(),
            broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True, **options},
        )
    return app


class Queues:
    """A stage's queue holds one message at most for each user, however far behind the stage is.

    A sorted set for each stage marks the users whose message is on its way, with the time when it was sent.
    """

    def __init__(self, redis_url: str, client: redis.Redis) -> None:
        self._redis: Any = client
        self.app = celery_app(redis_url)

    def wake(self, stage: Stage, user: UUID) -> None:
        with _best_effort(stage):
            if self._redis.zadd(_marks(stage), {str(user): time.time()}, nx=True):
                self.send(stage, str(user))

    def woke(self, stage: Stage, user: UUID) -> None:
        """Call before looking for work, so that anything arriving after the look sends a new message."""
        with suppress(redis.RedisError):
            marks = _marks(stage)
            sent_at, _ = self._redis.pipeline().zscore(marks, str(user)).zrem(marks, str(user)).execute()
            if sent_at:
                self._redis.zremrangebyscore(marks, "-inf", sent_at - _LOST_SECONDS)

    def forget_lost_messages(self) -> None:
        """Drop the marks of a queue that is empty, so that those users can be woken again."""
        now = time.time()
        with suppress(redis.RedisError):
            for stage in STAGES:
                if not self._redis.llen(KEY_PREFIX + stage):
                    self._redis.zremrangebyscore(_marks(stage), "-inf", now - _LOST_SECONDS)
                    # The clock may have been set back.
                    self._redis.zremrangebyscore(_marks(stage), now + _LOST_SECONDS, "+inf")

    @contextmanager
    def take_only_place(self, stage: Stage, user: UUID) -> Iterator[bool]:
        """Yield whether no other process is at this user's memory. If one is, it wakes this stage when it is done."""
        busy, put_off = f"turnkeep:busy:{user}", f"turnkeep:put-off:{user}"
        try:
            attempt = self._redis.pipeline().set(busy, 1, nx=True, ex=_BUSY_SECONDS).sadd(put_off, stage)
            is_free = bool(attempt.expire(put_off, _BUSY_SECONDS).execute()[0])
            if is_free:
                self._redis.srem(put_off, stage)
        except redis.RedisError:
            is_free = True
        try:
            yield is_free
        finally:
            if is_free:
                with suppress(redis.RedisError):
                    _, waiting, _ = self._redis.pipeline().delete(busy).smembers(put_off).delete(put_off).execute()
                    for other in STAGES:
                        if other.encode() in waiting:
                            self.wake(other, user)

    def note_chatting(self, user: UUID, is_chatting: bool) -> None:
        """Say whether this user's turns arrive a few at a time, with no backlog before them."""
        with suppress(redis.RedisError):
            if not is_chatting:
                self._redis.zrem(_CHATTERS, str(user))
                return
            now = time.time()
            noting = self._redis.pipeline().zadd(_CHATTERS, {str(user): now}).expire(_CHATTERS, _CHATTING_SECONDS)
            noting.zremrangebyscore(_CHATTERS, "-inf", now - _CHATTING_SECONDS).execute()

    def is_anyone_chatting(self) -> bool:
        """Whether anyone has lately been. A backlog is then taken in small batches."""
        with suppress(redis.RedisError):
            return bool(self._redis.exists(_CHATTERS))
        return False

    def send(self, task: str, *ids: str) -> None:
        with _best_effort(task):
            self.app.send_task(task_name(task), ids, ignore_result=True)

    def close(self) -> None:
        self.app.close()


def _marks(stage: Stage) -> str:
    return f"turnkeep:woken:{stage}"


@contextmanager
def _best_effort(task: str) -> Iterator[None]:
    try:
        yield
    except (redis.RedisError, OperationalError, OSError):
        log.warning("could not send a message; the sweep will", extra={"fields": {"task": task}})
