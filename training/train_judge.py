"""Trains the judge: `python -m training.train_judge`.

It reads an earlier and a later statement, and says whether the later one outdates the earlier. See docs/models.md.
"""

import json
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

from training import fitting
from training.corpus import Pair, read_pairs
from training.made_pairs import add_easy_pairs, pair_neighbours
from turnkeep_infra.models.judge_model import MOST_TOKENS, encode_pair
from turnkeep_infra.models.onnx_files import WEIGHTS

BASE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
EPOCHS = 2
RATE = 1e-4

# The base model's vocabulary is 49 of its 71 million weights. Rare words are spelt from the commoner pieces.
_COMMON_PIECES = 25_000
# Tokens further apart than this count as equally far, which makes each layer much cheaper.
_MOST_DISTANCE = 48
_FROZEN_LAYERS = 4
_CONTRADICTION, _OTHER_CLASSES = 0, [1, 2]


@dataclass(frozen=True)
class Example:
    tokens: list[int]
    outdated: bool


class Judge(torch.nn.Module):
    def __init__(self, kept_pieces: list[int]) -> None:
        super().__init__()
        self.model = AutoModelForSequenceClassification.from_pretrained(
            BASE_MODEL, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        embeddings, encoder = self.model.deberta.embeddings, self.model.deberta.encoder
        embeddings.word_embeddings = _keep_rows(embeddings.word_embeddings, kept_pieces)
        middle = encoder.position_buckets
        encoder.rel_embeddings = _keep_rows(
            encoder.rel_embeddings, list(range(middle - _MOST_DISTANCE, middle + _MOST_DISTANCE))
        )
        encoder.position_buckets = -1
        for layer in encoder.layer:
            layer.attention.self.position_buckets = -1
            layer.attention.self.pos_ebd_size = _MOST_DISTANCE
        for frozen in (embeddings, encoder.LayerNorm, *encoder.layer[:_FROZEN_LAYERS]):
            frozen.requires_grad_(False)

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        """The odds of "contradiction", which is the base model's nearest notion to "outdated"."""
        scores: torch.Tensor = self.model(tokens, attention_mask=mask).logits.float()
        return scores[:, _CONTRADICTION] - scores[:, _OTHER_CLASSES].logsumexp(-1)


def _keep_rows(table: torch.nn.Embedding, rows: list[int]) -> torch.nn.Module:
    kept = torch.nn.Embedding(len(rows), table.embedding_dim)
    kept.weight.data = table.weight.data[rows]
    return kept.requires_grad_(False)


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


def measure_loss(model: Judge, batch: list[Example]) -> torch.Tensor:
    tokens = fitting.pad([example.tokens for example in batch], 0)
    outdated = torch.tensor([float(example.outdated) for example in batch])
    return functional.binary_cross_entropy_with_logits(model(tokens, tokens != 0), outdated)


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
    model = Judge(kept_pieces)
    fitting.fit(model, epochs, lambda example: len(example.tokens), lambda batch: measure_loss(model, batch), RATE)

    fitting.export(model, WEIGHTS / "judge.onnx", {})
    tokenizer.save(str(WEIGHTS / "judge.tokenizer.json"), pretty=False)


if __name__ == "__main__":
    main()
