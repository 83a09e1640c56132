"""Text to unit vectors."""

import base64
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from turnkeep_infra.logs import describe
from turnkeep_schemas.errors import SetupError
from turnkeep_schemas.settings import DEFAULT_EMBEDDER, Settings

Vector = NDArray[np.float32]

_ONNX_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_MAX_TOKENS = 512


class Embedder(Protocol):
    name: str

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

    name = DEFAULT_EMBEDDER

    def __init__(self) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        model, vocabulary = fetch_default()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(vocabulary))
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
    def __init__(self, name: str) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError:
            raise SetupError(
                f"The embedder {name} needs the `sentence-transformers` extra of Turnkeep; install it."
            ) from None
        try:
            try:
                self._model = SentenceTransformer(name, local_files_only=True)
            except (OSError, ValueError):
                self._model = SentenceTransformer(name)
        except (OSError, ValueError) as error:
            raise SetupError(f"Could not load the embedder {name}: {describe(error)}") from error
        self.name = name

    def passages(self, texts: list[str]) -> list[Vector]:
        return [unit(vector) for vector in self._model.encode_document(texts, show_progress_bar=False)]

    def query(self, text: str) -> Vector:
        return unit(self._model.encode_query(text, show_progress_bar=False))


def load(settings: Settings) -> Embedder:
    if settings.embedder == DEFAULT_EMBEDDER:
        return OnnxEmbedder()
    return SentenceTransformerEmbedder(settings.embedder)
