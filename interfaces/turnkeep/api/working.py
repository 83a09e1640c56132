"""Routes for a live conversation."""

from fastapi import APIRouter

from turnkeep.api.access import Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.conversations import Conversation, ConversationEdit
from turnkeep_schemas.working import NewScratch, Scratch, WorkingMemory
from turnkeep_services.editing import conversations
from turnkeep_services.memory import working_memory

router = APIRouter(prefix="/v1/users/{user}/conversations/{id}", tags=["working memory"])


@router.put("")
def set_conversation(
    runtime: Services, origin: Writer, user: PathName, id: PathName, edit: ConversationEdit
) -> Conversation:
    """Switch memory off or on for a conversation that has had no turn yet."""
    return conversations.set_conversation(runtime, user, id, edit, origin)


@router.get("/working-memory")
def get_working_memory(runtime: Services, origin: Reader, user: PathName, id: PathName) -> WorkingMemory:
    return working_memory.get_working_memory(runtime, user, id)


@router.delete("/working-memory", status_code=204)
def clear_working_memory(runtime: Services, origin: Writer, user: PathName, id: PathName) -> None:
    """The conversation's turns stay in long-term memory."""
    working_memory.clear_working_memory(runtime, user, id, origin)


@router.put("/scratch/{key}")
def set_scratch(
    runtime: Services, origin: Writer, user: PathName, id: PathName, key: PathName, new: NewScratch
) -> Scratch:
    """Keep a tool's output, a goal or a note for as long as the conversation is live."""
    return working_memory.set_scratch(runtime, user, id, key, new, origin)


@router.delete("/scratch/{key}", status_code=204)
def delete_scratch(runtime: Services, origin: Writer, user: PathName, id: PathName, key: PathName) -> None:
    working_memory.delete_scratch(runtime, user, id, key, origin)
