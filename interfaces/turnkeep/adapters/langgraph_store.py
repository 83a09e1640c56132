"""A LangGraph `BaseStore`. Each item is a turn, so its words give facts and are erased like any others."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from typing import Any

from langgraph.store.base import BaseStore, GetOp, Item, ListNamespacesOp, Op, PutOp, Result, SearchItem, SearchOp
from langgraph.store.base.embed import get_text_at_path
from langgraph.store.memory import InMemoryStore

from turnkeep.adapters.bridge import get_shared_client, name_message
from turnkeep.client.clients import Client
from turnkeep_schemas.base import GLOBAL_CHANNEL, MAX_SENTENCE_CHARS
from turnkeep_schemas.errors import NotFound

Namespace = tuple[str, ...]

_CONVERSATION = "_langgraph_store"
_KEY = "langgraph"
_MOST_RECALLED = 200


class TurnkeepStore(BaseStore):
    """A search with a `query` comes back empty in an outage. The other operations raise, so that no write is lost."""

    supports_ttl = True

    def __init__(
        self, user: str | Callable[[Namespace], str], *, client: Client | None = None, channel: str = GLOBAL_CHANNEL
    ) -> None:
        """`user` is a name, or a function that finds it in a namespace or its prefix: `lambda path: path[0]`."""
        self._user = user
        self._client = client or get_shared_client()
        self._channel = channel

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [self._run(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _run(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            return self._get(op.namespace, op.key)
        if isinstance(op, SearchOp):
            return self._search(op)
        if isinstance(op, ListNamespacesOp):
            return self._list_namespaces(op)
        self._put(op)
        return None

    def _find_user(self, namespace: Namespace) -> str:
        return self._user if isinstance(self._user, str) else self._user(namespace)

    def _locate(self, namespace: Namespace, key: str) -> tuple[str, str]:
        """Return an item's user, and the id of its turn."""
        return self._find_user(namespace), name_message(self._channel, list(namespace), key)

    def _get(self, namespace: Namespace, key: str) -> Item | None:
        with suppress(NotFound):
            return Item(**_read_item(self._client.get_turn(*self._locate(namespace, key)).metadata))
        return None

    def _put(self, op: PutOp) -> None:
        if op.value is None:
            with suppress(NotFound):
                self._client.delete_turn(*self._locate(op.namespace, op.key), permanent=True)
            return
        now, old, value = datetime.now(UTC), self._get(op.namespace, op.key), dict(op.value)
        times = {"created_at": (old.created_at if old else now).isoformat(), "updated_at": now.isoformat()}
        texts = (
            [text for path in op.index for text in get_text_at_path(value, path)] if op.index else _find_texts(value)
        )
        # A turn in the role `system` is stored, but gives no facts and is never recalled.
        turn = {"role": "system" if op.index is False else "user", "content": "\n".join(texts).strip() or op.key}
        self._client.replace_turn(
            *self._locate(op.namespace, op.key),
            turn,
            conversation=_CONVERSATION,
            channel=self._channel,
            at=now,
            metadata={_KEY: {**_match_prefix(op.namespace)[_KEY], "key": op.key, "value": value, **times}},
            expires_at=now + timedelta(minutes=op.ttl) if op.ttl else None,
        )

    def _list_items(self, prefix: Namespace) -> list[SearchItem]:
        wanted: dict[str, Any] = {
            "conversation": _CONVERSATION,
            "channel": self._channel,
            "metadata": _match_prefix(prefix),
        }
        turns = self._client.each(self._client.list_turns, self._find_user(prefix), limit=1000, **wanted)
        return [SearchItem(**_read_item(turn.metadata)) for turn in turns]

    def _search(self, op: SearchOp) -> list[SearchItem]:
        if op.query and op.query.strip():
            recalled = self._client.recall(
                self._find_user(op.namespace_prefix),
                op.query[:MAX_SENTENCE_CHARS],
                k=_MOST_RECALLED if op.filter else max(1, min(_MOST_RECALLED, op.offset + op.limit)),
                kinds=["turn"],
                channel=self._channel,
                include_global=False,
                metadata=_match_prefix(op.namespace_prefix),
                min_relevance=0,
            )
            found = [SearchItem(**_read_item(item.metadata), score=item.relevance) for item in recalled.items]
        else:
            found = self._list_items(op.namespace_prefix)[::-1]
        passing = {
            (item.namespace, item.key) for item in _copy_items(found).search((), filter=op.filter, limit=len(found))
        }
        return [item for item in found if (item.namespace, item.key) in passing][op.offset : op.offset + op.limit]

    def _list_namespaces(self, op: ListNamespacesOp) -> Result:
        prefix = next((tuple(one.path) for one in op.match_conditions or () if one.match_type == "prefix"), ())
        known = tuple(takewhile(lambda label: label != "*", prefix))
        return _copy_items(self._list_items(known)).batch([op])[0]


def _match_prefix(prefix: Namespace) -> dict[str, Any]:
    """A namespace is kept by position, so that the metadata of an item holds that of each of its prefixes."""
    return {_KEY: {"namespace": {str(at): label for at, label in enumerate(prefix)}}}


def _read_item(metadata: dict[str, Any]) -> dict[str, Any]:
    fields = dict(metadata[_KEY])
    return fields | {"namespace": tuple(fields["namespace"][at] for at in sorted(fields["namespace"], key=int))}


def _copy_items(items: list[SearchItem]) -> InMemoryStore:
    """LangGraph's own store then applies filters and wildcards, so that they mean what they do everywhere."""
    store = InMemoryStore()
    store.batch([PutOp(item.namespace, item.key, item.value) for item in items])
    return store


def _find_texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _find_texts(part)
