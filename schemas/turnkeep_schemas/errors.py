"""The errors Turnkeep raises on purpose. Each carries the HTTP status it is reported with."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self


class FieldError(NamedTuple):
    field: str
    message: str


class TurnkeepError(Exception):
    """The base of all of them. The message names the cause and never quotes remembered text."""

    status = 500
    retry_after: int | None = None

    def __init__(self, message: str, fields: Sequence[FieldError] = ()) -> None:
        super().__init__(message)
        self.fields = list(fields)

    @classmethod
    def at(cls, field: str, message: str) -> Self:
        return cls(f"{field}: {message}", [FieldError(field, message)])


class InvalidInput(TurnkeepError):
    status = 422

    @classmethod
    def from_validation(cls, errors: Iterable[Mapping[str, Any]]) -> "InvalidInput":
        """Restate pydantic's errors by field, leaving out the values that it quotes."""
        fields = [
            FieldError(".".join(map(str, error["loc"])), error["msg"].removeprefix("Value error, ")) for error in errors
        ]
        shown = (f"{field}: {message}" if field else message for field, message in fields[:5])
        return cls("; ".join(shown), fields)


class Unauthorized(TurnkeepError):
    status = 401


class Forbidden(TurnkeepError):
    status = 403


class NotFound(TurnkeepError):
    status = 404


class Conflict(TurnkeepError):
    status = 409


class TooLarge(TurnkeepError):
    status = 413


class Overloaded(TurnkeepError):
    status = 429
    retry_after = 10


class Unavailable(TurnkeepError):
    """A store, a model or the service is away. Trying again later is safe."""

    status = 503
    retry_after = 2


class Interrupted(Unavailable):
    """A store broke off work that it had begun. The work itself may be the cause, so it is not retried for ever."""


class SetupError(TurnkeepError):
    """Something must be installed, started or set before this can work."""

    status = 503
