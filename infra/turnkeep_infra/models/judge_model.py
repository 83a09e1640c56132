"""The trained model that judges whether a later statement outdates an earlier one. See docs/models.md."""

import hashlib
import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turnkeep_infra.models.onnx_files import WEIGHTS, open_session, open_tokenizer

MOST_TOKENS = 112
GLANCE_FILE = WEIGHTS / "judge.glance.onnx"
READING_FILE = WEIGHTS / "judge.reading.onnx"

# The model's first layers give a score of their own. Below this, the other layers are spared.
_WORTH_READING = 0.02
# A pair this short gives a glance little to go by, and is cheap to read.
_ALWAYS_READ_TOKENS = 24


def encode_pair(tokenizer: Any, earlier: str, later: str) -> list[int]:
    """Both statements get a capital and a full stop, so that how tidily they were typed does not count."""
    tidy = [text[:1].upper() + text[1:].rstrip(" .!") + "." for text in (earlier, later)]
    tokens: list[int] = tokenizer.encode(*(text.replace("?.", "?") for text in tidy)).ids
    return tokens


@cache
def find_version() -> str:
    """A name for these very weights, which is recorded with each verdict."""
    with READING_FILE.open("rb") as weights:
        return f"judge-{hashlib.file_digest(weights, 'sha256').hexdigest()[:8]}"


class JudgeModel:
    def __init__(self) -> None:
        self.version = find_version()
        self._glance, self._reading = open_session(GLANCE_FILE), open_session(READING_FILE)
        self._tokenizer = open_tokenizer(WEIGHTS / "judge.tokenizer.json")

    def score(self, earlier: str, later: str) -> float:
        """The probability that `earlier` no longer holds once `later` is said. It is 0 if a glance rules that out."""
        tokens = np.array([encode_pair(self._tokenizer, earlier, later)], np.int64)
        first_logit, states = self._glance.run(None, {"tokens": tokens})
        if tokens.size > _ALWAYS_READ_TOKENS and _to_probability(first_logit) < _WORTH_READING:
            return 0.0
        return _to_probability(self._reading.run(None, {"states": states})[0])


def _to_probability(logit: NDArray[np.float32]) -> float:
    return 1 / (1 + math.exp(-logit.item()))
