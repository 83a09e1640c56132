"""A short tour on a few invented conversations."""
