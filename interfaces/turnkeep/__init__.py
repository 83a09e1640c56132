"""Turnkeep: long-term memory for AI agents."""

from importlib.metadata import version

__version__ = version("turnkeep")
