"""What Redis holds of a user's memory, all of it with a TTL: working memory and cached texts.

Each user's keys are listed in a set, so that an erasure finds them without a scan.
"""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal
from uuid import UUID

import redis
from pydantic_core import to_json

from turnkeep_infra.redis_store import outages
from turnkeep_schemas.errors import Unavailable

Part = Literal["turns", "scratch", "cache"]

# After a failure, callers are turned away at once for this long, and do not each wait for a time-out.
_REST_SECONDS = 2.0


def _register(user: UUID) -> str:
    return f"turnkeep:memory:{user}"


def _key(user: UUID, part: Part, owner: UUID) -> str:
    return f"{_register(user)}:{part}:{owner}"


class Ephemeral:
    def __init__(self, client: redis.Redis) -> None:
        self._redis: Any = client
        self._resting_until = 0.0

    @contextmanager
    def _client(self) -> Iterator[Any]:
        if time.monotonic() < self._resting_until:
            raise Unavailable("Redis is away (it failed a moment ago)")
        try:
            with outages():
                yield self._redis
        except Unavailable:
            self._resting_until = time.monotonic() + _REST_SECONDS
            raise

    @staticmethod
    def _keep(pipeline: Any, user: UUID, keys: list[str], seconds: int) -> None:
        """The register outlives every key in it, and drops those that have expired."""
        now, register = time.time(), _register(user)
        for key in keys:
            pipeline.expire(key, seconds)
        pipeline.zadd(register, dict.fromkeys(keys, now + seconds)).zremrangebyscore(register, 0, now - seconds)
        pipeline.expire(register, seconds, nx=True).expire(register, seconds, gt=True)

    def _keep_conversation(self, pipeline: Any, user: UUID, conversation: UUID, seconds: int) -> None:
        self._keep(pipeline, user, [_key(user, "turns", conversation), _key(user, "scratch", conversation)], seconds)

    def check(self) -> None:
        with self._client() as client:
            client.ping()

    def add_turns(self, user: UUID, turns: Mapping[UUID, Mapping[UUID, float]], most: int, seconds: int) -> None:
        """`turns` has, for each conversation, its new turns and their times. The latest `most` stay."""
        with self._client() as client, client.pipeline() as pipeline:
            for conversation, times in turns.items():
                key = _key(user, "turns", conversation)
                pipeline.zadd(key, {str(turn): at for turn, at in times.items()}).zremrangebyrank(key, 0, -most - 1)
                self._keep_conversation(pipeline, user, conversation, seconds)
            pipeline.execute()

    def turns(self, user: UUID, conversation: UUID) -> list[UUID]:
        with self._client() as client:
            return [UUID(turn.decode()) for turn in client.zrange(_key(user, "turns", conversation), 0, -1)]

    def put(self, user: UUID, part: Part, owner: UUID, name: str, value: object, seconds: int) -> None:
        with self._client() as client, client.pipeline() as pipeline:
            pipeline.hset(key := _key(user, part, owner), name, to_json(value))
            if part == "scratch":
                self._keep_conversation(pipeline, user, owner, seconds)
            else:
                self._keep(pipeline, user, [key], seconds)
            pipeline.execute()

    def entries(self, user: UUID, part: Part, owner: UUID) -> dict[str, Any]:
        with self._client() as client:
            found = client.hgetall(_key(user, part, owner))
        return {name.decode(): json.loads(value) for name, value in found.items()}

    def seconds_left(self, user: UUID, conversation: UUID) -> int | None:
        with self._client() as client:
            left = max(client.ttl(_key(user, part, conversation)) for part in ("turns", "scratch"))
        return int(left) if left >= 0 else None

    def owners(self, user: UUID, part: Part) -> list[UUID]:
        with self._client() as client:
            keys = [key.decode().rsplit(":", 2) for key in client.zrange(_register(user), 0, -1)]
        return [UUID(owner) for _, its_part, owner in keys if its_part == part]

    def remove(self, user: UUID, part: Part, owner: UUID, *names: str) -> int:
        with self._client() as client:
            return int(client.hdel(_key(user, part, owner), *names)) if names else 0

    def drop(self, user: UUID, part: Part, *owners: UUID) -> None:
        if keys := [_key(user, part, owner) for owner in owners]:
            with self._client() as client:
                client.pipeline().delete(*keys).zrem(_register(user), *keys).execute()

    def drop_user(self, user: UUID) -> None:
        with self._client() as client:
            client.delete(_register(user), *client.zrange(_register(user), 0, -1))

    def close(self) -> None:
        self._redis.close()
