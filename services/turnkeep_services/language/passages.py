"""The texts that are embedded for a turn and for a claim."""

import re

from turnkeep_services.language.hidden_text import remove_hidden

# About 200 tokens: the default model was trained on no more, and blurs what is longer.
_CHUNK_CHARS = 800
_BREAKS = (re.compile(r"\n\s*\n|[.!?。！？]\s*"), re.compile(r"\s+"))


def split_into_chunks(text: str, size: int = _CHUNK_CHARS) -> list[str]:
    """All of the text, in pieces that end with a sentence or a word where they can."""
    pieces, start = [], 0
    while len(text) - start > size:
        ends = ([found.end() for found in rule.finditer(text, start + size // 2, start + size)] for rule in _BREAKS)
        end = next((found[-1] for found in ends if found), start + size)
        pieces.append(text[start:end])
        start = end
    return [piece.strip() for piece in (*pieces, text[start:]) if piece.strip()]


def claim_passage(speaker: str | None, text: str) -> str:
    """With the speaker's name, since questions name people where turns say "I"."""
    text = text.rstrip(".!")
    return f"{speaker}: {text}" if speaker else text


def turn_passages(speaker: str | None, content: str) -> list[str]:
    return [claim_passage(speaker, chunk) for chunk in split_into_chunks(remove_hidden(content))]
