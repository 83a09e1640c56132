"""Putting a claim together from a matched frame."""
