"""Text to unit vectors."""

import base64
import re
from collections.abc import Hashable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from turnkeep_infra.logs import describe
from turnkeep_infra.models import transformers
from turnkeep_infra.models.endpoints import Endpoint, Refusal
from turnkeep_infra.models.onnx_files import open_session, open_tokenizer
from turnkeep_schemas.errors import SetupError, TurnkeepError, Unavailable
from turnkeep_schemas.settings import DEFAULT_EMBEDDER, Settings

Vector = NDArray[np.float32]

_ONNX_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_MAX_TOKENS = 512
_LEAST_CHARS_EMBEDDED = 100
_ENDPOINT_SECONDS = 30
# These models need prefixes that their files do not name.
_FAMILY_PREFIXES = {
    r"(?i)\be5-(?:small|base|large)(?!.*instruct)": ("query: ", "passage: "),
    r"(?i)\bnomic-embed-text": ("search_query: ", "search_document: "),
}
_UNRELATED = (
    ("Who repairs the boiler?", "Glaciers carve deep valleys"),
    ("When does the ferry leave?", "My aunt collects stamps"),
    ("What is the wifi password?", "We baked bread on Sunday"),
    ("How tall is the giraffe?", "The invoice was paid in cash"),
)


class Embedder(Hashable, Protocol):
    def passages(self, texts: list[str]) -> list[Vector]: ...

    def query(self, text: str) -> Vector: ...


def unit(vector: Vector) -> Vector:
    return (vector / (np.linalg.norm(vector) or 1)).astype(np.float32)


def pack(vector: Vector) -> str:
    """Compact enough to wait in a JSON column between two stages."""
    return base64.b64encode(vector.astype("<f4").tobytes()).decode()


def unpack(text: str) -> Vector:
    return np.frombuffer(base64.b64decode(text), "<f4")


def fetch_default() -> list[Path]:
    """The default model's files. Once they are cached, the hub is not contacted again."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    paths = []
    for file in _ONNX_FILES:
        cached = try_to_load_from_cache(DEFAULT_EMBEDDER, file)
        try:
            paths.append(Path(cached if isinstance(cached, str) else hf_hub_download(DEFAULT_EMBEDDER, file)))
        except Exception as error:
            raise SetupError(
                f"Could not download {DEFAULT_EMBEDDER} from Hugging Face ({describe(error)})."
                " Check the network, or set HF_ENDPOINT to a mirror or HF_HOME to a cache that holds it."
            ) from error
    return paths


class OnnxEmbedder:
    """all-MiniLM-L6-v2 in int8: half the CPU of torch and a quarter of its memory."""

    def __init__(self) -> None:
        model, vocabulary = fetch_default()
        self._session = open_session(model)
        self._tokenizer = open_tokenizer(vocabulary)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)

    def passages(self, texts: list[str]) -> list[Vector]:
        # One text a call: quantized in a batch, a vector changes with its neighbours.
        return [self.query(text) for text in texts]

    def query(self, text: str) -> Vector:
        tokens = np.array([self._tokenizer.encode(text).ids], np.int64)
        feed = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": 0 * tokens}
        return unit(self._session.run(None, feed)[0][0].mean(axis=0))


class SentenceTransformerEmbedder:
    def __init__(self, settings: Settings) -> None:
        self._model = transformers.load("SentenceTransformer", settings.embedder)
        own = self._model.prompts
        self._query, self._passage = _prefixes(settings, own.get("query"), own.get("document") or own.get("passage"))

    def passages(self, texts: list[str]) -> list[Vector]:
        vectors = self._model.encode_document(texts, prompt=self._passage, show_progress_bar=False)
        return [unit(vector) for vector in vectors]

    def query(self, text: str) -> Vector:
        return unit(self._model.encode_query(text, prompt=self._query, show_progress_bar=False))


class EndpointEmbedder:
    """OpenAI's `/embeddings`, which Ollama, vLLM, llama.cpp and others also serve."""

    def __init__(self, settings: Settings) -> None:
        self._endpoint = Endpoint(settings.embedder_url or "", settings.embedder_api_key, retries=0)
        self._settings = settings
        self._query, self._passage = _prefixes(settings)
        self._batch = settings.embedder_batch

    def passages(self, texts: list[str]) -> list[Vector]:
        vectors: list[Vector] = []
        while batch := texts[len(vectors) : len(vectors) + self._batch]:
            vectors += self._embed([self._passage + text for text in batch], _ENDPOINT_SECONDS)
        return vectors

    def query(self, text: str) -> Vector:
        return self._embed([self._query + text], self._settings.recall_model_seconds)[0]

    def _embed(self, texts: list[str], seconds: float) -> list[Vector]:
        """If it refuses these but takes a plain word, they are too many or too long, and it gets less."""
        try:
            return self._request(texts, seconds)
        except Refusal as refusal:
            self._raise_if_away(refusal, seconds)
            status = refusal.status
        if len(texts) > 1:
            if self._is_too_many(len(texts), seconds):
                self._batch = min(self._batch, len(texts) // 2)
            return self._embed(texts[: len(texts) // 2], seconds) + self._embed(texts[len(texts) // 2 :], seconds)
        if len(texts[0]) > _LEAST_CHARS_EMBEDDED:
            return self._embed([texts[0][: len(texts[0]) * 2 // 3]], seconds)
        raise TurnkeepError(f"The embedding endpoint refused the text ({status})")

    def _raise_if_away(self, refusal: Refusal, seconds: float) -> None:
        try:
            if refusal.may_be_the_requests_fault:
                self._request(["ready"], seconds)
                return
            problem = refusal.describe() if refusal.status < 500 else f"it answered {refusal.status}"
        except Refusal as again:
            problem = again.describe()
        raise Unavailable(
            f"The embedding endpoint is away: {problem}. If that lasts, check TURNKEEP_EMBEDDER,"
            " TURNKEEP_EMBEDDER_URL and TURNKEEP_EMBEDDER_API_KEY."
        )

    def _is_too_many(self, count: int, seconds: float) -> bool:
        try:
            self._request(["ready"] * count, seconds)
        except Refusal:
            return True
        return False

    def _request(self, texts: list[str], seconds: float) -> list[Vector]:
        # OpenAI refuses an empty string.
        body = {"model": self._settings.embedder, "input": [text or " " for text in texts]}
        reply = self._endpoint.post("embeddings", body, seconds)
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            rows = sorted(reply["data"], key=lambda row: row.get("index", 0))
            vectors = np.array([row["embedding"] for row in rows], np.float32)
            if vectors.ndim == 2 and len(vectors) == len(texts) and vectors.size and np.isfinite(vectors).all():
                return [unit(vector) for vector in vectors]
        raise Refusal(500, "its reply does not hold one vector for each text")


def _prefixes(settings: Settings, query: str | None = None, passage: str | None = None) -> tuple[str, str]:
    """Those in the settings, else the model's own, else those that its family's model cards ask for."""
    family = next((pair for name, pair in _FAMILY_PREFIXES.items() if re.search(name, settings.embedder)), ("", ""))
    return (
        settings.embedder_query_prefix or query or family[0],
        settings.embedder_passage_prefix or passage or family[1],
    )


@cache
def unrelated_similarity(embedder: Embedder) -> float:
    """The cosine of a question and a text that has nothing to do with it: near 0 for some models, 0.7 for others."""
    questions, statements = zip(*_UNRELATED, strict=True)
    cosines = np.array([embedder.query(text) for text in questions]) @ np.array(embedder.passages(list(statements))).T
    return float(np.clip(cosines.mean(), 0, 0.95))


def is_default(settings: Settings) -> bool:
    return settings.embedder == DEFAULT_EMBEDDER and not settings.embedder_url


def load(settings: Settings) -> Embedder:
    if is_default(settings):
        return OnnxEmbedder()
    return EndpointEmbedder(settings) if settings.embedder_url else SentenceTransformerEmbedder(settings)
