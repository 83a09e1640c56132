"""The trained model that judges whether a later statement outdates an earlier one. See docs/models.md."""

import hashlib
import math
from typing import Any

import numpy as np

from turnkeep_infra.models.onnx_files import WEIGHTS, open_session, open_tokenizer

MOST_TOKENS = 112


def encode_pair(tokenizer: Any, earlier: str, later: str) -> list[int]:
    """Both statements get a capital and a full stop, so that how tidily they were typed does not count."""
    tidy = [text[:1].upper() + text[1:].rstrip(" .!") + "." for text in (earlier, later)]
    tokens: list[int] = tokenizer.encode(*(text.replace("?.", "?") for text in tidy)).ids
    return tokens


class JudgeModel:
    def __init__(self) -> None:
        file = WEIGHTS / "judge.onnx"
        self._session = open_session(file)
        self._tokenizer = open_tokenizer(WEIGHTS / "judge.tokenizer.json")
        with file.open("rb") as weights:
            self.version = f"judge-{hashlib.file_digest(weights, 'sha256').hexdigest()[:8]}"

    def score(self, earlier: str, later: str) -> float:
        """The probability that `earlier` no longer holds once `later` is said."""
        tokens = np.array([encode_pair(self._tokenizer, earlier, later)], np.int64)
        logit = float(self._session.run(None, {"tokens": tokens})[0][0])
        return 1 / (1 + math.exp(-logit))
