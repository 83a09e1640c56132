"""The least that a turn can cost: one embedding and one parse."""

import time
from collections.abc import Callable

import spacy

from benchmarks.data import Record
from turnkeep_infra.models.embedders import OnnxEmbedder
from turnkeep_infra.stack import installs
from turnkeep_schemas.settings import Settings


def _cpu_ms(work: Callable[[list[str]], object], turns: list[Record]) -> float:
    texts = [turn["content"] for turn in turns]
    work(texts[:100])
    started = time.process_time()
    work(texts)
    return 1000 * (time.process_time() - started) / len(texts)


def embedding_ms(turns: list[Record]) -> float:
    return _cpu_ms(OnnxEmbedder().passages, turns)


def parse_ms(turns: list[Record]) -> float:
    """The whole of `en_core_web_md`, in batches."""
    nlp = spacy.load(installs.parser(Settings()))
    return _cpu_ms(lambda texts: list(nlp.pipe(texts)), turns)
