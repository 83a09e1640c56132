"""A LlamaIndex agent with memory. It needs the extra `llama-index`."""

from llama_index.core.agent.workflow import FunctionAgent
from llama_index.core.llms import LLM
from llama_index.core.memory import Memory

from turnkeep.adapters.llama_index import TurnkeepMemoryBlock


async def chat(model: LLM, user: str, text: str) -> str:
    memory = Memory.from_defaults(memory_blocks=[TurnkeepMemoryBlock(user)])
    return str(await FunctionAgent(llm=model).run(text, memory=memory))
