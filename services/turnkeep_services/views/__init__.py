"""Answers that are composed from memory: overviews, profiles and analyses."""
