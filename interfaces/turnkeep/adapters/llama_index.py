"""Memory for LlamaIndex: `Memory.from_defaults(memory_blocks=[TurnkeepMemoryBlock("ana")])`."""

import asyncio
from typing import Any, Unpack

from llama_index.core.llms import ChatMessage, MessageRole
from llama_index.core.memory import BaseMemoryBlock
from pydantic import PrivateAttr

from turnkeep.adapters.bridge import AdapterOptions, Bridge, name_message


class TurnkeepMemoryBlock(BaseMemoryBlock[str]):
    """Gives the block for the latest message. A session is a conversation.

    LlamaIndex hands a block its messages only when they overflow the chat history, which a short chat never does.
    So this block publishes the latest ones whenever it is read.
    """

    user: str
    _bridge: Bridge = PrivateAttr()

    def __init__(
        self, user: str, *, name: str = "turnkeep", priority: int = 0, **options: Unpack[AdapterOptions]
    ) -> None:
        fields: dict[str, Any] = {"user": user, "name": name, "priority": priority, "accept_short_term_memory": False}
        super().__init__(**fields)
        self._bridge = Bridge(**options)

    async def _aget(self, messages: list[ChatMessage] | None = None, **block_kwargs: Any) -> str:
        session, said = block_kwargs.get("session_id"), _keep_speech(messages or [])
        prompts = [at for at, message in enumerate(said) if message["role"] == "user"]
        # An agent passes its input again, after the history that already has it.
        if len(prompts) > 1 and prompts[-1] == len(said) - 1 and said[-1] == said[prompts[-2]]:
            del said[-1], prompts[-1]
        asked = said[prompts[-1]]["content"] if prompts else None
        block = await asyncio.to_thread(self._bridge.fetch_context, self.user, asked, session)
        # Messages have no ids, so each is known by its words and those before it.
        start = prompts[-2] + 1 if len(prompts) > 1 else 0
        turns = [
            said[at] | {"id": name_message(session, said[max(0, at - 1) : at + 1])} for at in range(start, len(said))
        ]
        await asyncio.to_thread(self._bridge.publish, self.user, turns, session)
        return block

    async def _aput(self, messages: list[ChatMessage]) -> None:
        session = messages[0].additional_kwargs.get("session_id") if messages else None
        await asyncio.to_thread(self._bridge.publish, self.user, _keep_speech(messages), session)


def _keep_speech(messages: list[ChatMessage]) -> list[dict[str, str]]:
    roles = (MessageRole.USER, MessageRole.ASSISTANT)
    return [{"role": one.role.value, "content": one.content} for one in messages if one.role in roles and one.content]
