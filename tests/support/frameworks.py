"""For each framework: its example, run on the framework's own fake model. Each returns the reply and the prompt."""

import asyncio

REPLY = "Noted."


def chat_with_langgraph(user, text):
    from langchain_core.callbacks import BaseCallbackHandler
    from langchain_core.language_models import GenericFakeChatModel

    from examples.with_langgraph import chat

    prompts = []

    class Recorder(BaseCallbackHandler):
        def on_chat_model_start(self, serialized, messages, **_):
            prompts.append([message.text for message in messages[0]])

    return chat(GenericFakeChatModel(messages=iter([REPLY]), callbacks=[Recorder()]), user, text), str(prompts)


def chat_with_openai_agents(user, text):
    from agents.testing import ScriptedModel, assistant_message

    from examples.with_openai_agents import chat

    model = ScriptedModel([[assistant_message(REPLY)]])
    return asyncio.run(chat(model, user, text)), f"{model.last_call.system_instructions} {model.last_call.input}"


def chat_with_pydantic_ai(user, text):
    from pydantic_ai.messages import ModelResponse, TextPart
    from pydantic_ai.models.function import FunctionModel

    from examples.with_pydantic_ai import chat

    prompts = []

    def answer(messages, info):
        prompts.append([info.instructions, [part.content for message in messages for part in message.parts]])
        return ModelResponse(parts=[TextPart(REPLY)])

    return asyncio.run(chat(FunctionModel(answer), user, text)), str(prompts)


def chat_with_llama_index(user, text):
    from llama_index.core.llms import ChatMessage
    from llama_index.core.llms.mock import MockFunctionCallingLLM

    from examples.with_llama_index import chat

    prompts = []

    def answer(messages, **_):
        prompts.append([message.content for message in messages])
        return ChatMessage(role="assistant", content=REPLY)

    return asyncio.run(chat(MockFunctionCallingLLM(response_generator=answer, is_chat_model=True), user, text)), str(
        prompts
    )


FRAMEWORKS = [chat_with_langgraph, chat_with_openai_agents, chat_with_pydantic_ai, chat_with_llama_index]
