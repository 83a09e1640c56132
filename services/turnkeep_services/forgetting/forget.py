"""Forgetting on request: into the trash, out of it, or for good."""

import logging
from collections.abc import Callable
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.errors import Conflict, InvalidInput, TurnkeepError
from turnkeep_schemas.operations import Receipt
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting import selection, trash
from turnkeep_services.forgetting.erasure import Erasure
from turnkeep_services.forgetting.selection import Kind, Selection
from turnkeep_services.memory import vectors
from turnkeep_services.recall import index

log = logging.getLogger(__name__)


def carry_out(
    runtime: Runtime,
    user: UUID,
    choose: Callable[[Transaction], Selection],
    permanent: bool,
    origin: Origin,
    dry_run: bool = False,
    register: str | None = None,
) -> dict[str, int]:
    """`choose` runs under the user's lock, so what it selects still matches when it goes. Returns the counts."""
    blanked: list[UUID] = []
    with changing(runtime, user, origin, register, dry_run, close_intake=permanent) as change:
        chosen = choose(change.tx)
        if permanent:
            (erasure := Erasure(change, chosen)).run()
            if blanked := erasure.blanked:
                change.tx.run(queries.embeddings.mark_needed)
            change.trail.add("erasure", counts=+change.removed)
        else:
            trash.move(change, chosen)
    if permanent and not dry_run:
        index.drop_index(runtime, user)
        if blanked:
            _embed_again(runtime, user, blanked)
    return dict(+change.removed)


def _embed_again(runtime: Runtime, user: UUID, blanked: list[UUID]) -> None:
    """Make a first batch of vectors now, and leave the rest to a worker. The erasure is complete whatever fails."""
    try:
        vectors.embed_missing(runtime, user, vectors.find_missing(runtime, user, blanked))
    except TurnkeepError as error:
        log.warning("blanked turns wait for their vectors", extra={"fields": {"reason": str(error)}})
    runtime.queues.wake("extract", user)


def delete_item(runtime: Runtime, name: str, kind: Kind, which: str | UUID, permanent: bool, origin: Origin) -> Receipt:
    if kind == "channel" and not permanent:
        raise InvalidInput.at("permanent", "a channel has no trash, so this must be true")

    def choose(tx: Transaction) -> Selection:
        return Selection().add(kind, selection.select_item(tx, kind, which).id)

    return Receipt(permanent=permanent, counts=carry_out(runtime, ids.user_id(name), choose, permanent, origin))


def restore_item(runtime: Runtime, name: str, kind: Kind, which: str | UUID, origin: Origin) -> Receipt:
    with changing(runtime, ids.user_id(name), origin) as change:
        item = selection.select_item(change.tx, kind, which)
        # A new turn can take a conversation or an entity out of the trash without what went in with it.
        if not (moment := item.trashed_at or change.tx.value(queries.trash.last_trashed_at, id=item.id)):
            raise Conflict(f"That {kind} was not put in the trash itself. If it went with something, restore that.")
        trash.move(change, Selection().add(kind, item.id), moment)
    return Receipt(permanent=False, counts=dict(+change.removed))
