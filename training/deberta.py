"""DeBERTa's layers, computed with as few steps as they need.

The weights stay in the modules of `transformers`. Its own forward pass is made for any configuration, and exports to
ONNX as some 1,500 steps, most of which only work out shapes. This one gives the same numbers.
"""

import math

import torch
from transformers.models.deberta_v2.modeling_deberta_v2 import DebertaV2Encoder, DebertaV2Layer

# Tokens further apart than this count as equally far, which makes each layer much cheaper.
_MOST_DISTANCE = 48

_MASKED = -1e4


class Layers(torch.nn.Module):
    """Some of an encoder's layers, in a row."""

    def __init__(self, encoder: DebertaV2Encoder, which: slice) -> None:
        super().__init__()
        self.layers = encoder.layer[which]
        middle = encoder.position_buckets
        distances = encoder.LayerNorm(encoder.rel_embeddings.weight[middle - _MOST_DISTANCE : middle + _MOST_DISTANCE])
        self.distances = torch.nn.Parameter(distances.detach(), requires_grad=False)
        self.heads = self.layers[0].attention.self.num_attention_heads
        self.head_size = self.layers[0].attention.self.attention_head_size

    def forward(self, states: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        places = torch.arange(states.shape[1])
        apart = (places[:, None] - places[None, :] + _MOST_DISTANCE).clamp(0, 2 * _MOST_DISTANCE - 1)
        apart = apart.expand(states.shape[0], self.heads, -1, -1)
        padding = None if mask is None else _MASKED * ~mask[:, None, None, :]
        for layer in self.layers:
            assert isinstance(layer, DebertaV2Layer)
            states = layer.attention.output(self._attend(layer, states, apart, padding), states)
            states = layer.output(layer.intermediate(states), states)
        return states

    def _attend(
        self, layer: DebertaV2Layer, states: torch.Tensor, apart: torch.Tensor, padding: torch.Tensor | None
    ) -> torch.Tensor:
        """A token attends to another by what both say, by its own word and the distance, and by the other's."""
        attention, distances = layer.attention.self, self.distances[None]
        queries, keys = self._by_head(attention.query_proj(states)), self._by_head(attention.key_proj(states))
        distance_queries = self._by_head(attention.query_proj(distances))
        distance_keys = self._by_head(attention.key_proj(distances))
        scores = (
            queries @ keys.transpose(2, 3)
            + (queries @ distance_keys.transpose(2, 3)).gather(3, apart)
            + (distance_queries @ keys.transpose(2, 3)).gather(2, apart)
        ) / math.sqrt(3 * self.head_size)
        if padding is not None:
            scores = scores + padding
        attended = scores.softmax(-1) @ self._by_head(attention.value_proj(states))
        return attended.transpose(1, 2).reshape(states.shape[0], -1, self.heads * self.head_size)

    def _by_head(self, vectors: torch.Tensor) -> torch.Tensor:
        return vectors.reshape(vectors.shape[0], -1, self.heads, self.head_size).transpose(1, 2)
