"""A chat loop with memory. Run it twice: what you tell it the first time, it knows the second.

    python examples/chat.py ana

Set OPENAI_BASE_URL, OPENAI_MODEL and, if need be, OPENAI_API_KEY to have a model answer. Without them it shows
what a model would have been told.
"""

import os
import sys
from uuid import uuid4

import httpx

from turnkeep import Client


def write_answer(memory: str, messages: list[dict[str, str]]) -> str:
    if not (url := os.environ.get("OPENAI_BASE_URL")):
        return memory or "I remember nothing about that yet."
    key = os.environ.get("OPENAI_API_KEY")
    system = {"role": "system", "content": f"You are a helpful assistant.\n{memory}"}
    reply = httpx.post(
        f"{url.rstrip('/')}/chat/completions",
        json={"model": os.environ.get("OPENAI_MODEL"), "messages": [system, *messages]},
        headers={"Authorization": f"Bearer {key}"} if key else {},
        timeout=120,
    )
    return str(reply.raise_for_status().json()["choices"][0]["message"]["content"])


def main(user: str) -> None:
    conversation = str(uuid4())
    messages: list[dict[str, str]] = []
    with Client(best_effort=True) as client:
        for line in filter(None, map(str.strip, sys.stdin)):
            memory = client.get_context(user, line, conversation=conversation, max_tokens=500).context
            messages.append({"role": "user", "content": line})
            messages.append({"role": "assistant", "content": write_answer(memory, messages)})
            print(messages[-1]["content"], flush=True)
            # The whole history can be sent every time: only its new tail is added.
            client.publish(user, messages, conversation=conversation, transcript=True)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "ana")
