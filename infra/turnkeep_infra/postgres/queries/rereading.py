"""The queries in rereading.sql, and what each returns."""

from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_infra.postgres.statements import Command, Query, load_sql


class GuardedClaimRow(TypedDict):
    id: UUID
    fact_id: UUID
    body: JsonObject
    is_repeated: bool
    """Its fact has other claims too."""


class LastMentionRow(TypedDict):
    entity_id: UUID
    reference: JsonObject
    claim_id: UUID
    turn_id: UUID


class HandedEntityRow(TypedDict):
    anchor_id: UUID
    chosen_name: str | None


_SQL = load_sql(__file__)

guarded_claims = Query[GuardedClaimRow](_SQL["guarded_claims"])
mark_edited = Command(_SQL["mark_edited"])
last_mentions = Query[LastMentionRow](_SQL["last_mentions"])
hand_over_assignments = Query[HandedEntityRow](_SQL["hand_over_assignments"])
