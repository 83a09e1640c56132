"""How long a document takes to process, and how long it may."""

from turnkeep_schemas.settings import Settings

# With one extract process on the two-core machine of docs/benchmarks.md.
_CHARS_A_SECOND = 5000
_OVERHEAD_SECONDS = 1
# A guess, since models differ: about one call of ten seconds for each 6,000 characters.
_CHARS_A_SECOND_WITH_AN_LLM = 500
# Other users share the workers.
_PATIENCE = 5


def estimate_seconds(settings: Settings, characters: int) -> float:
    pace = _CHARS_A_SECOND_WITH_AN_LLM if settings.llm_url else _CHARS_A_SECOND
    return round(_OVERHEAD_SECONDS + characters / pace, 1) if characters else 0


def find_time_limit(settings: Settings, characters: int) -> float:
    """The limit grows with a long document, so that any which is accepted can finish."""
    return max(settings.document_seconds, round(_PATIENCE * estimate_seconds(settings, characters)))
