"""Faults that only the process which met them knows of, noted in Redis so that every health check can tell."""

from contextlib import suppress
from typing import Literal

import redis

Part = Literal["llm", "neo4j"]

_KEPT_SECONDS = 600


def _key(part: Part) -> str:
    return f"turnkeep:trouble:{part}"


def note_trouble(client: redis.Redis, part: Part, problem: str | None) -> None:
    """Note what is wrong, or with None, that it works again."""
    with suppress(redis.RedisError):
        if problem:
            client.set(_key(part), problem, ex=_KEPT_SECONDS)
        else:
            client.delete(_key(part))


def read_trouble(client: redis.Redis, part: Part) -> str | None:
    with suppress(redis.RedisError):
        if isinstance(problem := client.get(_key(part)), bytes):
            return problem.decode()
    return None
