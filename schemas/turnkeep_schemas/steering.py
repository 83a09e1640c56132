"""What a user is after and how they like to work."""

from typing import Literal

from pydantic import Field

from turnkeep_schemas.base import Name, Request, Sentence, Share, Time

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
