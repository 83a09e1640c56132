from importlib.util import find_spec

import pytest

needs_sentence_transformers = pytest.mark.skipif(
    not find_spec("sentence_transformers"), reason="needs the sentence-transformers extra"
)
