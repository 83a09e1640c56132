"""How long each stage's tasks take, summed in Redis over every worker."""

import math
from collections import defaultdict
from contextlib import suppress
from typing import Any

import redis

from turnkeep_infra.redis_store import outages

BOUNDS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, math.inf)

_KEY = "turnkeep:stage-times"


def record(client: redis.Redis, stage: str, seconds: float, items: int) -> None:
    bound = next(bound for bound in BOUNDS if seconds <= bound)
    with suppress(redis.RedisError), client.pipeline() as pipeline:
        for field, amount in ((bound, 1), ("seconds", seconds), ("items", items)):
            pipeline.hincrbyfloat(_KEY, f"{stage} {field}", amount)
        pipeline.execute()


def read(client: Any) -> defaultdict[str, defaultdict[str, float]]:
    """By stage: `seconds`, `items`, and for each bound, the tasks that fell between it and the one before."""
    totals: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    with outages():
        for name, amount in client.hgetall(_KEY).items():
            stage, field = name.decode().split()
            totals[stage][field] = float(amount)
    return totals
