"""The trained map that turns a question's vector towards the statements that bear on it. See docs/models.md."""

from functools import cache

import numpy as np

from turnkeep_infra.models.embedders import Vector, unit
from turnkeep_infra.models.onnx_files import WEIGHTS

FILE = WEIGHTS / "bearing.npz"


@cache
def _load_factors() -> tuple[Vector, Vector]:
    with np.load(FILE) as saved:
        return saved["down"].astype(np.float32), saved["up"].astype(np.float32)


def turn_towards_answers(question: Vector) -> Vector:
    """Only for vectors of the default embedder."""
    down, up = _load_factors()
    return unit(question + question @ down @ up)
