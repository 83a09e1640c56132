"""A client for any OpenAI-compatible chat endpoint, which returns validated objects or raises."""

import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from turnkeep_schemas.settings import Settings

Answer = TypeVar("Answer", bound=BaseModel)

_THOUGHTS = re.compile(r"\A.*</(?:think|thinking|reasoning)>|<(?:think|thinking|reasoning)>.*\Z", re.DOTALL)
# Servers differ in how much of OpenAI's structured output they have. The first that one accepts is kept.
_FORMATS = ("json_schema", "json_object", None)
_TRIES = 3
_LONGEST_PAUSE = 10.0
# After an outage, callers are turned away at once for this long, and take the local path.
_REST_SECONDS = 30.0


class LlmError(Exception):
    """The LLM gave no usable answer. The message never quotes a prompt or a reply."""


class LlmAway(LlmError):
    """It could not be asked at all, which says nothing about the text that was sent."""


class CutOff(LlmError):
    """The reply reached its length limit."""


@dataclass
class Usage:
    purpose: str
    calls: int = 0
    failures: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Llm:
    def __init__(self, settings: Settings, record: Callable[[Usage], None]) -> None:
        headers = {"Authorization": f"Bearer {settings.llm_api_key}"} if settings.llm_api_key else {}
        self._http = httpx.Client(base_url=settings.llm_url or "", headers=headers, timeout=settings.llm_seconds)
        self._model = settings.llm_model
        self._record = record
        self._formats = list(_FORMATS)
        self._options: dict[str, Any] = {"temperature": 0, "max_tokens": settings.llm_max_tokens}
        self._resting_until = 0.0
        self.longest_call = _TRIES * _LONGEST_PAUSE + 2 * settings.llm_seconds

    def ask(self, purpose: str, instructions: str, material: str, shape: type[Answer]) -> Answer:
        if time.monotonic() < self._resting_until:
            raise LlmAway("it failed a moment ago")
        usage = Usage(purpose)
        schema = _strict(shape.model_json_schema())
        system = (
            f"{instructions}\n\nAnswer with one JSON object of this schema, and nothing else:\n{json.dumps(schema)}"
        )
        messages = [{"role": "system", "content": system}, {"role": "user", "content": material}]
        try:
            return _read(self._complete(purpose, messages, schema, usage), shape, usage)
        except LlmError:
            usage.failures += 1
            raise
        finally:
            self._record(usage)

    def away(self, why: str, seconds: float = _REST_SECONDS) -> LlmAway:
        """The error to raise. For a while, later calls get it at once."""
        self._resting_until = time.monotonic() + seconds
        return LlmAway(why)

    def _send(self, method: str, path: str, body: object = None) -> httpx.Response:
        try:
            return self._http.request(method, path, json=body)
        except httpx.HTTPError as error:
            raise self.away(type(error).__name__) from None

    def _model_name(self) -> str:
        if not self._model:
            try:
                (self._model,) = (model["id"] for model in self._send("GET", "models").json()["data"])
            except (ValueError, KeyError, TypeError):
                raise self.away("the endpoint does not list exactly one model; set TURNKEEP_LLM_MODEL") from None
        return str(self._model)

    def _complete(
        self, purpose: str, messages: list[dict[str, str]], schema: dict[str, Any], usage: Usage
    ) -> httpx.Response:
        busy = 0
        while True:
            body = {"model": self._model_name(), "messages": messages, **self._options}
            if kind := self._formats[0]:
                detail = (
                    {"json_schema": {"name": purpose, "schema": schema, "strict": True}}
                    if kind == "json_schema"
                    else {}
                )
                body["response_format"] = {"type": kind, **detail}
            usage.calls += 1
            reply = self._send("POST", "chat/completions", body)
            if reply.is_success:
                return reply
            if reply.status_code in (400, 422) and self._adapt(reply.text):
                continue
            if reply.status_code in (400, 413, 422):
                raise LlmError(f"it refused the request ({reply.status_code})")
            pause = _retry_after(reply, 0.5 * 2**busy)
            retryable = reply.status_code == 429 or reply.is_server_error
            if not retryable or pause > _LONGEST_PAUSE or (busy := busy + 1) >= _TRIES:
                raise self.away(f"it answered {reply.status_code}", max(pause, _REST_SECONDS))
            time.sleep(pause)

    def _adapt(self, complaint: str) -> bool:
        """Drop or rename the parameter that the server names. Returns whether there was one."""
        if "max_completion_tokens" in complaint and "max_tokens" in self._options:
            self._options["max_completion_tokens"] = self._options.pop("max_tokens")
        elif "temperature" in complaint and "temperature" in self._options:
            del self._options["temperature"]
        elif re.search("response_format|json_schema|json_object|grammar", complaint) and len(self._formats) > 1:
            del self._formats[0]
        else:
            return False
        return True

    def close(self) -> None:
        self._http.close()


def _strict(schema: Any) -> Any:
    """OpenAI's strict mode wants every field required, no other allowed, and no defaults."""
    if isinstance(schema, list):
        return [_strict(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    strict = {key: _strict(value) for key, value in schema.items() if key not in ("default", "title")}
    if "properties" in schema:
        strict |= {"required": list(schema["properties"]), "additionalProperties": False}
    return strict


def _retry_after(reply: httpx.Response, default: float) -> float:
    header = reply.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0.0, min(float(header), 3600))
    with suppress(ValueError, TypeError):
        return max(0.0, min((parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds(), 3600))
    return default


def _read(reply: httpx.Response, shape: type[Answer], usage: Usage) -> Answer:
    try:
        body = reply.json()
        counted = body.get("usage") or {}
        usage.prompt_tokens += int(counted.get("prompt_tokens") or 0)
        usage.completion_tokens += int(counted.get("completion_tokens") or 0)
        choice = body["choices"][0]
        if choice.get("finish_reason") == "length":
            raise CutOff("its reply was cut off")
        text = choice["message"]["content"].strip()
    except (ValueError, LookupError, TypeError, AttributeError):
        raise LlmError("its reply is not a chat completion") from None
    if not text.startswith("{"):
        text = _THOUGHTS.sub("", text)
    # Past any code fence or remark, the first object is the answer.
    try:
        return shape.model_validate(json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0])
    except (ValidationError, ValueError, RecursionError):
        raise LlmError("its reply does not fit the schema") from None
