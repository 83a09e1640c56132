"""Forgetting in bulk: everything about something, or what a named filter matches."""

from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

from rapidfuzz import fuzz, process

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.forgetting import MOST_AT_ONCE, ForgetRequest, Forgotten, MatchedItem
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting import about, forget, leaving_out, selection
from turnkeep_services.forgetting.erased_names import list_names
from turnkeep_services.forgetting.name_parts import is_possessive
from turnkeep_services.forgetting.namesakes import find_namesakes
from turnkeep_services.forgetting.selection import Selection
from turnkeep_services.language import names

_NAMES_SHOWN = 5
_LEAST_LIKENESS = 80


@dataclass
class _Preview:
    items: list[MatchedItem] = field(default_factory=list)
    left_out: list[MatchedItem] = field(default_factory=list)
    namesakes: list[str] = field(default_factory=list)
    close_names: list[str] = field(default_factory=list)
    more: bool = False


def forget_matches(runtime: Runtime, name: str, request: ForgetRequest, origin: Origin) -> Forgotten:
    """Unconfirmed, it does all the work and rolls it back, so the counts that it shows are the true ones."""
    preview = _Preview()

    def choose(tx: Transaction) -> Selection:
        if request.about:
            return _choose_about(tx, name, request.about, request, preview)
        return _choose_by_filter(tx, request, preview)

    counts = forget.carry_out(runtime, ids.user_id(name), choose, request.permanent, origin, not request.confirm, name)
    return Forgotten(
        permanent=request.permanent,
        confirmed=request.confirm,
        counts=counts,
        matched=len(preview.items),
        sample=preview.items[: request.sample_size],
        left_out=preview.left_out,
        warnings=_write_warnings(preview, is_empty=not counts and not preview.items),
        more=preview.more,
    )


def _choose_by_filter(tx: Transaction, request: ForgetRequest, preview: _Preview) -> Selection:
    before = tx.now - timedelta(days=request.older_than_days)
    rows = tx.rows(queries.erasure.matching_filter, filter=request.filter, before=before, limit=MOST_AT_ONCE)
    items = [MatchedItem(kind=row["kind"], id=row["name"], text=row["text"]) for row in rows]
    preview.left_out = leaving_out.pick_items(request.leave_out, items)
    preview.more = len(rows) == MOST_AT_ONCE
    chosen, left_out = Selection(), set(request.leave_out)
    for row, item in zip(rows, items, strict=True):
        if item.id not in left_out:
            chosen.add(row["kind"], row["id"])
            preview.items.append(item)
    return chosen


def _choose_about(tx: Transaction, user_name: str, phrase: str, request: ForgetRequest, preview: _Preview) -> Selection:
    entities, claims = tx.rows(queries.erasure.entity_names), tx.rows(queries.erasure.claim_texts)
    namesakes = []
    if not request.with_namesakes:
        turn_texts = (turn["content"] for turn in selection.every_turn(tx))
        namesakes = find_namesakes(phrase, entities, (claim["text"] for claim in claims), turn_texts)
    preview.namesakes = [entity["name"] for entity in namesakes]
    preview.left_out = [about.describe_entity(entity) for entity in namesakes]
    search = partial(about.Search, tx, user_name, phrase, request.permanent, entities, claims)
    found = search(leaving_out.spare_names(namesakes)).run()

    already_out = {item.id for item in preview.left_out}
    picked = leaving_out.pick_items(request.leave_out, [*preview.left_out, *found.items])
    if picked := [item for item in picked if item.id not in already_out]:
        preview.left_out += picked
        left_out = {item.id for item in preview.left_out}
        spared = leaving_out.spare_names([entity for entity in entities if str(entity["id"]) in left_out])
        leaving_out.spare_items(tx, spared, picked, found.chosen.entities, claims)
        found = search(spared).run()

    preview.items = found.items
    if not found.items and not preview.left_out:
        preview.close_names = _find_close_names(phrase, list_names(entities))
    return found.chosen


def _find_close_names(phrase: str, known: list[str]) -> list[str]:
    close = process.extract(
        phrase, known, scorer=fuzz.WRatio, processor=names.fold, score_cutoff=_LEAST_LIKENESS, limit=_NAMES_SHOWN
    )
    return [name for name, _, _ in close]


def _write_warnings(preview: _Preview, is_empty: bool) -> list[str]:
    warnings = []
    if is_empty:
        warnings.append("Nothing matches.")
    if preview.close_names:
        warnings.append(f"These names are close: {_join_names(preview.close_names)}.")
    if preview.namesakes:
        warnings.append(f"Left out, since they only share the name: {_join_names(preview.namesakes)}.")
    entities = [item.text for item in preview.items if item.kind == "entity" and not is_possessive(item.text)]
    if len(entities) > 1:
        warnings.append(f"Several entities match: {_join_names(entities)}.")
    return warnings


def _join_names(listed: list[str]) -> str:
    shown = ", ".join(listed[:_NAMES_SHOWN])
    if len(listed) > _NAMES_SHOWN:
        return f"{shown} and {len(listed) - _NAMES_SHOWN} more"
    return shown
