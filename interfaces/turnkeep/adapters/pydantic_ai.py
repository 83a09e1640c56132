"""Memory for Pydantic AI: `Agent(model, capabilities=[TurnkeepMemory("ana")])`."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any, Unpack

from pydantic_ai import AgentRunResult, RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import ModelMessage, ModelResponse, RetryPromptPart, TextContent, ToolReturnPart, UserContent

from turnkeep.adapters.bridge import AdapterOptions, Bridge, name_message
from turnkeep_schemas.errors import InvalidInput


class TurnkeepMemory(AbstractCapability[Any]):
    """Adds the block to the instructions, and publishes each run under its `conversation_id`."""

    def __init__(self, user: str | None = None, **options: Unpack[AdapterOptions]) -> None:
        """Without `user`, each run must give a `user_id`."""
        self._user = user
        self._bridge = Bridge(**options)

    def get_instructions(self) -> Callable[[RunContext[Any]], Awaitable[str]]:
        async def fetch_context(ctx: RunContext[Any]) -> str:
            user, asked = self._find_user(ctx), _read_prompt(ctx.prompt)
            block = await asyncio.to_thread(self._bridge.fetch_context, user, asked, ctx.conversation_id)
            # Published now, so that the user's words are kept even if the model fails.
            prompt = [{"id": name_message(ctx.run_id, asked), "content": asked}] if asked else []
            await asyncio.to_thread(self._bridge.publish, user, prompt, ctx.conversation_id)
            return block

        return fetch_context

    async def after_run(self, ctx: RunContext[Any], *, result: AgentRunResult[Any]) -> AgentRunResult[Any]:
        turns = [turn for message in result.new_messages() for turn in _convert_message(message)]
        await asyncio.to_thread(self._bridge.publish, self._find_user(ctx), turns, ctx.conversation_id)
        return result

    def _find_user(self, ctx: RunContext[Any]) -> str:
        if not (user := self._user or ctx.user_id):
            raise InvalidInput("Say whose memory it is: give TurnkeepMemory a user, or the run a `user_id`.")
        return user


def _read_prompt(prompt: str | Sequence[UserContent] | None) -> str:
    parts = [prompt] if isinstance(prompt, str) else prompt or ()
    texts = [part.content if isinstance(part, TextContent) else part for part in parts]
    return "\n".join(text for text in texts if isinstance(text, str))


def _convert_message(message: ModelMessage) -> Iterator[dict[str, Any]]:
    """Yield the reply and the tools' traffic. The prompt is published already."""
    if isinstance(message, ModelResponse):
        tools = [{"name": call.tool_name, "call_id": call.tool_call_id} for call in message.tool_calls]
        yield {"role": "assistant", "content": message.text or "", "tools": tools}
        return
    for part in message.parts:
        if isinstance(part, ToolReturnPart | RetryPromptPart) and part.tool_name:
            is_ok = isinstance(part, ToolReturnPart) and part.outcome == "success"
            yield {"role": "tool", "tools": [{"call_id": part.tool_call_id, "ok": is_ok}]}
