"""Loads models through sentence-transformers, which is an extra."""

from typing import Any, Literal

from turnkeep_infra.logs import describe
from turnkeep_infra.models.hiding import TORCH
from turnkeep_schemas.errors import SetupError


def load(kind: Literal["SentenceTransformer", "CrossEncoder"], name: str) -> Any:
    """Once a model is cached, the hub is not contacted again."""
    try:
        with TORCH:
            import sentence_transformers
    except ImportError:
        raise SetupError(f"The model {name} needs the `sentence-transformers` extra of Turnkeep; install it.") from None
    make = getattr(sentence_transformers, kind)
    try:
        try:
            return make(name, local_files_only=True)
        except (OSError, ValueError):
            return make(name)
    except (OSError, ValueError) as error:
        raise SetupError(f"Could not load the model {name}: {describe(error)}") from error
