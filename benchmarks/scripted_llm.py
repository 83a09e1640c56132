"""An OpenAI-compatible server on loopback that answers from a script, and is as strict as the provider it plays."""

import json
import threading
import time
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from benchmarks.providers import Json, OpenAi, Refused


@dataclass
class Reply:
    content: object = ""
    status: int = 200
    finish: str = "stop"
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0


def letter_counts(text: str) -> list[int]:
    """A vector of 64 dimensions, alike for texts that share runs of three letters."""
    runs = Counter(zlib.crc32(text[at : at + 3].lower().encode()) % 64 for at in range(len(text)))
    return [runs[dimension] for dimension in range(64)]


def _refuse(purpose: str, material: str) -> Reply:
    return Reply({"ready": True}) if purpose == "check" else Reply(status=400)


class ScriptedLlm:
    """`script` holds the replies for each purpose, in order. With none left, it answers `otherwise`."""

    def __init__(self, otherwise: Callable[[str, str], Reply] = _refuse, provider: OpenAi | None = None) -> None:
        self._otherwise = otherwise
        self._provider = provider or OpenAi()
        self.script: dict[str, list[object]] = {}
        self.requests: list[tuple[str, Any]] = []
        self.embedded: list[str] = []
        self.embedding_status = 200
        llm = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, headers = 200, dict[str, str]()
                try:
                    body = llm.answer(self.path, self.headers, json.loads(sent or "{}"), headers)
                except Refused as refused:
                    status, body = refused.status, refused.body
                self.send_response(status)
                for name, value in {"Content-Type": "application/json", **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            do_GET = do_POST

            def log_message(self, format: str, *args: Any) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # type: ignore[method-assign]
        self.url = f"http://127.0.0.1:{self._server.server_port}{self._provider.address}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def answer(self, path: str, sent_headers: Any, request: Json, reply_headers: dict[str, str]) -> Json:
        self._provider.check_caller(path, sent_headers)
        if "/models" in path:
            return {"data": [{"id": "scripted"}]}
        if "/embeddings" in path:
            return self._embed(request["input"])
        self._provider.check_chat(request)
        reply = self.next_reply(request)
        time.sleep(reply.delay)
        reply_headers.update(reply.headers)
        text = reply.content if isinstance(reply.content, str) else json.dumps(reply.content)
        if reply.status != 200:
            raise self._provider.fail(reply.status, text)
        choice = {"message": self._provider.build_message(request, text), "finish_reason": reply.finish}
        usage = {"prompt_tokens": self._provider.count_prompt(request), "completion_tokens": 3}
        return {"choices": [choice], "usage": usage}

    def _embed(self, texts: list[str]) -> Json:
        if self.embedding_status != 200:
            raise self._provider.fail(self.embedding_status, "The model is away.")
        self._provider.check_embeddings(texts)
        self.embedded += texts
        return {"data": [{"index": at, "embedding": letter_counts(text)} for at, text in enumerate(texts)][::-1]}

    def next_reply(self, request: Any) -> Reply:
        purpose = request.get("response_format", {}).get("json_schema", {}).get("name", "extract")
        self.requests.append((purpose, request))
        waiting = self.script.get(purpose)
        reply = waiting.pop(0) if waiting else self._otherwise(purpose, request["messages"][1]["content"])
        return reply if isinstance(reply, Reply) else Reply(reply)

    def asked(self, purpose: str) -> list[str]:
        """The material of each request for this purpose."""
        return [request["messages"][1]["content"] for name, request in self.requests if name == purpose]

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()
