"""The Redis stream that producers publish turns to."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import redis

from turnkeep_infra.redis_store import outages

STREAM = "turnkeep:turns"
FIELD = b"turn"

_GROUP = "turnkeep"
# Every consumer reads under one name, so whichever runs next picks up what a dead one had read.
# Two that run at once may then handle the same entry, which accepting it makes harmless.
_CONSUMER = "intake"
_LATEST_MILLISECOND = 2**47


@dataclass(frozen=True)
class Entry:
    id: str
    fields: dict[bytes, bytes]

    @property
    def published_at(self) -> datetime:
        milliseconds = min(int(self.id.partition("-")[0]), _LATEST_MILLISECOND)
        return datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=milliseconds)

    @property
    def raw(self) -> bytes:
        """The turn's bytes, or every field if it has no `turn`."""
        return self.fields.get(FIELD) or b"\n".join(b"%s=%s" % pair for pair in self.fields.items())


class TurnStream:
    def __init__(self, client: redis.Redis) -> None:
        self._redis: Any = client

    def publish(self, payloads: Iterable[str | bytes]) -> None:
        with outages(), self._redis.pipeline(transaction=False) as pipeline:
            for payload in payloads:
                pipeline.xadd(STREAM, {FIELD: payload})
            pipeline.execute()

    def read(self, count: int, block_seconds: float, after: str = "0") -> list[Entry]:
        """Entries read before and never finished, from `after` on; else new ones."""
        with outages():
            try:
                return self._read(after, count, None) or self._read(">", count, int(block_seconds * 1000) or None)
            except redis.ResponseError as error:
                if not str(error).startswith(("NOGROUP", "UNBLOCKED")):
                    raise
                self._create_group()
                return self._read(">", count, None)

    def _create_group(self) -> None:
        try:
            self._redis.xgroup_create(STREAM, _GROUP, id="0", mkstream=True)
        except redis.ResponseError as error:
            if not str(error).startswith("BUSYGROUP"):
                raise

    def _read(self, after: str, count: int, block: int | None) -> list[Entry]:
        reply = self._redis.xreadgroup(_GROUP, _CONSUMER, {STREAM: after}, count=count, block=block)
        return [Entry(name.decode(), fields or {}) for _, entries in reply or [] for name, fields in entries]

    def finish(self, entries: list[Entry]) -> None:
        """Call only once the entries are committed to Postgres."""
        names = [entry.id for entry in entries]
        with outages():
            self._redis.pipeline().xack(STREAM, _GROUP, *names).xdel(STREAM, *names).execute()

    def oldest(self, count: int) -> list[Entry]:
        with outages():
            return [Entry(name.decode(), fields) for name, fields in self._redis.xrange(STREAM, count=count)]

    def length(self) -> int:
        with outages():
            return int(self._redis.xlen(STREAM))
