"""What a user is after and how they like to work."""

from datetime import datetime
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from turnkeep_schemas.base import (
    ALL_CHANNELS,
    GLOBAL_CHANNEL,
    ChannelName,
    Name,
    Paging,
    Reply,
    Request,
    Sentence,
    Share,
    Time,
    text_of,
)

NoteKind = Literal["values", "context"]
NoteText = Annotated[str, *text_of(2000)]
GoalStatus = Literal["active", "completed", "abandoned", "blocked"]
TaskStatus = Literal["open", "done", "reopened"]


class Labels(Request):
    """What callers have set on a fact, in place of what was read from its words."""

    kind: Name | None = None
    domain: Name | None = None
    tags: list[Name] | None = Field(None, max_length=50)
    files: list[Sentence] | None = Field(None, max_length=50)
    importance: Share | None = None
    confidence: Share | None = None
    progress: GoalStatus | TaskStatus | None = None
    progress_at: Time | None = None
    due_at: Time | Literal["never"] | None = None


class NewIntention(Request):
    text: Annotated[str, *text_of(600)]
    due_at: Time | None = None
    """Default: a date that the text names."""
    channel: ChannelName = GLOBAL_CHANNEL
    id: Name | None = None
    """The id of the turn made from it. Give one to make a retry harmless."""


class _IntentionEdit(Request):
    due_at: Time | None = None
    """Null takes the date away."""


class GoalEdit(_IntentionEdit):
    status: GoalStatus | None = None


class TaskEdit(_IntentionEdit):
    status: TaskStatus | None = None


class Intention(Reply):
    """A goal or a task. It is a fact too, under the same id, and is deleted as one."""

    id: UUID
    kind: Literal["goal", "task"]
    text: str
    status: GoalStatus | TaskStatus
    due_at: datetime | None
    channel: str
    speaker: str | None
    """Whose it is, if the turn named a speaker."""
    said_at: datetime
    because: UUID | None
    """The later fact that gave it its status."""


class IntentionQuery(Paging):
    channel: Name = ALL_CHANNELS


class GoalQuery(IntentionQuery):
    status: GoalStatus | None = None


class TaskQuery(IntentionQuery):
    status: TaskStatus | None = None
    """`open` also lists the reopened."""


class ReminderQuery(IntentionQuery):
    by: Time | None = None
    """Default: now."""


class NewNote(Request):
    text: NoteText


class Note(Reply):
    kind: str
    text: str
    updated_at: datetime


class StyleEdit(Request):
    value: NoteText | None = None
    not_applicable: bool = False

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.value) == self.not_applicable:
            raise ValueError("give either `value` or `not_applicable`")
        return self


class StyleField(Reply):
    name: str
    area: str
    question: str
    status: Literal["unknown", "asked", "learned", "set", "not_applicable"]
    value: str | None
    fact: UUID | None
    """The one that it was learned from."""


class NextQuestion(Reply):
    field: StyleField | None
    """Null once none is left to ask."""
    left: int
