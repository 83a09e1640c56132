"""Forgetting on request: one thing by its id, everything about something, or what a named filter matches."""

from collections.abc import Callable
from datetime import timedelta
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Row, Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.base import storable
from turnkeep_schemas.errors import Conflict, InvalidInput
from turnkeep_schemas.forgetting import ForgetRequest, Forgotten, Item
from turnkeep_schemas.operations import Receipt
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting import selection, trash, wording
from turnkeep_services.forgetting.erasure import Erasure
from turnkeep_services.forgetting.selection import Kind, Selection
from turnkeep_services.intake import parsing
from turnkeep_services.memory import vectors
from turnkeep_services.recall import index

MOST_AT_ONCE = 2000
_SAMPLE = 10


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
    with changing(runtime, user, origin, register, dry_run) as change:
        chosen = choose(change.tx)
        if permanent:
            (erasure := Erasure(change, chosen)).run()
            blanked = erasure.blanked
            change.trail.add("erasure", counts=+change.removed)
        else:
            trash.move(change, chosen)
    if permanent and not dry_run:
        index.drop_index(runtime, user)
        if blanked:
            vectors.embed_missing(runtime, user, vectors.find_missing(runtime, user, blanked, None))
    return dict(+change.removed)


def delete_item(runtime: Runtime, name: str, kind: Kind, which: str | UUID, permanent: bool, origin: Origin) -> Receipt:
    if kind == "channel" and not permanent:
        raise InvalidInput.at("permanent", "a channel has no trash, so this must be true")

    def choose(tx: Transaction) -> Selection:
        return Selection().add(kind, selection.select_item(tx, kind, which)["id"])

    return Receipt(permanent=permanent, counts=carry_out(runtime, ids.user_id(name), choose, permanent, origin))


def restore_item(runtime: Runtime, name: str, kind: Kind, which: str | UUID, origin: Origin) -> Receipt:
    with changing(runtime, ids.user_id(name), origin) as change:
        row = selection.select_item(change.tx, kind, which)
        row = change.tx.row(queries.editing.fact, id=row["id"]) if kind == "fact" else row
        # A new turn or mention takes a conversation or an entity out of the trash, but not what went in with it.
        if not (moment := row["trashed_at"] or change.tx.value(queries.trash.left_behind, id=row["id"])):
            raise Conflict(f"That {kind} was not put in the trash itself. If it went with something, restore that.")
        trash.move(change, Selection().add(kind, row["id"]), moment)
    return Receipt(permanent=False, counts=dict(+change.removed))


def forget(runtime: Runtime, name: str, request: ForgetRequest, origin: Origin) -> Forgotten:
    """Unconfirmed, it does all the work and rolls it back, so the counts that it shows are the true ones."""
    matches: list[Row] = []

    def choose(tx: Transaction) -> Selection:
        chosen = Selection(phrases=[request.about] if request.about else [])
        if request.about:
            # Notes and dead letters have no trash.
            matches.extend(row for row in _about(tx, request.about) if request.permanent or "id" in row)
        else:
            before = tx.now - timedelta(days=request.older_than_days)
            matches.extend(tx.rows(queries.erasure.filtered, filter=request.filter, before=before, limit=MOST_AT_ONCE))
        for row in matches:
            # An erasure blanks the sentences of a turn, and keeps the rest; the trash can only take it whole.
            if "id" in row and not (request.about and request.permanent and row["kind"] == "turn"):
                chosen.add(row["kind"], row["id"])
        return chosen

    counts = carry_out(runtime, ids.user_id(name), choose, request.permanent, origin, not request.confirm, name)
    return Forgotten(
        permanent=request.permanent,
        confirmed=request.confirm,
        counts=counts,
        matched=len(matches),
        sample=[Item.model_validate(row) for row in matches[:_SAMPLE]],
        more=bool(request.filter) and len(matches) == MOST_AT_ONCE,
    )


def _about(tx: Transaction, phrase: str) -> list[Row]:
    pattern = wording.phrases([phrase])

    def holds(*values: object) -> bool:
        return any(map(pattern.search, wording.strings(list(values))))

    named = [
        row
        for row in tx.rows(queries.erasure.entity_names)
        if not row["is_user"] and holds(row["name"], row["aliases"])
    ]
    facts = {
        row["fact_id"]: row["text"] for row in tx.rows(queries.erasure.claim_texts) if holds(row["text"], row["labels"])
    }
    turns = [
        t
        for t in selection.every_turn(tx)
        if holds(t["content"], t["speaker"], t["metadata"], t["tools"], selection.given_words(t))
    ]
    notes = [note for note in tx.rows(queries.erasure.notes) if holds(note["text"])]
    letters = [
        text for row in tx.rows(queries.erasure.dead_letters) if holds(text := parsing.unescaped(row["raw"] or b""))
    ]
    return [
        *({"kind": "entity", "id": row["id"], "text": row["name"]} for row in named),
        *({"kind": "fact", "id": fact, "text": text} for fact, text in facts.items()),
        *({"kind": "turn", "id": turn["id"], "text": turn["content"][:200]} for turn in turns),
        *({"kind": note["kind"], "text": note["text"][:200]} for note in notes),
        *({"kind": "dead_letter", "text": storable(text[:200])} for text in letters),
    ]
