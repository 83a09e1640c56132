"""A LangChain or LangGraph agent with memory. It needs the extra `langgraph`."""

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel

from turnkeep.adapters.langgraph import TurnkeepMiddleware


def chat(model: str | BaseChatModel, user: str, text: str) -> str:
    agent = create_agent(model, middleware=[TurnkeepMiddleware(user)])
    return str(agent.invoke({"messages": [{"role": "user", "content": text}]})["messages"][-1].text)
