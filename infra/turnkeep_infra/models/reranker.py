"""A cross-encoder, which reads a question and a text together."""

import threading

from turnkeep_infra.models import transformers


class Reranker:
    def __init__(self, name: str) -> None:
        self._model = transformers.load("CrossEncoder", name)
        # Its tokenizer is reconfigured by each call.
        self._lock = threading.Lock()

    def scores(self, question: str, texts: list[str]) -> list[float]:
        with self._lock:
            found = self._model.predict([(question, text) for text in texts], batch_size=8, show_progress_bar=False)
        return [float(score) for score in found]
