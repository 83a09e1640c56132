"""Opening ONNX models, and where the ones that Turnkeep ships are."""

from pathlib import Path
from typing import Any

WEIGHTS = Path(__file__).with_name("weights")

_SLOWER_WHEN_FUSED = ["SkipLayerNormFusion"]


def open_session(file: Path) -> Any:
    """An inference session on one thread: workers are scaled by processes, and threads would only contend."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(
        file, options, providers=["CPUExecutionProvider"], disabled_optimizers=_SLOWER_WHEN_FUSED
    )


def open_tokenizer(file: Path) -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(file))
