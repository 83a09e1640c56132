"""Contradictions and time: which claims make one fact, and when each fact held."""
