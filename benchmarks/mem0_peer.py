"""Runs Mem0 with no LLM. It lives in an environment of its own, since its pins conflict with Turnkeep's."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

_PACKAGES = ("mem0ai==2.2.1", "sentence-transformers")
_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_WARM_UP = 50


def measure(turns: list[dict[str, Any]], questions: list[dict[str, Any]]) -> dict[str, Any]:
    """CPU-ms to store a turn (`store`) and to answer (`search`, with `latency`), and the turns `found`."""
    with tempfile.TemporaryDirectory(prefix="turnkeep-mem0-") as folder:
        uv, python = [sys.executable, "-m", "uv", "--quiet"], f"{folder}/venv/bin/python"
        subprocess.run([*uv, "venv", "--python", sys.executable, f"{folder}/venv"], check=True)
        subprocess.run([*uv, "pip", "install", "--python", python, *_PACKAGES], check=True)
        Path(folder, "work.json").write_text(json.dumps([turns, questions]))
        # One thread, as in Turnkeep: waiting threads spin, which would count against it.
        quiet = {"MEM0_TELEMETRY": "False", "HF_HUB_DISABLE_TELEMETRY": "1", "MEM0_DIR": folder, "OMP_NUM_THREADS": "1"}
        subprocess.run([python, "-P", __file__, folder], env=os.environ | quiet, check=True)
        result: dict[str, Any] = json.loads(Path(folder, "result.json").read_text())
        return result


def _run(folder: Path) -> None:
    from mem0 import Memory

    turns, questions = json.loads((folder / "work.json").read_text())
    memory = Memory.from_config(
        {
            # It wants an LLM to be named, and with `infer=False` never calls it.
            "llm": {"provider": "openai", "config": {"api_key": "unused"}},
            "embedder": {"provider": "huggingface", "config": {"model": _MODEL, "embedding_dims": 384}},
            "vector_store": {
                "provider": "qdrant",
                "config": {"path": str(folder / "qdrant"), "embedding_model_dims": 384},
            },
            "history_db_path": str(folder / "history.db"),
        }
    )

    def store(turn: dict[str, Any], user: str) -> None:
        text = ": ".join(filter(None, (turn.get("speaker"), turn["content"])))
        memory.add(text, user_id=user, metadata={"turn": turn["id"]}, infer=False)

    def search(question: dict[str, Any]) -> list[str]:
        results = memory.search(question["query"], top_k=10, filters={"user_id": question["user"]})["results"]
        return [result["metadata"]["turn"] for result in results]

    for turn in turns[:_WARM_UP]:
        store(turn, "warm-up")
    started = time.process_time()
    for turn in turns:
        store(turn, turn["user"])
    result: dict[str, Any] = {"store": 1000 * (time.process_time() - started) / len(turns)}
    if questions:
        for question in questions[:_WARM_UP]:
            search(question)
        started, clock = time.process_time(), time.perf_counter()
        result["found"] = [search(question) for question in questions]
        result["search"] = 1000 * (time.process_time() - started) / len(questions)
        result["latency"] = 1000 * (time.perf_counter() - clock) / len(questions)
    (folder / "result.json").write_text(json.dumps(result))


if __name__ == "__main__":
    _run(Path(sys.argv[1]))
