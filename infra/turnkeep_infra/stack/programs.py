"""A process for the supervisor to keep running."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Program:
    name: str
    command: list[str]
    store: bool = False
    """Stores start first and stop last."""
    stop_signal: str = "TERM"
    addresses: dict[str, str] = field(default_factory=dict)
    """The settings by which the others reach it."""
