"""A client for any OpenAI-compatible chat endpoint, which returns validated objects or raises."""

import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from turnkeep_infra.models.answers import Answer, make_strict, read_answer
from turnkeep_infra.models.endpoints import Endpoint, Refusal
from turnkeep_schemas.settings import Settings

# Servers differ in how much of OpenAI's structured output they have. The first that one accepts is kept.
_FORMATS = ("json_schema", "json_object", None)
_RETRIES = 2
_PAUSES_SECONDS = 20
_LISTING_SECONDS = 5
# After an outage, callers are turned away at once for this long, and take the local path.
_REST_SECONDS = 30.0
# No tokenizer packs prose this densely, so a server that counts fewer tokens has dropped some of the prompt.
_MOST_CHARS_A_TOKEN = 7
_LEAST_CONTEXT_TOKENS = 2000

_TOO_LONG = re.compile(r"(?i)context[ _](?:length|size|window)|too (?:large|long)|token count.{0,40}exceeds")
_ABOUT_THE_FORMAT = re.compile(r"(?i)response_format|json_schema|json_object|grammar|response_schema")


class LlmError(Exception):
    """The LLM gave no usable answer. The message never quotes a prompt or a reply."""


class LlmAway(LlmError):
    """It could not be asked at all, which says nothing about the text that was sent."""


class CutOff(LlmError):
    """The prompt or the reply was too long for it."""


@dataclass
class Usage:
    purpose: str
    calls: int = 0
    failures: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    problem: str | None = None
    """Why the LLM is of no use at present, in words that are safe to show."""


@dataclass(frozen=True)
class _Dialect:
    """What a server has turned out to accept."""

    response_format: str | None = _FORMATS[0]
    limit_field: str = "max_tokens"
    has_temperature: bool = True

    def adapt(self, complaint: str) -> "_Dialect | None":
        """Drop or rename the parameter that the server names, if it names one."""
        if "max_completion_tokens" in complaint and self.limit_field == "max_tokens":
            return replace(self, limit_field="max_completion_tokens")
        if "temperature" in complaint and self.has_temperature:
            return replace(self, has_temperature=False)
        if _ABOUT_THE_FORMAT.search(complaint) and self.response_format:
            return replace(self, response_format=_FORMATS[_FORMATS.index(self.response_format) + 1])
        return None


@dataclass(frozen=True)
class _Question:
    purpose: str
    instructions: str
    material: str
    shape: type[BaseModel]

    def build_body(self, dialect: _Dialect) -> dict[str, Any]:
        schema = make_strict(self.shape.model_json_schema())
        demand = f"Answer with one JSON object of this schema, and nothing else:\n{json.dumps(schema)}"
        system = {"role": "system", "content": f"{self.instructions}\n\n{demand}"}
        body: dict[str, Any] = {"messages": [system, {"role": "user", "content": self.material}]}
        if dialect.has_temperature:
            body["temperature"] = 0
        if dialect.response_format:
            body["response_format"] = {"type": dialect.response_format}
        if dialect.response_format == "json_schema":
            body["response_format"]["json_schema"] = {"name": self.purpose, "schema": schema, "strict": True}
        return body


class Ready(BaseModel):
    ready: bool


_CHECK = _Question("check", "Say that you are ready.", "Are you ready?", Ready)


class Llm:
    def __init__(self, settings: Settings, record: Callable[[Usage], None]) -> None:
        self._endpoint = Endpoint(settings.llm_url or "", settings.llm_api_key, _RETRIES)
        self._settings = settings
        self._model = settings.llm_model
        self._record = record
        # By purpose, so that one schema which a server cannot take does not cost the others theirs.
        self._dialects: dict[str, _Dialect] = {}
        self._resting_until = 0.0
        self.longest_call = (1 + _RETRIES) * settings.llm_seconds + _PAUSES_SECONDS

    def ask(self, purpose: str, instructions: str, material: str, shape: type[Answer]) -> Answer:
        if time.monotonic() < self._resting_until:
            raise LlmAway("it failed a moment ago")
        question, usage = _Question(purpose, instructions, material, shape), Usage(purpose)
        try:
            try:
                return _read(self._complete(question, usage), question, shape, usage)
            except Refusal as refusal:
                raise self._find_fault(refusal, usage) from None
        except LlmError as error:
            usage.failures += 1
            usage.problem = str(error) if isinstance(error, LlmAway) else None
            raise
        finally:
            self._record(usage)

    def away(self, why: str) -> LlmAway:
        """The error to raise. For a while, later calls get it at once."""
        self._resting_until = time.monotonic() + _REST_SECONDS
        return LlmAway(why)

    def check_reachable(self) -> None:
        """Raise `LlmAway` unless the endpoint answers and takes the key. It costs no tokens."""
        try:
            self._endpoint.get("models", _LISTING_SECONDS)
        except Refusal as refusal:
            # Not every server lists its models, and not every key may see the list.
            if refusal.status not in (200, 403, 404, 405):
                raise LlmAway(refusal.describe()) from None

    def try_out(self, padding: str = "") -> dict[str, Any]:
        """Ask a question that holds nobody's text, and return the reply's message."""
        question = replace(_CHECK, material=padding + _CHECK.material)
        try:
            completion = self._complete(question, usage := Usage(question.purpose))
        except Refusal as refusal:
            kind = CutOff if _TOO_LONG.search(refusal.complaint) else LlmAway
            raise kind(refusal.describe()) from None
        _read(completion, question, Ready, usage)
        message: dict[str, Any] = completion["choices"][0]["message"]
        return message

    def _find_fault(self, refusal: Refusal, usage: Usage) -> LlmError:
        """Tell a request that it refuses from a server or a setting that is wrong, by asking something harmless."""
        if not refusal.may_be_the_requests_fault:
            return self.away(refusal.describe() if refusal.status < 500 else f"it answered {refusal.status}")
        if _TOO_LONG.search(refusal.complaint):
            return CutOff("the prompt is too long for its context")
        try:
            self._complete(_CHECK, usage)
        except Refusal as again:
            return self.away(again.describe())
        return LlmError(f"it refused this request ({refusal.status}), though it takes others")

    def _name_model(self) -> str:
        if not self._model:
            try:
                (self._model,) = (model["id"] for model in self._endpoint.get("models", _LISTING_SECONDS)["data"])
            except (ValueError, KeyError, TypeError):
                raise self.away("the endpoint does not list exactly one model; set TURNKEEP_LLM_MODEL") from None
        return str(self._model)

    def _complete(self, question: _Question, usage: Usage) -> Any:
        """Each call adapts a copy of the dialect, so that calls at the same time do not skip a step."""
        dialect, is_limited = self._dialects.get(question.purpose, _Dialect()), True
        while True:
            limit = {dialect.limit_field: self._settings.llm_max_tokens} if is_limited else {}
            body = {"model": self._name_model(), **question.build_body(dialect), **limit, **self._settings.llm_extra}
            usage.calls += 1
            try:
                sent = {name: value for name, value in body.items() if value is not None}
                completion = self._endpoint.post("chat/completions", sent, self._settings.llm_seconds)
            except Refusal as refusal:
                if not refusal.may_be_the_requests_fault:
                    raise
                if is_limited and _TOO_LONG.search(refusal.complaint):
                    # vLLM wants the prompt and the limit to fit together. With no limit, it takes what is left.
                    is_limited = False
                elif not _TOO_LONG.search(refusal.complaint) and (adapted := dialect.adapt(refusal.complaint)):
                    dialect = adapted
                else:
                    raise
            else:
                self._dialects[question.purpose] = dialect
                return completion

    def close(self) -> None:
        self._endpoint.close()


def _read(completion: Any, question: _Question, shape: type[Answer], usage: Usage) -> Answer:
    try:
        counted = completion.get("usage") or {}
        prompt_tokens = int(counted.get("prompt_tokens") or 0)
        usage.prompt_tokens += prompt_tokens
        usage.completion_tokens += int(counted.get("completion_tokens") or 0)
        choice = completion["choices"][0]
        is_cut_off, content = choice.get("finish_reason") == "length", choice["message"].get("content")
    except (ValueError, LookupError, TypeError, AttributeError):
        raise LlmError("its reply is not a chat completion") from None
    if is_cut_off:
        raise CutOff("its reply was cut off")
    if _has_lost_its_start(question, prompt_tokens):
        raise CutOff("it read only a part of the prompt; give it a larger context")
    try:
        return read_answer(content, shape)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise LlmError("its reply does not fit the schema") from None


def _has_lost_its_start(question: _Question, prompt_tokens: int) -> bool:
    """Ollama cuts a prompt to fit its context, and says nothing. It then counts about a power of two of tokens."""
    fills_a_context = any(0 <= 2**power - prompt_tokens <= 1 for power in range(11, 16))
    is_too_few = _LEAST_CONTEXT_TOKENS <= prompt_tokens < len(question.material) / _MOST_CHARS_A_TOKEN
    return fills_a_context or is_too_few
