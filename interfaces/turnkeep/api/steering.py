"""Routes for goals, tasks, notes and working style."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from turnkeep.api.access import Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Page
from turnkeep_schemas.steering import (
    GoalEdit,
    GoalQuery,
    Intention,
    NewIntention,
    NewNote,
    NextQuestion,
    Note,
    NoteKind,
    ReminderQuery,
    StyleEdit,
    StyleField,
    TaskEdit,
    TaskQuery,
)
from turnkeep_services.personal import agenda, notes, working_style

router = APIRouter(prefix="/v1/users/{user}", tags=["the user"])


@router.get("/goals")
def list_goals(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[GoalQuery, Query()]
) -> Page[Intention]:
    """Picked up from turns, or set by hand."""
    return agenda.list_intentions(runtime, user, "goal", query, origin)


@router.post("/goals", status_code=201)
def add_goal(runtime: Services, origin: Writer, user: PathName, goal: NewIntention) -> Intention:
    return agenda.add_intention(runtime, user, "goal", goal, origin)


@router.patch("/goals/{id}")
def edit_goal(runtime: Services, origin: Writer, user: PathName, id: UUID, edit: GoalEdit) -> Intention:
    return agenda.edit_intention(runtime, user, "goal", id, edit, origin)


@router.get("/tasks")
def list_tasks(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[TaskQuery, Query()]
) -> Page[Intention]:
    """Picked up from turns, or set by hand."""
    return agenda.list_intentions(runtime, user, "task", query, origin)


@router.post("/tasks", status_code=201)
def add_task(runtime: Services, origin: Writer, user: PathName, task: NewIntention) -> Intention:
    return agenda.add_intention(runtime, user, "task", task, origin)


@router.patch("/tasks/{id}")
def edit_task(runtime: Services, origin: Writer, user: PathName, id: UUID, edit: TaskEdit) -> Intention:
    return agenda.edit_intention(runtime, user, "task", id, edit, origin)


@router.get("/reminders")
def list_reminders(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[ReminderQuery, Query()]
) -> Page[Intention]:
    """Unfinished tasks and goals that are due, the longest overdue first."""
    return agenda.list_reminders(runtime, user, query, origin)


@router.get("/notes")
def list_notes(runtime: Services, origin: Reader, user: PathName) -> Page[Note]:
    return Page(items=notes.list_notes(runtime, user))


@router.put("/notes/{kind}")
def set_note(runtime: Services, origin: Writer, user: PathName, kind: NoteKind, note: NewNote) -> Note:
    """The user's values, or their core context. The synopsis begins with both, in every channel."""
    return Note.model_validate(notes.set_note(runtime, user, kind, note.text, origin))


@router.delete("/notes/{kind}", status_code=204)
def delete_note(runtime: Services, origin: Writer, user: PathName, kind: NoteKind) -> None:
    notes.set_note(runtime, user, kind, None, origin)


@router.get("/working-style")
def list_working_style(
    runtime: Services, origin: Reader, user: PathName, channel: ChannelName = GLOBAL_CHANNEL
) -> Page[StyleField]:
    return Page(items=working_style.list_fields(runtime, user, channel))


@router.post("/working-style/next-question")
def take_next_question(
    runtime: Services, origin: Writer, user: PathName, channel: ChannelName = GLOBAL_CHANNEL
) -> NextQuestion:
    """The one question most worth asking. It is never given again."""
    return working_style.next_question(runtime, user, channel, origin)


@router.put("/working-style/{field}")
def set_working_style(
    runtime: Services, origin: Writer, user: PathName, field: PathName, edit: StyleEdit
) -> StyleField:
    return working_style.set_field(runtime, user, field, edit, origin)


@router.delete("/working-style/{field}")
def clear_working_style(runtime: Services, origin: Writer, user: PathName, field: PathName) -> StyleField:
    """Leave it to the facts again."""
    return working_style.set_field(runtime, user, field, None, origin)
