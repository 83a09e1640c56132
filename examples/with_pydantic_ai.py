"""A Pydantic AI agent with memory. It needs the extra `pydantic-ai`."""

from pydantic_ai import Agent
from pydantic_ai.models import Model

from turnkeep.adapters.pydantic_ai import TurnkeepMemory


async def chat(model: str | Model, user: str, text: str) -> str:
    agent = Agent(model, capabilities=[TurnkeepMemory(user)])
    return (await agent.run(text)).output
