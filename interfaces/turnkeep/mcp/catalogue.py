"""Every tool, with its lean form and what it does to memory. A new tool needs one line here."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from turnkeep.mcp import lean, tools, transcripts


@dataclass(frozen=True)
class Tool:
    call: Callable[..., Awaitable[tools.Answer]]
    form: lean.Form
    effect: Literal["reads", "adds", "destroys"]
    """`destroys` if a call can remove, overwrite or retract something."""


MEMORY_TOOLS = (
    Tool(tools.context, lean.write_context, "reads"),
    Tool(tools.recall, lean.write_recall, "reads"),
    Tool(tools.index, lean.write_index, "reads"),
    Tool(tools.expand, lean.write_expansion, "reads"),
    Tool(tools.related, lean.write_neighbours, "reads"),
    Tool(tools.find_entities, lean.write_entities, "reads"),
    Tool(tools.profile, lean.write_profile, "reads"),
    Tool(tools.challenge, lean.write_challenge, "reads"),
    Tool(tools.connect, lean.write_connection, "reads"),
    Tool(tools.remember, lean.write_remembered, "adds"),
    Tool(tools.correct, lean.write_remembered, "destroys"),
    Tool(tools.forget, lean.write_forgotten, "destroys"),
    Tool(tools.checkpoint, lean.write_checkpoint, "destroys"),
    Tool(tools.agenda, lean.write_agenda, "destroys"),
    Tool(tools.feedback, lean.write_feedback, "destroys"),
)
TRANSCRIPT_TOOLS = (
    Tool(transcripts.list_transcripts, lean.write_transcripts, "reads"),
    Tool(transcripts.read_transcript, lean.write_transcript, "reads"),
)
