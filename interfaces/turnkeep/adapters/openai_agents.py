"""Memory for the OpenAI Agents SDK: `Runner.run(agent, text, session=session, run_config=session.run_config())`."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import Any, Unpack
from uuid import uuid4

from agents import RunConfig, Session, SQLiteSession, TResponseInputItem
from agents.run import CallModelData, ModelInputData

from turnkeep.adapters.bridge import AdapterOptions, Bridge
from turnkeep_schemas.errors import NotFound, Unavailable
from turnkeep_schemas.messages import plain_text


class TurnkeepSession(Session):
    """Publishes what is said. Alone, it opens the history with what is known of the user.

    A session is not shown the new message, so the block that bears on it needs `run_config`.
    """

    def __init__(
        self,
        user: str,
        session_id: str | None = None,
        *,
        history: Session | None = None,
        **options: Unpack[AdapterOptions],
    ) -> None:
        """`history` keeps the exact items, tool output included, which Turnkeep does not. Default: in memory."""
        self.session_id = session_id or (history.session_id if history else str(uuid4()))
        self._history = history or SQLiteSession(self.session_id)
        self.session_settings = self._history.session_settings
        self._user = user
        self._bridge = Bridge(**options)
        self._turns: list[str | None] = []
        """For each item that was added, the id of its turn."""
        self._opening = ""

    async def get_items(self, limit: int | None = None) -> list[TResponseInputItem]:
        items = await self._history.get_items(limit)
        if limit is None:
            self._opening = await asyncio.to_thread(self._bridge.fetch_context, self._user, None, self.session_id)
        return [{"role": "system", "content": self._opening}, *items] if limit is None and self._opening else items

    async def add_items(self, items: list[TResponseInputItem]) -> None:
        await self._history.add_items(items)
        # The items' own ids are no use: some models give the same one to all.
        turns = [{**item, "id": str(uuid4())} if _is_said_or_called(dict(item)) else None for item in items]
        self._turns += [str(turn["id"]) if turn else None for turn in turns]
        await asyncio.to_thread(self._bridge.publish, self._user, filter(None, turns), self.session_id)

    async def pop_item(self) -> TResponseInputItem | None:
        """Take the last item back. If this session published it, its turn goes to the trash."""
        item = await self._history.pop_item()
        if item and self._turns and (turn := self._turns.pop()):
            with suppress(NotFound, Unavailable):
                await asyncio.to_thread(self._bridge.client.delete_turn, self._user, turn)
        return item

    async def clear_session(self) -> None:
        """Clear the history. What was learned from it stays."""
        self._turns.clear()
        await self._history.clear_session()

    def run_config(self, config: RunConfig | None = None) -> RunConfig:
        """Return the config with `add_context` as its `call_model_input_filter`."""
        return replace(config or RunConfig(), call_model_input_filter=self.add_context)

    async def add_context(self, call: CallModelData[Any]) -> ModelInputData:
        """Put the block for the latest message into the instructions, in place of the opening one."""
        items = [item for item in call.model_data.input if not self._opening or item.get("content") != self._opening]
        asked = next((plain_text(item.get("content")) for item in reversed(items) if item.get("role") == "user"), None)
        block = await asyncio.to_thread(self._bridge.fetch_context, self._user, asked, self.session_id)
        return ModelInputData(items, "\n\n".join(filter(None, (call.model_data.instructions, block))) or None)


def _is_said_or_called(item: dict[str, Any]) -> bool:
    return item.get("role") in ("user", "assistant") or str(item.get("type")).endswith(("_call", "_call_output"))
