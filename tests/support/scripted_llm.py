"""An OpenAI-compatible server on loopback that answers from a script."""

import json
import threading
import time
import zlib
from collections import Counter
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    content: object = ""
    status: int = 200
    finish: str = "stop"
    headers: dict = field(default_factory=dict)
    delay: float = 0


def letter_counts(text):
    """A vector of 64 dimensions, alike for texts that share runs of three letters."""
    runs = Counter(zlib.crc32(text[at : at + 3].lower().encode()) % 64 for at in range(len(text)))
    return [runs[dimension] for dimension in range(64)]


class ScriptedLlm:
    """`script` holds the replies for each purpose, in order. With none left, it answers 400."""

    def __init__(self):
        self.script = {}
        self.requests = []
        self.embedded = []
        self.embedding_status = 200
        llm = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.answer(Reply(), {"data": [{"id": "scripted"}]})

            def do_POST(self):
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

            def answer(self, reply, body):
                self.send_response(reply.status)
                for name, value in reply.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def next_reply(self, request):
        purpose = request.get("response_format", {}).get("json_schema", {}).get("name", "extract")
        self.requests.append((purpose, request))
        waiting = self.script.get(purpose)
        reply = waiting.pop(0) if waiting else Reply(status=400)
        return reply if isinstance(reply, Reply) else Reply(reply)

    def asked(self, purpose):
        """The material of each request for this purpose."""
        return [request["messages"][1]["content"] for name, request in self.requests if name == purpose]

    def close(self):
        self._server.shutdown()
        self._server.server_close()
