"""How each provider's OpenAI-compatible endpoint differs, as its documentation describes it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

KEY = "right-key"
_CHARS_A_TOKEN = 4


@dataclass(frozen=True)
class Refused(Exception):
    status: int
    body: Any


def count_tokens(text: str) -> int:
    return len(text) // _CHARS_A_TOKEN + 1


def find_schema_faults(schema: Any) -> Iterator[str]:
    """What OpenAI's strict mode refuses in a schema."""
    if isinstance(schema, list):
        yield from (fault for part in schema for fault in find_schema_faults(part))
    if not isinstance(schema, dict):
        return
    if "default" in schema:
        yield "'default' is not permitted"
    if schema.get("type") == "object":
        if sorted(schema.get("required", [])) != sorted(schema.get("properties", {})):
            yield "'required' is required to be an array including every key in properties"
        if schema.get("additionalProperties") is not False:
            yield "'additionalProperties' is required to be supplied and to be false"
    named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    yield from find_schema_faults([*named, schema.get("items"), schema.get("anyOf")])


class OpenAi:
    """The others say where they differ from this one."""

    address = "/v1"
    context_tokens = 128_000
    most_inputs = 2048
    most_input_tokens = 8192

    def refuse(self, status: int, message: str) -> Refused:
        return Refused(status, {"error": {"message": message, "type": "invalid_request_error"}})

    def check_caller(self, path: str, headers: Any) -> None:
        if headers.get("Authorization") not in (f"Bearer {KEY}", "Bearer none"):
            raise self.refuse(401, "Incorrect API key provided.")

    def check_chat(self, request: Json) -> None:
        schema = request.get("response_format", {}).get("json_schema", {}).get("schema")
        for fault in find_schema_faults(schema):
            raise self.refuse(400, f"Invalid schema for response_format: {fault}.")
        if self.count_prompt(request) > self.context_tokens:
            raise self.refuse(400, f"This model's maximum context length is {self.context_tokens} tokens.")

    def check_embeddings(self, texts: list[str]) -> None:
        if len(texts) > self.most_inputs or not all(texts):
            raise self.refuse(400, "'$.input' is invalid.")
        if max(map(count_tokens, texts)) > self.most_input_tokens:
            raise self.refuse(400, f"This model's maximum context length is {self.most_input_tokens} tokens.")

    def count_prompt(self, request: Json) -> int:
        return sum(count_tokens(message["content"]) for message in request["messages"])

    def build_message(self, request: Json, text: str) -> Json:
        return {"role": "assistant", "content": text}

    def fail(self, status: int, message: str) -> Refused:
        """How it reports that the model behind it has failed."""
        return self.refuse(status, message)


class OpenAiReasoning(OpenAi):
    def check_chat(self, request: Json) -> None:
        if "max_tokens" in request:
            advice = "Use 'max_completion_tokens' instead."
            raise self.refuse(400, f"Unsupported parameter: 'max_tokens' is not supported with this model. {advice}")
        if request.get("temperature", 1) != 1:
            raise self.refuse(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        super().check_chat(request)


class Azure(OpenAi):
    address = "/openai/deployments/scripted?api-version=2024-10-21"

    def check_caller(self, path: str, headers: Any) -> None:
        route, _, query = path.removeprefix("/openai/deployments/scripted/").partition("?")
        if route not in ("chat/completions", "embeddings") or query != "api-version=2024-10-21":
            raise self.refuse(404, "Resource not found")
        if headers.get("api-key") != KEY:
            raise self.refuse(401, "Access denied due to invalid subscription key or wrong API endpoint.")


class Gemini(OpenAi):
    address = "/v1beta/openai/"
    most_inputs = 100

    def refuse(self, status: int, message: str) -> Refused:
        return Refused(status, [{"error": {"code": status, "message": message, "status": "INVALID_ARGUMENT"}}])

    def check_caller(self, path: str, headers: Any) -> None:
        if headers.get("Authorization") != f"Bearer {KEY}":
            raise self.refuse(400, "API key not valid. Please pass a valid API key.")


class Mistral(OpenAi):
    def refuse(self, status: int, message: str) -> Refused:
        return Refused(status, {"object": "error", "message": message, "type": "invalid_request_error"})

    def check_chat(self, request: Json) -> None:
        if "max_completion_tokens" in request:
            raise self.refuse(422, "Extra inputs are not permitted: max_completion_tokens")
        super().check_chat(request)

    def build_message(self, request: Json, text: str) -> Json:
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Perhaps {} would do."}]}
        return {"role": "assistant", "content": [thinking, {"type": "text", "text": text}]}


class OpenRouter(OpenAi):
    address = "/api/v1"

    def fail(self, status: int, message: str) -> Refused:
        return Refused(200, {"error": {"code": status, "message": message}})


class Ollama(OpenAi):
    """It thinks unless told not to, and cuts a long prompt without a word."""

    context_tokens = 4096

    def check_caller(self, path: str, headers: Any) -> None:
        """It takes any key."""

    def count_prompt(self, request: Json) -> int:
        return min(super().count_prompt(request), self.context_tokens)

    def build_message(self, request: Json, text: str) -> Json:
        thoughts = {} if request.get("reasoning_effort") == "none" else {"reasoning": "Let me see."}
        return {"role": "assistant", "content": text, **thoughts}


class Vllm(OpenAi):
    context_tokens = 4096
    most_inputs = 10

    def check_chat(self, request: Json) -> None:
        super().check_chat(request)
        limit, prompt = request.get("max_completion_tokens") or request.get("max_tokens", 0), self.count_prompt(request)
        if prompt + limit > self.context_tokens:
            context = f"This model's maximum context length is {self.context_tokens} tokens"
            wanted = f"'max_tokens' or 'max_completion_tokens' is too large: {limit}."
            raise self.refuse(400, f"{wanted} {context} and your request has {prompt} input tokens.")


class LlamaCpp(OpenAi):
    context_tokens = 4096
    most_input_tokens = 512

    def check_chat(self, request: Json) -> None:
        if self.count_prompt(request) > self.context_tokens:
            raise self.refuse(400, "the request exceeds the available context size, try increasing it")

    def check_embeddings(self, texts: list[str]) -> None:
        if max(map(count_tokens, texts)) > self.most_input_tokens:
            raise self.refuse(500, "input is too large to process. increase the physical batch size")


PROVIDERS = (OpenAi, OpenAiReasoning, Azure, Gemini, Mistral, OpenRouter, Ollama, Vllm, LlamaCpp)
