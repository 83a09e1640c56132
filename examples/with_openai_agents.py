"""An agent of the OpenAI Agents SDK with memory. It needs the extra `openai-agents`."""

from agents import Agent, Model, Runner

from turnkeep.adapters.openai_agents import TurnkeepSession


async def chat(model: str | Model, user: str, text: str) -> str:
    session = TurnkeepSession(user)
    result = await Runner.run(Agent("Assistant", model=model), text, session=session, run_config=session.run_config())
    return str(result.final_output)
