"""Keeping spaCy from importing torch, which costs seconds and 500 MB wherever it is installed."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

TORCH = threading.Lock()
"""Hold it to import a library that does need torch, so that no other thread hides it meanwhile."""


@contextmanager
def without_torch() -> Iterator[None]:
    with TORCH:
        if "torch" in sys.modules:
            yield
            return
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            yield
        finally:
            del sys.modules["torch"]
