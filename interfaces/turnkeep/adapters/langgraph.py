"""Memory for LangChain's and LangGraph's agents: `create_agent(model, middleware=[TurnkeepMiddleware("ana")])`."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Unpack

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage, ToolMessage
from langgraph.runtime import Runtime

from turnkeep.adapters.bridge import AdapterOptions, Bridge, name_message
from turnkeep.adapters.langgraph_store import TurnkeepStore

__all__ = ["TurnkeepMiddleware", "TurnkeepStore"]


class TurnkeepMiddleware(AgentMiddleware[AgentState[Any], Any]):
    """Adds the block to each call's system message, and publishes each exchange. A thread is a conversation."""

    def __init__(self, user: str | Callable[[Runtime[Any]], str], **options: Unpack[AdapterOptions]) -> None:
        """`user` is a name, or a function that finds it: `lambda runtime: runtime.context.user`."""
        self._user = user
        self._bridge = Bridge(**options)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return handler(self._add_context(request))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        return await handler(await asyncio.to_thread(self._add_context, request))

    def after_agent(self, state: AgentState[Any], runtime: Runtime[Any]) -> None:
        self._publish(_find_last_exchange(state["messages"]), runtime)

    async def aafter_agent(self, state: AgentState[Any], runtime: Runtime[Any]) -> None:
        await asyncio.to_thread(self.after_agent, state, runtime)

    def _add_context(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        exchange = _find_last_exchange(request.state["messages"])
        asked = "\n".join(message.text for message in exchange if isinstance(message, HumanMessage))
        block = self._bridge.fetch_context(self._find_user(request.runtime), asked, _find_thread(request.runtime))
        # Published now, so that the user's words are kept even if the model fails.
        self._publish(exchange, request.runtime)
        if not block:
            return request
        system = request.system_message or SystemMessage("")
        if isinstance(system.content, str):
            return request.override(
                system_message=system.model_copy(update={"content": f"{system.content}\n\n{block}".strip()})
            )
        parts = [*system.content, {"type": "text", "text": block}]
        return request.override(system_message=system.model_copy(update={"content": parts}))

    def _publish(self, messages: Sequence[AnyMessage], runtime: Runtime[Any]) -> None:
        thread = _find_thread(runtime)
        turns = [_convert_message(message, thread) for message in messages if not isinstance(message, SystemMessage)]
        self._bridge.publish(self._find_user(runtime), turns, thread)

    def _find_user(self, runtime: Runtime[Any]) -> str:
        return self._user if isinstance(self._user, str) else self._user(runtime)


def _find_thread(runtime: Runtime[Any]) -> str | None:
    return runtime.execution_info.thread_id if runtime.execution_info else None


def _is_from_the_user(message: AnyMessage) -> bool:
    # Other middleware writes summaries in the user's role.
    return isinstance(message, HumanMessage) and "lc_source" not in message.additional_kwargs


def _find_last_exchange(messages: Sequence[AnyMessage]) -> Sequence[AnyMessage]:
    """The user's latest messages and all that followed. Earlier ones were published by the runs that made them."""
    start = max((at for at, message in enumerate(messages) if _is_from_the_user(message)), default=len(messages))
    while 0 < start < len(messages) and _is_from_the_user(messages[start - 1]):
        start -= 1
    return messages[start:]


def _convert_message(message: AnyMessage, thread: str | None) -> dict[str, Any]:
    turn: dict[str, Any] = {"id": name_message(thread, message.id, message.text), "content": str(message.text)}
    if isinstance(message, ToolMessage):
        return turn | {"role": "tool", "tool_call_id": message.tool_call_id, "status": message.status}
    if isinstance(message, AIMessage):
        return turn | {"role": "assistant", "tool_calls": message.tool_calls}
    return turn | {"role": "user", "name": message.name}
