"""Forgetting on request: one thing by its id, everything about something, or what a named filter matches."""

from collections.abc import Callable
from datetime import timedelta
from typing import Literal, NamedTuple
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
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


class _MatchedItem(NamedTuple):
    kind: Kind
    id: UUID
    text: str


class _MatchedText(NamedTuple):
    """Words outside any turn. They have no trash, and an erasure finds them again by the phrase."""

    kind: Literal["insight", "note", "document", "summary", "dead_letter"]
    text: str


_Match = _MatchedItem | _MatchedText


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
        return Selection().add(kind, selection.select_item(tx, kind, which).id)

    return Receipt(permanent=permanent, counts=carry_out(runtime, ids.user_id(name), choose, permanent, origin))


def restore_item(runtime: Runtime, name: str, kind: Kind, which: str | UUID, origin: Origin) -> Receipt:
    with changing(runtime, ids.user_id(name), origin) as change:
        item = selection.select_item(change.tx, kind, which)
        # A new turn or mention takes a conversation or an entity out of the trash, but not what went in with it.
        if not (moment := item.trashed_at or change.tx.value(queries.trash.last_trashed_at, id=item.id)):
            raise Conflict(f"That {kind} was not put in the trash itself. If it went with something, restore that.")
        trash.move(change, Selection().add(kind, item.id), moment)
    return Receipt(permanent=False, counts=dict(+change.removed))


def forget(runtime: Runtime, name: str, request: ForgetRequest, origin: Origin) -> Forgotten:
    """Unconfirmed, it does all the work and rolls it back, so the counts that it shows are the true ones."""
    matches: list[_Match] = []

    def choose(tx: Transaction) -> Selection:
        chosen = Selection(phrases=[request.about] if request.about else [])
        if request.about:
            found = _about(tx, request.about)
            matches.extend(match for match in found if request.permanent or isinstance(match, _MatchedItem))
        else:
            before = tx.now - timedelta(days=request.older_than_days)
            rows = tx.rows(queries.erasure.matching_filter, filter=request.filter, before=before, limit=MOST_AT_ONCE)
            matches.extend(_MatchedItem(row["kind"], row["id"], row["text"]) for row in rows)
        for match in matches:
            # An erasure blanks the sentences of a turn, and keeps the rest; the trash can only take it whole.
            if isinstance(match, _MatchedItem) and not (request.about and request.permanent and match.kind == "turn"):
                chosen.add(match.kind, match.id)
        return chosen

    counts = carry_out(runtime, ids.user_id(name), choose, request.permanent, origin, not request.confirm, name)
    return Forgotten(
        permanent=request.permanent,
        confirmed=request.confirm,
        counts=counts,
        matched=len(matches),
        sample=[Item(kind=match.kind, text=match.text) for match in matches[:_SAMPLE]],
        more=bool(request.filter) and len(matches) == MOST_AT_ONCE,
    )


def _about(tx: Transaction, phrase: str) -> list[_Match]:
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
    notes = [note for note in tx.rows(queries.erasure.note_texts) if holds(note["text"])]
    letters = [
        text for row in tx.rows(queries.erasure.dead_letters) if holds(text := parsing.unescaped(row["raw"] or b""))
    ]
    return [
        *(_MatchedItem("entity", row["id"], row["name"]) for row in named),
        *(_MatchedItem("fact", fact, text) for fact, text in facts.items()),
        *(_MatchedItem("turn", turn["id"], turn["content"][:200]) for turn in turns),
        *(_MatchedText(note["kind"], note["text"][:200]) for note in notes),
        *(_MatchedText("dead_letter", storable(text[:200])) for text in letters),
    ]
