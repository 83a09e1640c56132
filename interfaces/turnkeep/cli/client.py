"""The client through which commands reach the service. It loads every reply type, so import it only to use it."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import BaseModel
from pydantic_core import PydanticSerializationError

from turnkeep.cli.terminal import NOT_UTF8
from turnkeep.client.calls import Answer, Call
from turnkeep.client.clients import Client
from turnkeep_schemas.errors import InvalidInput


class CliClient(Client):
    """A `Client` whose fields come from a command line, and whose writes the audit trail marks as `cli`."""

    _door = "cli"

    def _prepare_fields(self, model: Callable[..., BaseModel], fields: Mapping[str, object]) -> dict[str, Any]:
        """Leave out the options that were not given, and send the others as they were typed.

        The service checks them. A check here would quietly replace the bytes that the terminal could not decode.
        """
        return {name: value for name, value in fields.items() if value is not None}

    def _send(self, step: Call | float) -> Answer:
        try:
            return super()._send(step)
        except (UnicodeEncodeError, PydanticSerializationError):
            raise InvalidInput(NOT_UTF8) from None
