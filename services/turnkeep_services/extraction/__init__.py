"""Extraction: from the words of a turn to its claims. `local` needs no LLM."""
