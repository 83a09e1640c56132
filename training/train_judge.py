"""Trains the judge: `python -m training.train_judge`.

It reads an earlier and a later statement, and says whether the later one outdates the earlier. See docs/models.md.
"""

import json
from dataclasses import dataclass
from functools import partial

import torch
from tokenizers import Tokenizer
from torch.nn import functional
from transformers import DebertaV2ForSequenceClassification

from training import fitting
from training.corpus import Pair, read_pairs
from training.judge_network import CloseReading, Glance, pool
from training.made_pairs import add_easy_pairs, pair_everyday_talk, pair_neighbours
from turnkeep_infra.models.judge_model import GLANCE_FILE, MOST_TOKENS, READING_FILE, encode_pair
from turnkeep_infra.models.onnx_files import WEIGHTS

BASE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
EPOCHS = 2
RATE = 1e-4

# The base model's vocabulary is 49 of its 71 million weights. Rare words are spelt from the commoner pieces.
_COMMON_PIECES = 25_000
_WEIGHT_OF_THE_GLANCE = 0.5
_EVERYDAY_PAIRS = 10_000
_GLANCE_PENALTY = 0.012


@dataclass(frozen=True)
class Example:
    tokens: list[int]
    outdated: bool


def shrink_tokenizer(pairs: list[Pair]) -> tuple[Tokenizer, list[int]]:
    """The base tokenizer with fewer pieces, and the numbers that those had in it. Pieces are listed commonest first."""
    full = Tokenizer.from_pretrained(BASE_MODEL)
    written = json.loads(full.to_str())
    vocabulary = written["model"]["vocab"]
    used = {token for pair in pairs for token in full.encode(pair.earlier, pair.later).ids}
    letters = {number for number, (piece, _) in enumerate(vocabulary) if len(piece) == 1 and piece < "\u2200"}
    kept = sorted({*range(_COMMON_PIECES), *used, *letters})
    written["model"]["vocab"] = [(vocabulary[number][0], round(vocabulary[number][1], 3)) for number in kept]
    written["added_tokens"] = [token for token in written["added_tokens"] if token["id"] < _COMMON_PIECES]
    tokenizer = Tokenizer.from_str(json.dumps(written))
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer, kept


def measure_loss(glance: Glance, reading: CloseReading, batch: list[Example]) -> torch.Tensor:
    tokens = fitting.pad([example.tokens for example in batch], 0)
    outdated = torch.tensor([float(example.outdated) for example in batch])
    first_odds, states = glance(tokens, tokens != 0)
    loss_of = partial(functional.binary_cross_entropy_with_logits, target=outdated)
    return loss_of(reading(states, tokens != 0)) + _WEIGHT_OF_THE_GLANCE * loss_of(first_odds)


def refit_glance(glance: Glance, reading: CloseReading, tokenizer: Tokenizer, pairs: list[Pair]) -> None:
    """Teach the glance's score what everyday talk looks like, by the close reading's verdicts on it.

    After the corpus's hard pairs alone, it would send nearly every real pair on.
    """
    labelled = [encode_pair(tokenizer, pair.earlier, pair.later) for pair in pairs]
    everyday = [encode_pair(tokenizer, *pair) for pair in pair_everyday_talk(_EVERYDAY_PAIRS)]
    rows, labels = [], [float(pair.outdated) for pair in pairs]
    with torch.no_grad():
        for number, tokens in enumerate(labelled + everyday):
            states = glance(torch.tensor([tokens]))[1]
            rows.append(pool(states, None))
            if number >= len(labelled):
                labels.append(float(reading(states) > 0))
    fitting.fit_logistic(glance.head, torch.cat(rows), torch.tensor(labels), _GLANCE_PENALTY)


def main() -> None:
    fitting.seed_everything()
    pairs = read_pairs("train")
    neighbours = pair_neighbours()
    tokenizer, kept_pieces = shrink_tokenizer(pairs)
    epochs = [
        [
            Example(encode_pair(tokenizer, pair.earlier, pair.later), pair.outdated)
            for pair in add_easy_pairs(pairs, neighbours)
        ]
        for _ in range(EPOCHS)
    ]
    base = DebertaV2ForSequenceClassification.from_pretrained(BASE_MODEL, hidden_dropout_prob=0.0)
    glance, reading = Glance(base, kept_pieces), CloseReading(base)
    both = torch.nn.ModuleList([glance, reading])
    fitting.fit(both, epochs, lambda example: len(example.tokens), partial(measure_loss, glance, reading), RATE)
    refit_glance(glance, reading, tokenizer, pairs[::2])

    fitting.export(glance, GLANCE_FILE, {})
    fitting.export(reading, READING_FILE, {}, takes=("states", glance(fitting.SAMPLE_TOKENS)[1].detach()))
    tokenizer.save(str(WEIGHTS / "judge.tokenizer.json"), pretty=False)


if __name__ == "__main__":
    main()
