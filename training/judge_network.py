"""The judge's network, in two parts: a glance at every pair, and a close reading of those that need it."""

import torch
from transformers import DebertaV2ForSequenceClassification

from training.deberta import Layers

_FROZEN_LAYERS = 2
_GLANCE_LAYERS = 4
_CONTRADICTION, _OTHER_CLASSES = 0, [1, 2]


class Glance(torch.nn.Module):
    """The first layers, with a score of their own, by which a pair can be let go early."""

    def __init__(self, base: DebertaV2ForSequenceClassification, kept_pieces: list[int]) -> None:
        super().__init__()
        embeddings, size = base.deberta.embeddings, base.config.hidden_size
        self.word_embeddings = torch.nn.Embedding(len(kept_pieces), size)
        self.word_embeddings.weight.data = embeddings.word_embeddings.weight.data[kept_pieces]
        self.norm = embeddings.LayerNorm
        self.layers = Layers(base.deberta.encoder, slice(None, _GLANCE_LAYERS))
        self.head = torch.nn.Linear(3 * size, 1)
        for frozen in (self.word_embeddings, self.norm, self.layers.layers[:_FROZEN_LAYERS]):
            frozen.requires_grad_(False)

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor | None = None) -> tuple[torch.Tensor, torch.Tensor]:
        states = self.layers(self.norm(self.word_embeddings(tokens)), mask)
        return self.head(pool(states, mask)).float()[:, 0], states


def pool(states: torch.Tensor, mask: torch.Tensor | None) -> torch.Tensor:
    """One row for each text: its first token's state, and the mean and the maximum of all."""
    if mask is None:
        return torch.cat([states[:, 0], states.mean(1), states.amax(1)], 1)
    mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
    return torch.cat([states[:, 0], mean, states.masked_fill(~mask[..., None], -torch.inf).amax(1)], 1)


class CloseReading(torch.nn.Module):
    """The other layers, which go on from the glance's states."""

    def __init__(self, base: DebertaV2ForSequenceClassification) -> None:
        super().__init__()
        self.layers = Layers(base.deberta.encoder, slice(_GLANCE_LAYERS, None))
        self.head = torch.nn.Sequential(base.pooler, base.classifier)

    def forward(self, states: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        """The odds of "contradiction", which is the base model's nearest notion to "outdated"."""
        scores: torch.Tensor = self.head(self.layers(states, mask)).float()
        return scores[:, _CONTRADICTION] - scores[:, _OTHER_CLASSES].logsumexp(-1)
