"""Accepts a conversation that is sent whole each time. What is new is added, and what was edited away is trashed."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from pydantic import BaseModel
from rapidfuzz import fuzz

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction, as_json
from turnkeep_schemas import ids
from turnkeep_schemas.turns import DEFAULT_CONVERSATION, Accepted, Turn, TurnBatch
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting import trash
from turnkeep_services.forgetting.selection import Selection
from turnkeep_services.intake import accept, alignment, identity

_KEPT_MESSAGES = 1000
_LEAST_LIKENESS_OF_AN_EDIT = 60
_COMPARED_CHARS = 2000


class _Entry(NamedTuple):
    digest: UUID
    role: str
    link: UUID
    turn: UUID


class _State(BaseModel):
    """What is kept of a transcript between calls."""

    entries: list[_Entry] = []
    was_whole: bool = False
    """The last call sent every message, so this caller does not use a sliding window."""
    abandoned: list[UUID] = []
    """Turns that an edit sent to the trash. They come back if the caller returns to their branch."""


@dataclass(frozen=True)
class _Plan:
    place: dict[str, UUID]
    state: _State
    names: dict[int, str]
    to_trash: set[UUID]
    to_restore: set[UUID]


def accept_transcript(runtime: Runtime, name: str, batch: TurnBatch, origin: Origin) -> Accepted:
    accept.check_batch(name, batch, origin)
    user = ids.user_id(name)
    with runtime.db.transaction(user=user) as tx:
        plans = _make_plans(tx, batch.turns)
        # Most calls only add a tail, and need not wait for the user's lock.
        is_edited = any(plan.to_trash or plan.to_restore for plan in plans)
        if not is_edited:
            arrivals, results = _store(runtime, tx, name, batch.turns, plans, origin)
    if is_edited:
        with changing(runtime, user, origin) as change:
            plans = _make_plans(change.tx, batch.turns)
            arrivals, results = _store(runtime, change.tx, name, batch.turns, plans, origin)
            for plan in plans:
                _switch_branch(change, plan)
    accept.announce_turns(runtime, name, arrivals, results)
    return accept.count_results(arrivals, results)


def _make_plans(tx: Transaction, turns: list[Turn]) -> list[_Plan]:
    """Make one for each conversation. One that changes its channel midway is only named, and not lined up."""
    threads: defaultdict[tuple[str, str], dict[int, Turn]] = defaultdict(dict)
    channels_of: defaultdict[str, set[str]] = defaultdict(set)
    for index, turn in enumerate(turns):
        if not identity.is_instruction(turn):
            threads[turn.conversation, turn.channel][index] = turn
            channels_of[turn.conversation].add(turn.channel)
    return [
        _make_plan(tx, conversation, channel, sent)
        for (conversation, channel), sent in sorted(threads.items())
        # Unrelated chats share the default conversation, so nothing there is an edit of what came before.
        if len(channels_of[conversation]) == 1 and conversation != DEFAULT_CONVERSATION
    ]


def _make_plan(tx: Transaction, conversation: str, channel: str, sent: dict[int, Turn]) -> _Plan:
    user = tx.defaults["user"]
    place = {"conversation": ids.conversation_id(user, conversation), "channel": ids.channel_id(user, channel)}
    old = _State.model_validate(tx.value(queries.transcripts.load, **place) or {})
    turns = list(sent.values())
    messages = [alignment.Message(identity.digest_message(turn), turn.role) for turn in turns]
    found = alignment.align([alignment.Message(entry.digest, entry.role) for entry in old.entries], messages)
    if not found.known and _is_opening_edited(tx, old, turns):
        found.replaced = list(range(len(old.entries)))

    entries: list[_Entry] = []
    for at, (turn, message) in enumerate(zip(turns, messages, strict=True)):
        if at in found.known:
            entries.append(old.entries[found.known[at]])
        else:
            link = identity.link_message(entries[-1].link if entries else None, turn)
            entries.append(_Entry(*message, link, ids.turn_id(user, turn.id or str(link))))
    names = {index: turn.id or str(entry.link) for (index, turn), entry in zip(sent.items(), entries, strict=True)}
    present = {entry.turn for entry in entries}
    to_trash = {old.entries[at].turn for at in found.replaced} - present
    merged = _merge_entries(old.entries, entries, found)
    state = _State(
        entries=merged[-max(_KEPT_MESSAGES, len(entries)) :],
        was_whole=len(merged) == len(entries),
        abandoned=[*(turn for turn in old.abandoned if turn not in present), *sorted(to_trash)][-_KEPT_MESSAGES:],
    )
    return _Plan(place, state, names, to_trash, present.intersection(old.abandoned))


def _is_opening_edited(tx: Transaction, old: _State, turns: list[Turn]) -> bool:
    """With no message in common, only the likeness of the first ones tells an edit from a window that has moved on."""
    if not old.was_whole or sum(turn.role == "user" for turn in turns) != 1:
        return False
    first = tx.first(queries.conversations.turn, id=old.entries[0].turn)
    if not first or first["role"] != turns[0].role:
        return False
    return (
        fuzz.ratio(first["content"][:_COMPARED_CHARS], turns[0].content[:_COMPARED_CHARS]) >= _LEAST_LIKENESS_OF_AN_EDIT
    )


def _merge_entries(old: list[_Entry], sent: list[_Entry], found: alignment.Alignment) -> list[_Entry]:
    """Return the sent entries, with the old ones that were left out but not replaced in their places."""
    replaced = set(found.replaced)
    merged: list[_Entry] = []
    new: list[_Entry] = []
    taken = 0
    for at, entry in enumerate(sent):
        new.append(entry)
        if at in found.known:
            merged += [old[place] for place in range(taken, found.known[at]) if place not in replaced] + new
            taken, new = found.known[at] + 1, []
    return merged + [old[place] for place in range(taken, len(old)) if place not in replaced] + new


def _store(
    runtime: Runtime, tx: Transaction, name: str, turns: list[Turn], plans: list[_Plan], origin: Origin
) -> tuple[list[accept.Arrival], list[accept.Result]]:
    names = dict(enumerate(map(identity.Transcript().name, turns)))
    for plan in plans:
        names |= plan.names
    arrivals = [accept.Arrival(names[index], turn) for index, turn in enumerate(turns)]
    results = accept.store_all(runtime, tx, name, arrivals, origin, accept.IN_A_BATCH)
    for plan in plans:
        tx.run(queries.transcripts.save, **plan.place, state=as_json(plan.state))
    return arrivals, results


def _switch_branch(change: Change, plan: _Plan) -> None:
    if plan.to_trash:
        trash.move(change, Selection(turns=plan.to_trash))
    returning = change.tx.rows(queries.turns.with_place, ids=list(plan.to_restore))
    for moment in {turn["trashed_at"] for turn in returning if turn["trashed_at"]}:
        trash.move(change, Selection(turns=plan.to_restore), restoring=moment)
