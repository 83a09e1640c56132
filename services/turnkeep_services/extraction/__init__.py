"""Extraction: from the words of a turn to its claims, by `rules/` or by `llm.py`. `choice.py` picks one."""
