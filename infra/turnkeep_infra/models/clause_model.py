"""The trained model that tags each token of a message with what its clause is. See docs/models.md."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from turnkeep_infra.models.onnx_files import WEIGHTS, open_session, open_tokenizer

NOT_KEPT = ("ask", "chat", "world", "other")
"""The labels of clauses that are not worth remembering. Every other label is a topic."""
FLAGS = ("starts_clause", "passing", "public", "name")

# A long message is read a window at a time. Each window is also shown the message's opening, which tells
# whether the rest was pasted, and a few tokens on either side.
_WINDOW_TOKENS = 96
_OPENING_TOKENS = 16
_MARGIN_TOKENS = 12
# Each mark is a token. In a ruler or a test runner's row of dots, those after the first eight say nothing new.
_FURTHER_MARK = re.compile(r"(?<=[^\w\s]{8})[^\w\s]")


@dataclass(frozen=True)
class Tags:
    """A row for each token. Scores are logits."""

    offsets: list[tuple[int, int]]
    label_scores: NDArray[np.float32]
    flag_scores: dict[str, NDArray[np.float32]]


def with_line_marks(text: str) -> str:
    """The text, with a mark for each run of line breaks between words, since the tokenizer would drop them."""
    words = text.lstrip()
    marked = re.sub(r"\n\s*", lambda found: "¶".ljust(len(found[0])), words.rstrip())
    return " " * (len(text) - len(words)) + marked


class ClauseModel:
    def __init__(self) -> None:
        self._session = open_session(WEIGHTS / "clauses.onnx")
        self._tokenizer = open_tokenizer(WEIGHTS / "clauses.tokenizer.json")
        self._first, self._last = self._tokenizer.encode("").ids
        self.labels: list[str] = self._session.get_modelmeta().custom_metadata_map["labels"].split()

    def tag(self, text: str) -> Tags:
        encoding = self._tokenizer.encode(with_line_marks(_FURTHER_MARK.sub(" ", text)), add_special_tokens=False)
        tokens = encoding.ids
        windows = [self._score_window(tokens, start) for start in range(0, len(tokens) or 1, _WINDOW_TOKENS)]
        label_scores, flag_scores = np.split(np.concatenate(windows), [len(self.labels)], axis=1)
        return Tags(encoding.offsets, label_scores, dict(zip(FLAGS, flag_scores.T, strict=True)))

    def _score_window(self, tokens: list[int], start: int) -> NDArray[np.float32]:
        own = tokens[start : start + _WINDOW_TOKENS]
        before = tokens[:_OPENING_TOKENS] + tokens[start - _MARGIN_TOKENS : start] if start else []
        after = tokens[start + len(own) : start + len(own) + _MARGIN_TOKENS]
        shown = np.array([[self._first, *before, *own, *after, self._last]], np.int64)
        scores: NDArray[np.float32] = self._session.run(None, {"tokens": shown})[0][0]
        return scores[1 + len(before) : 1 + len(before) + len(own)]
