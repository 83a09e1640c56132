"""The queries in embeddings.sql, and what each returns."""

from typing import Literal, TypedDict
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class UnembeddedTextRow(TypedDict):
    kind: Literal["turn", "claim", "insight"]
    id: UUID
    turn_id: UUID | None
    speaker: str | None
    text: str


class MissingVectorCountRow(TypedDict):
    user_id: UUID
    count: int


class NewEmbeddingRow(TypedDict):
    """What `set_insights` and `turns.add_embeddings` write."""

    item: UUID
    turn: UUID | None
    model: str
    chunk: int
    vector: NDArray[np.float32]


_SQL = load_sql(__file__)

missing = Query[UnembeddedTextRow](_SQL["missing"])
missing_ids = Column[UUID](_SQL["missing_ids"])
count_missing = Query[MissingVectorCountRow](_SQL["count_missing"])
unchanged_texts = Column[UUID](_SQL["unchanged_texts"])
set_insights = Command(_SQL["set_insights"])
raise_versions = Command(_SQL["raise_versions"])
drop_other_models = Command(_SQL["drop_other_models"])
mark_needed = Command(_SQL["mark_needed"])
mark_caught_up = Command(_SQL["mark_caught_up"])
