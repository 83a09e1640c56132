import asyncio
import json
import sys

import httpx
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


async def call_every_tool(system, client, user, /, **who):
    """Returns the names of the tools that were not called."""
    left = {tool.name for tool in (await client.list_tools()).tools}

    async def call(tool, /, **arguments):
        left.discard(tool)
        result = await client.call_tool(tool, who | arguments)
        assert not result.is_error, result.content
        (text,) = result.content
        assert text.text and "{" not in text.text and "None" not in text.text
        return result.structured_content

    fact = (await call("remember", text="Anna works at Norvik Labs."))["fact"]
    await call("remember", text="I need to call Anna tomorrow.")
    for state in ("The parser works.", "The tests don't pass. Next: fix them."):
        await call("checkpoint", project="Skylark", state=state, files=["parser.py"])
    await call("checkpoint", project="Skylark Mobile", state="Not begun.", channel="team")
    system.drain(user)
    assert (await call("checkpoint", project="Skylarks"))["checkpoint"] == "There is none yet."
    assert (await call("find_entities", name="Xerxes"))["items"] == []
    await call("feedback", suggested_facts=["I hum."])
    assert [turn["content"] for turn in system.api.items(f"/v1/users/{user}/turns", channel="team")] == ["Not begun."]
    assert (await call("checkpoint", project="skylark", channel="team"))["checkpoint"]["text"].startswith("The tests")
    assert "The parser works." not in str(await call("index"))
    assert (await call("recall", query="Where does Anna work?"))["items"][0]["text"] == fact["text"]
    assert fact["text"] in (await call("context", query="Where does Anna work?"))["context"]
    wrong = (await call("remember", text="I own a red kayak.", metadata={"run_id": "7"}))["fact"]
    right = (await call("correct", id=wrong["id"], text="I own a blue kayak."))["fact"]
    found = (await call("recall", query="kayak", kinds=["fact"], metadata={"run_id": "7"}))["items"]
    assert [item["id"] for item in found] == [right["id"]]
    (anna, *_) = (await call("find_entities", name="Ana"))["items"]
    assert fact["id"] in str(await call("expand", id=anna["id"])) and "Norvik Labs" in str(
        await call("related", id=anna["id"])
    )
    assert (await call("profile", name="Anna"))["open_tasks"] and (await call("profile", name="Anna", as_card=True))[
        "sections"
    ]
    assert (await call("challenge", claim="Anna works at Acme Corp."))["verdict"] == "opposed"
    assert len((await call("connect", a="Anna", b="Norvik"))["path"]) == 2
    (task,) = (await call("agenda"))["tasks"]
    assert (await call("agenda", id=task["id"], status="done"))["tasks"] == []
    assert (await call("feedback", sentiment="positive", used=[fact["id"]]))["used"] == [fact["id"]]
    assert not (await call("forget", about="Skylark"))["confirmed"]
    assert (await call("forget", about="Anna", leave_out=[fact["id"]]))["left_out"][0]["id"] == fact["id"]
    assert (await call("forget", fact=fact["id"], permanent=True))["counts"]["facts"] == 1
    refused = await client.call_tool("expand", who | {"id": fact["id"]})
    assert refused.is_error and "no such entity or fact" in refused.content[0].text
    assert {turn["door"] for turn in system.api.items(f"/v1/users/{user}/turns")} == {"mcp"}
    return left


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_every_tool_works_over_http(system, mode):
    async def over_http():
        async with httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {system.exports['TURNKEEP_API_KEY']}"}, timeout=60
        ) as http:
            transport = streamable_http_client(f"{system.exports['TURNKEEP_URL']}/mcp", http_client=http)
            async with Client(transport, mode=mode) as client:
                tools = (await client.list_tools()).tools
                assert all("details" in tool.input_schema["properties"] and tool.output_schema for tool in tools)
                destructive = {tool.name for tool in tools if tool.annotations.destructive_hint}
                assert destructive == {"forget", "correct", "checkpoint", "agenda", "feedback"}
                assert "Walk one hop" in client.instructions
                return await call_every_tool(system, client, mode, user=mode)

    assert asyncio.run(over_http()) == set()


def test_every_tool_works_over_stdio(system, tmp_path):
    record = {
        "type": "user",
        "uuid": "1",
        "sessionId": "session",
        "cwd": "/garden",
        "message": {"content": "Plan the beds"},
    }
    (tmp_path / "chat.jsonl").write_text(json.dumps(record))
    arguments = system.command("mcp", "--user", "stdio", "--transcripts", tmp_path)[1:]

    async def over_stdio():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=system.environment)
        ) as client:
            assert await call_every_tool(system, client, "stdio") == {"list_transcripts", "read_transcript"}
            (chat,) = (await client.call_tool("list_transcripts", {"project": "garden"})).structured_content["items"]
            return (await client.call_tool("read_transcript", {"id": chat["id"]})).structured_content["messages"]

    assert asyncio.run(over_stdio()) == [{"role": "user", "at": None, "content": "Plan the beds"}]


def test_reading_a_checkpoint_refuses_no_project_or_channel(system):
    url = f"{system.exports['TURNKEEP_URL']}/mcp/{system.exports['TURNKEEP_API_KEY']}"
    longest = "x" * 256

    async def calls():
        async with Client(url) as client:

            async def call(project, **arguments):
                result = await client.call_tool("checkpoint", {"user": "names", "project": project, **arguments})
                assert not result.is_error, result.content
                assert result.structured_content["project"] == project
                return result.structured_content["checkpoint"]

            await call(longest, state="Planned.")
            system.drain("names")
            for project in ("", "  ", "y" * 300):
                assert await call(project) == "There is none yet."
            for channel in ("", "  ", "y" * 300):
                assert (await call(f"{longest} and more", channel=channel))["text"] == "Planned."

    asyncio.run(calls())


def test_a_key_in_the_path_keeps_its_limits_and_stays_out_of_the_logs(system):
    system.api.call("POST", "/v1/users/path/turns", {"turns": [{"content": "I keep bees."}]}, wait=True)
    key = system.api.call("POST", "/v1/keys", {"name": "in the path", "scope": "read", "user": "path"})["key"]
    url = f"{system.exports['TURNKEEP_URL']}/mcp"

    async def calls():
        async with Client(f"{url}/{key}") as client:
            asked = [
                ("recall", {"query": "bees"}),
                ("recall", {"query": "bees", "user": "other"}),
                ("remember", {"text": "No."}),
            ]
            return [await client.call_tool(*call) for call in asked]

    own, others, writing = asyncio.run(calls())
    assert "I keep bees." in own.content[0].text and others.is_error and writing.is_error
    assert [httpx.post(address, json={}).status_code for address in (url, f"{url}/wrong")] == [401, 401]
    assert not any(key in log.read_text() for log in (system.home / "logs").glob("*.log"))


def test_the_text_is_lean_unless_details_are_asked_for(system):
    turns = [{"content": "My sister Anna works at Norvik Labs.", "at": "2024-06-01T09:00:00Z"}]
    system.api.call("POST", "/v1/users/lean/turns", {"turns": turns}, wait=True)
    system.drain("lean")
    url = f"{system.exports['TURNKEEP_URL']}/mcp/{system.exports['TURNKEEP_API_KEY']}?user=lean"
    asked = {"recall": {"query": "Where does Anna work?"}, "index": {}, "profile": {"name": "Anna"}}

    async def calls():
        async with Client(url) as client:
            for tool, arguments in asked.items():
                lean = await client.call_tool(tool, arguments)
                full = await client.call_tool(tool, arguments | {"details": True})
                assert json.loads(full.content[0].text) == full.structured_content
                assert lean.structured_content.keys() == full.structured_content.keys()
                text = lean.content[0].text
                assert "works at Norvik Labs" in text and 2 * len(text) < len(full.content[0].text)
                assert "score" not in text and "09:00" not in text

    asyncio.run(calls())
