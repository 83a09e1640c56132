"""The Redis connection."""

from collections.abc import Iterator
from contextlib import contextmanager

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from turnkeep_schemas.errors import Unavailable


def connect(url: str, timeout: float = 1.0) -> redis.Redis:
    """One quick retry replaces a connection that a restart has broken; more would stall the caller."""
    return redis.Redis.from_url(
        url,
        socket_timeout=timeout,
        socket_connect_timeout=1,
        retry=Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,)),
    )


@contextmanager
def outages() -> Iterator[None]:
    try:
        yield
    except redis.RedisError as error:
        raise Unavailable(f"Redis is away ({type(error).__name__})") from None
