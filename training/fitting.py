"""The training loop and the export to ONNX, which both models share."""

import logging
import random
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import onnx
import onnx_ir
import torch
from onnx_ir.passes.common import IdentityEliminationPass
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from sklearn.linear_model import LogisticRegression
from transformers import get_linear_schedule_with_warmup

Example = TypeVar("Example")

SEED = 0
SAMPLE_TOKENS = torch.arange(1000, 1012).unsqueeze(0)
_BATCH_SIZE = 32
_BATCHES_SORTED_TOGETHER = 30


def seed_everything() -> None:
    random.seed(SEED)
    torch.manual_seed(SEED)


def fit(
    model: torch.nn.Module,
    epochs: Sequence[list[Example]],
    length: Callable[[Example], int],
    loss_of: Callable[[list[Example]], torch.Tensor],
    rate: float,
) -> None:
    """Train on each epoch's examples in turn. They differ from epoch to epoch, since they are varied at random."""
    batches_by_epoch = [_batches(examples, length) for examples in epochs]
    steps = sum(map(len, batches_by_epoch))
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trained, lr=rate, weight_decay=0.01, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 16, steps)
    # Without instructions for it, bfloat16 is many times slower than float32.
    has_quick_bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    model.train()
    for epoch, batches in enumerate(batches_by_epoch, 1):
        total = 0.0
        for batch in batches:
            with torch.autocast("cpu", torch.bfloat16, enabled=has_quick_bfloat16):
                loss = loss_of(batch)
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            total += loss.item()
        print(f"epoch {epoch} of {len(epochs)}: loss {total / len(batches):.3f}", flush=True)
    model.eval()


def _batches(examples: list[Example], length: Callable[[Example], int]) -> list[list[Example]]:
    """In random order, each of examples of about one length, so that little time goes into padding."""
    shuffled = random.sample(examples, len(examples))
    batches = []
    stretch = _BATCH_SIZE * _BATCHES_SORTED_TOGETHER
    for start in range(0, len(shuffled), stretch):
        alike = sorted(shuffled[start : start + stretch], key=length)
        batches += [alike[at : at + _BATCH_SIZE] for at in range(0, len(alike), _BATCH_SIZE)]
    return random.sample(batches, len(batches))


def fit_logistic(layer: torch.nn.Linear, rows: torch.Tensor, labels: torch.Tensor, penalty: float) -> None:
    """Set a layer with one output to the logistic regression of the labels on the rows."""
    mean, spread = rows.mean(0), rows.std(0)
    regression = LogisticRegression(C=1 / (penalty * len(rows)), max_iter=300).fit((rows - mean) / spread, labels)
    weights = torch.tensor(regression.coef_, dtype=torch.float) / spread
    layer.weight.data, layer.bias.data = weights, float(regression.intercept_[0]) - weights @ mean


def pad(rows: Sequence[Sequence[object]], filler: object) -> torch.Tensor:
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (longest - len(row))] for row in rows])


def export(
    model: torch.nn.Module,
    file: Path,
    metadata: dict[str, str],
    takes: tuple[str, torch.Tensor] = ("tokens", SAMPLE_TOKENS),
) -> None:
    """Save a model that reads one text. `takes` is the name of its input, and a sample.

    Its vocabulary gets 4 bits a weight, and its layers 7: with 8, the quickest kernels overflow on x86 CPUs without
    VNNI, and the model would answer at random there.
    """
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        full, quantized = Path(folder, "full.onnx"), Path(folder, "quantized.onnx")
        name, sample = takes
        torch.onnx.export(model, (sample,), full, input_names=[name], dynamic_axes={name: {1: "length"}}, dynamo=False)
        # Weights that two nodes share would otherwise be kept twice, and once at full size.
        exported = onnx_ir.load(full)
        IdentityEliminationPass()(exported)
        onnx_ir.save(exported, full)
        quantize_dynamic(
            full,
            quantized,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
        graph = onnx.load(quantized)
    others = [node.name for node in graph.graph.node if "word_embeddings" not in node.name]
    quantizer = MatMulNBitsQuantizer(graph, block_size=128, op_types_to_quantize=("Gather",), nodes_to_exclude=others)
    quantizer.process()
    onnx.helper.set_model_props(quantizer.model.model, metadata)
    onnx.save(quantizer.model.model, file)
