"""The extractor that needs no LLM. Its packages run in this order: text, grammar, frames, claims."""
