"""Real agents of each framework, on fake models, against the running system."""

import asyncio

import pytest

from tests.support.frameworks import FRAMEWORKS, REPLY
from turnkeep import Unavailable
from turnkeep.adapters.bridge import get_shared_client

ALLERGY, REQUEST = "I'm allergic to peanuts.", "Give me a satay sauce recipe"


@pytest.fixture(autouse=True)
def point_at_the_system(system, monkeypatch):
    for name in ("TURNKEEP_URL", "TURNKEEP_API_KEY"):
        monkeypatch.setenv(name, system.exports[name])
    get_shared_client.cache_clear()


def list_speech(client, user):
    return [(turn.role, turn.content) for turn in client.list_turns(user).items]


@pytest.mark.parametrize("chat", FRAMEWORKS)
def test_what_is_said_in_one_conversation_is_in_the_next_prompt_once(system, client, user, chat):
    assert chat(user, ALLERGY)[0] == REPLY
    system.drain(user)
    reply, prompt = chat(user, REQUEST)
    assert (reply, prompt.count("allergic to peanuts"), prompt.count(REQUEST)) == (REPLY, 1, 1)
    assert list_speech(client, user) == [
        ("user", ALLERGY),
        ("assistant", REPLY),
        ("user", REQUEST),
        ("assistant", REPLY),
    ]


@pytest.mark.parametrize("chat", FRAMEWORKS)
def test_the_agent_goes_on_without_turnkeep_and_its_turns_follow(system, client, user, chat, closed_port, monkeypatch):
    monkeypatch.setenv("TURNKEEP_URL", f"http://127.0.0.1:{closed_port}")
    assert chat(user, ALLERGY)[0] == REPLY
    get_shared_client()._http.base_url = system.exports["TURNKEEP_URL"]
    assert get_shared_client().flush() == 0
    assert list_speech(client, user) == [("user", ALLERGY), ("assistant", REPLY)]


def test_a_langgraph_thread_with_tools_is_published_once(client, user):
    from langchain.agents import create_agent
    from langchain_core.language_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage
    from langgraph.checkpoint.memory import InMemorySaver

    from turnkeep.adapters.langgraph import TurnkeepMiddleware

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **_):
            return self

    def search() -> str:
        """Search."""
        return "A tool's output"

    replies = [AIMessage("", tool_calls=[{"name": "search", "args": {}, "id": "c"}]), "Found.", REPLY]
    memory = TurnkeepMiddleware(lambda runtime: runtime.context["user"], metadata={"agent_id": "a"})
    agent = create_agent(Model(messages=iter(replies)), [search], middleware=[memory], checkpointer=InMemorySaver())
    for text in (REQUEST, ALLERGY):
        asyncio.run(agent.ainvoke({"messages": [text]}, {"configurable": {"thread_id": "t"}}, context={"user": user}))
    assert [content for _, content in list_speech(client, user)] == [REQUEST, "Found.", ALLERGY, REPLY]
    turns = client.export_memory(user)["turns"]
    assert {turn["conversation"] for turn in turns} == {"t"} and "A tool's output" not in str(turns)
    assert [tool.get("name") or tool["ok"] for turn in turns for tool in turn["tools"]] == ["search", True]


def test_the_store_behaves_like_langgraphs_own(system, client, user):
    from langgraph.store.memory import InMemoryStore

    from turnkeep.adapters.langgraph import TurnkeepStore

    def use(store):
        store.put(("food", "likes"), "a", {"text": "I love ramen.", "stars": 3})
        store.put(("food", "likes"), "a", {"text": "I love dumplings.", "stars": 5})
        store.put(("food", "limits"), "b", {"text": ALLERGY, "stars": 1})
        store.put(("work",), "c", {"token": "I keep bees."}, index=False)
        store.put(("work",), "d", {})
        store.delete(("work",), "d")
        return [
            store.get(("food", "likes"), "a").value,
            store.get(("work",), "c").value,
            store.get(("work",), "d"),
            sorted(item.key for item in store.search(("food",))),
            [item.key for item in store.search((), filter={"stars": {"$ne": 1}, "text": "I love dumplings."})],
            store.list_namespaces(),
            store.list_namespaces(prefix=("*", "likes")),
            store.list_namespaces(max_depth=1),
        ]

    assert use(store := TurnkeepStore(user)) == use(InMemoryStore())
    system.drain(user)
    assert [item.key for item in asyncio.run(store.asearch(("food",), query="nut allergy", limit=1))] == ["b"]
    assert {fact.text for fact in client.list_facts(user).items} == {"I love dumplings.", ALLERGY}


def test_the_store_loses_no_write_in_silence(system, user, closed_port):
    from turnkeep import Client
    from turnkeep.adapters.langgraph import TurnkeepStore

    store = TurnkeepStore(user, client=Client(f"http://127.0.0.1:{closed_port}", "key", best_effort=True, retries=0))
    assert store.search(("food",), query="allergy") == []
    with pytest.raises(Unavailable):
        store.put(("food",), "a", {"text": ALLERGY})


def test_an_openai_session_alone_opens_with_what_is_known_and_can_take_an_item_back(client, user):
    from agents import Agent, Runner
    from agents.testing import ScriptedModel, assistant_message

    from turnkeep.adapters.openai_agents import TurnkeepSession

    client.remember(user, "I keep bees.", wait=True)
    model, session = ScriptedModel([[assistant_message(REPLY)]]), TurnkeepSession(user)
    asyncio.run(Runner.run(Agent("Assistant", model=model), REQUEST, session=session))
    assert str(model.last_call.input).count("About the user") == 1 and "I keep bees." in str(model.last_call.input)
    assert asyncio.run(session.pop_item())["role"] == "assistant"
    assert list_speech(client, user) == [("user", "I keep bees."), ("user", REQUEST)]
