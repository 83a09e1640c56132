"""Erasure from working memory and the caches. Whoever writes text there holds the intake lock meanwhile."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_schemas.errors import Unavailable
from turnkeep_services.core.change import Change
from turnkeep_services.core.runtime import Runtime


@contextmanager
def _or_later(change: Change) -> Iterator[None]:
    try:
        yield
    except Unavailable:
        change.tx.run(queries.users.set_redis_stale, stale=True)


def erase(change: Change, conversations: set[UUID], is_erased: Callable[[str], bool]) -> None:
    """All of these conversations' working memory, other scratch that holds erased words, and every cache."""
    store, user = change.runtime.ephemeral, change.user
    with _or_later(change):
        doomed = {
            conversation: [
                name
                for name, entry in store.entries(user, "scratch", conversation).items()
                if conversation in conversations or is_erased(name) or is_erased(entry["text"])
            ]
            for conversation in store.owners(user, "scratch")
        }
        change.removed["scratch"] += sum(map(len, doomed.values()))
        if change.dry_run:
            return
        for conversation, names in doomed.items():
            store.remove(user, "scratch", conversation, *names)
        store.drop(user, "turns", *conversations)
        store.drop(user, "cache", *store.owners(user, "cache"))


def erase_user(change: Change) -> None:
    change.runtime.queues.note_chatting(change.user, False)
    with _or_later(change):
        change.runtime.ephemeral.drop_user(change.user)


def catch_up(runtime: Runtime) -> None:
    """What was erased while Redis was away is no longer known, so all that it holds of those users goes."""
    with runtime.db.autocommit() as tx:
        users = tx.column(queries.users.with_stale_redis)
    for user in users:
        with runtime.db.transaction(user=user) as tx:
            tx.run(queries.users.lock)
            runtime.ephemeral.drop_user(user)
            tx.run(queries.users.set_redis_stale, stale=False)
