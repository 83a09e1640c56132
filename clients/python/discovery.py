"""Finds the service for a client that was not told where it is."""

import os


def find_service(url: str | None, api_key: str | None) -> tuple[str | None, str | None]:
    """Fill in what is missing from the environment."""
    return url or os.environ.get("TURNKEEP_URL"), api_key or os.environ.get("TURNKEEP_API_KEY")
