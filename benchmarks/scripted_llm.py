"""An OpenAI-compatible server on loopback that answers from a script."""

import json
import threading
import time
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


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


class ScriptedLlm:
    """`script` holds the replies for each purpose, in order. With none left, it answers `otherwise`."""

    def __init__(self, otherwise: Callable[[str, str], Reply] = lambda purpose, material: Reply(status=400)) -> None:
        self._otherwise = otherwise
        self.script: dict[str, list[object]] = {}
        self.requests: list[tuple[str, Any]] = []
        self.embedded: list[str] = []
        self.embedding_status = 200
        llm = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                self.answer(Reply(), {"data": [{"id": "scripted"}]})

            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                if self.path.endswith("/embeddings"):
                    llm.embedded += request["input"]
                    rows = [{"index": at, "embedding": letter_counts(text)} for at, text in enumerate(request["input"])]
                    self.answer(Reply(status=llm.embedding_status), {"data": rows[::-1]})
                    return
                reply = llm.next_reply(request)
                time.sleep(reply.delay)
                text = reply.content if isinstance(reply.content, str) else json.dumps(reply.content)
                choice = {"message": {"content": text}, "finish_reason": reply.finish}
                self.answer(reply, {"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 3}})

            def answer(self, reply: Reply, body: object) -> None:
                self.send_response(reply.status)
                for name, value in reply.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def log_message(self, format: str, *args: Any) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # type: ignore[method-assign]
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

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
