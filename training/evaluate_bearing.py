"""Measures the shipped bearing map on held-back corpus lines: `python -m training.evaluate_bearing`."""

import numpy as np

from training.corpus import Split, read_bearings
from turnkeep_infra.models.bearing_model import turn_towards_answers
from turnkeep_infra.models.embedders import Embedder, OnnxEmbedder
from turnkeep_services.language.passages import claim_passage
from turnkeep_services.recall.rewriting import as_statement

_PLACES = 3


def measure_found(embedder: Embedder, split: Split) -> tuple[float, float]:
    """The share of questions whose statement is among the three nearest of the split's: without the map, then with."""
    bearings = read_bearings(split)
    statements = list(dict.fromkeys(bearing.statement for bearing in bearings))
    stored = np.array(embedder.passages([claim_passage(None, text) for text in statements]))
    plain, turned = [], []
    for bearing in bearings:
        vector, wanted = embedder.query(as_statement(bearing.question)), statements.index(bearing.statement)
        plain.append(wanted in np.argsort(-(stored @ vector))[:_PLACES])
        turned.append(wanted in np.argsort(-(stored @ turn_towards_answers(vector)))[:_PLACES])
    return float(np.mean(plain)), float(np.mean(turned))


def main() -> None:
    embedder = OnnxEmbedder()
    splits: tuple[Split, ...] = ("tune", "test")
    for split in splits:
        plain, turned = measure_found(embedder, split)
        print(f"{split} lines: {plain:.0%} found without the map, {turned:.0%} with it")


if __name__ == "__main__":
    main()
