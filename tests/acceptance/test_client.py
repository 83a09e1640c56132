import asyncio
import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import get_type_hints

import httpx
import jsonschema
import pytest
from pydantic import BaseModel

from tests.support.pdfs import pdf
from tests.support.system import eventually
from turnkeep import AsyncClient, Client, InvalidInput, NotFound, SetupError, Unavailable
from turnkeep.client.parameters import FactOptions, RecallOptions
from turnkeep_infra.stack.home import cache_folder
from turnkeep_schemas.facts import NewFact
from turnkeep_schemas.recall import RecallRequest
from turnkeep_schemas.settings import Settings

ROOT = Path(__file__).parents[2]


@pytest.fixture
def flaky(system):
    """A proxy that passes a request on and, while `losing`, hangs up in place of the reply."""

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            reply = httpx.post(system.exports["TURNKEEP_URL"] + self.path, content=body, headers=dict(self.headers))
            if server.losing:
                server.losing -= 1
                return
            self.send_response(reply.status_code)
            self.send_header("Content-Type", reply.headers["Content-Type"])
            self.end_headers()
            self.wfile.write(reply.content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        server.losing = 0
        server.address = f"http://127.0.0.1:{server.server_port}", system.exports["TURNKEEP_API_KEY"]
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


def test_every_route_is_an_operation_of_the_same_name(system):
    spec = httpx.get(f"{system.exports['TURNKEEP_URL']}/openapi.json").json()
    for template, methods in spec["paths"].items():
        for method, described in methods.items() if template.startswith("/v1") else ():
            if route := vars(getattr(Client, described["operationId"])).get("route"):
                in_query = {p["name"] for p in described.get("parameters", ()) if p["in"] == "query"}
                assert (route.method, route.template) == (method.upper(), template)
                assert route.in_query or "requestBody" in described or not in_query
    assert {*get_type_hints(RecallOptions), "query"} == set(RecallRequest.model_fields)
    assert {*get_type_hints(FactOptions), "text"} == set(NewFact.model_fields)


def test_the_client_loads_no_model_and_no_celery():
    script = "import sys; from turnkeep import Client, Producer; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"celery", "spacy", "onnxruntime", "numpy", "psycopg", "fastapi"} & set(loaded)


def test_both_vendors_messages_are_taken_as_they_are(system, tmp_path):
    class Block(BaseModel):
        type: str = "text"
        text: str

    messages = [
        {"role": "system", "content": "Be brief."},
        {
            "role": "user",
            "content": [{"type": "text", "text": "I live in Oslo."}, {"type": "image", "source": {"data": "AAAA"}}],
        },
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "function": {"name": "weather"}}]},
        {"role": "tool", "tool_call_id": "1", "content": "Rain"},
        {"role": "assistant", "content": [Block(text="It rains there.")]},
    ]
    with system.client() as client:
        client.publish("a/b c", messages[:2], transcript=True)
        assert client.publish("a/b c", messages, transcript=True, wait=True).accepted == 3
        assert [turn.content for turn in client.each(client.list_turns, "a/b c", limit=1)] == [
            "Be brief.",
            "I live in Oslo.",
            "It rains there.",
        ]
        (fact,) = client.list_facts("a/b c").items
        assert client.edit_fact("a/b c", fact.id, pinned=True).pinned
        (file := tmp_path / "cv.pdf").write_bytes(pdf(["I play the oboe."]))
        assert client.upload_document("a/b c", file, wait=True).facts == 1
        assert client.import_memory("copy", client.export_memory("a/b c"), wait=True).added["facts"] == 2
        assert client.recall("copy", "Which instrument?").items[0].document.name == "cv.pdf"
        with pytest.raises(NotFound):
            client.get_turn("a/b c", "none")
        with pytest.raises(InvalidInput, match="kinds"):
            client.recall("a/b c", "Oslo", kinds=["rumour"])


def test_the_async_client_does_the_same(system):
    async def chat():
        async with system.client(AsyncClient) as client:
            await asyncio.gather(*(client.remember("async", text, wait=True) for text in ("I keep bees.", "I hum.")))
            return [fact.text async for fact in client.each(client.list_facts, "async", limit=1)], await client.recall(
                "async", "bees"
            )

    facts, found = asyncio.run(chat())
    assert sorted(facts) == ["I hum.", "I keep bees."] and "I keep bees." in found.context


def test_a_retry_after_a_lost_reply_doubles_nothing(system, flaky):
    with Client(*flaky.address) as client:
        for send in (lambda: client.publish("retried", "Hello"), lambda: client.remember("retried", "I hum.")):
            flaky.losing = 2
            assert send().duplicates == 1
        flaky.losing = 1
        with pytest.raises(Unavailable):
            client.add_task("retried", text="Sent once")
    assert [turn["content"] for turn in system.api.items("/v1/users/retried/turns")] == ["Hello", "I hum.", "Sent once"]


def test_in_best_effort_mode_a_chat_goes_on_and_its_turns_follow(system, flaky):
    with Client(*flaky.address, best_effort=True) as client:
        flaky.losing = 1
        assert [client.publish("patient", text).accepted for text in ("One", "Two")] == [0, 0]
        assert (client.recall("patient", "One").degraded, client.unsent) == (["turnkeep"], 2)
        with pytest.raises(InvalidInput):
            client.publish("patient", {"content": 5})
    assert [turn["content"] for turn in system.api.items("/v1/users/patient/turns")] == ["One", "Two"]


def test_the_local_stacks_key_is_not_sent_to_another_address(system, monkeypatch, closed_port):
    monkeypatch.setenv("TURNKEEP_HOME", str(system.home))
    assert Client().get_caller().name == "root"
    with pytest.raises(SetupError):
        Client(f"http://127.0.0.1:{closed_port}")


def test_a_producer_needs_only_redis_cli_and_the_published_schema(system):
    turn = {"user": "shell", "content": [{"type": "text", "text": "I keep bees."}], "at": "2024-06-01T09:00:00+02:00"}
    schema = httpx.get(f"{system.exports['TURNKEEP_URL']}/turn.schema.json").json()
    assert schema == json.loads((ROOT / "docs" / "turn.schema.json").read_text())
    jsonschema.validate(turn, schema)
    (program,) = cache_folder(Settings()).glob("redis-*/bin/redis-cli")
    subprocess.run(
        [program, "-u", system.exports["TURNKEEP_REDIS_URL"], "XADD", "turnkeep:turns", "*", "turn", json.dumps(turn)],
        check=True,
    )
    eventually(lambda: list(system.api.items("/v1/users/shell/facts")))


def example(system, name, user, said):
    command = [sys.executable, ROOT / "examples" / name, user]
    environment = {name: value for name, value in system.environment.items() if not name.startswith("OPENAI_")}
    return subprocess.run(command, input=said, env=environment, capture_output=True, text=True, check=True).stdout


def test_the_examples_run(system):
    example(system, "chat.py", "chatter", "I keep bees.\nI live in Oslo.\n")
    example(system, "producer.py", "team", "Ana: I keep bees.\n")
    system.drain("chatter")
    system.drain("team")
    assert "I live in Oslo." in example(system, "chat.py", "chatter", "Where do I live?\n")
    assert [fact["subject"] for fact in system.api.items("/v1/users/team/facts")] == ["Ana"]


def test_the_commands_for_documents_export_and_thinking(system, tmp_path):
    def run(*arguments, user="cli", **options):
        result = system.run(*arguments, "--user", user, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    (file := tmp_path / "notes.md").write_text("My sister Anna works at Norvik Labs. I live in Oslo.")
    assert re.search(r"1 sections, about \d+ s.*notes.md: ready", run("documents", "add", file, "--wait"), re.DOTALL)
    (document,) = json.loads(run("documents", "--json"))
    assert system.client().edit_document("cli", document["id"], name="home.md", wait=True).name == "home.md"
    assert run("documents", "show", document["id"]) == file.read_text()
    assert "3 facts" in run("import", "-", "--wait", user="cli copy", input=run("export"))
    system.drain("cli")
    assert "Norvik Labs" in run("profile", "ana") and "(family)" in run("dossier", "Anna")
    assert "opposes" in run("challenge", "I live in Rome.") and "Anna → Norvik Labs" in run("connect", "Anna", "Norvik")
    assert "## Domains" in run("report") and "No cluster" in run("emerge") and "tone" in run("working-style")
    run("tasks", "add", "Call Anna", "--due", "2020-01-01")
    assert "Call Anna" in run("tasks")
    assert "Call Anna" in run("reminders") and "Candour." in run("note", "values", "Candour.")
    assert "Anna" in system.run("cypher", "MATCH (e:Person {user: 'cli'}) RETURN e.name").stdout
    assert "recall_fusion" in system.run("settings").stdout
