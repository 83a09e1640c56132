"""What in a Redis server's version or settings can lose turns."""

from typing import Any

import redis

LEAST_VERSION = (6, 2)


def find_risks(client: Any) -> list[str]:
    """Each with its remedy. Hosted servers often hide CONFIG, so INFO is asked for all that it can tell."""
    info, risks = client.info(), []
    version = tuple(int(part) for part in str(info.get("redis_version", "99.0")).split(".")[:2])
    if version < LEAST_VERSION:
        risks.append(f"This is Redis {info['redis_version']}. Turnkeep needs 6.2 or newer.")
    if info.get("cluster_enabled"):
        risks.append("It runs as a cluster, which Celery cannot use. Use a single primary.")
    if str(info.get("maxmemory_policy")).startswith("allkeys"):
        risks.append("When it is full it may evict the stream of turns. Set `maxmemory-policy noeviction`.")
    if not info.get("aof_enabled"):
        risks.append("A restart loses the turns that are still in the stream. Set `appendonly yes`.")
    elif (syncing := _read_setting(client, "appendfsync")) != "always":
        known = f"It has `appendfsync {syncing}`" if syncing else "It does not tell its `appendfsync`"
        risks.append(f"{known}, so a crash may lose the last turns. Set `appendfsync always`, or publish over HTTP.")
    return risks


def _read_setting(client: Any, name: str) -> str | None:
    try:
        return str(client.config_get(name)[name])
    except (redis.ResponseError, KeyError):
        return None
