"""Reaching an OpenAI-compatible endpoint, and reading its complaints. The `openai` package retries."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

if TYPE_CHECKING:
    from openai import OpenAI

_MOST_SECONDS_OF_RATE_LIMITS = 20
_MOST_QUOTED_CHARS = 300


@dataclass
class Refusal(Exception):
    """The endpoint gave no result. A status of 0 means that it did not answer at all."""

    status: int
    complaint: str
    """Its own words. They may quote what was sent, so show them only for a request that held nobody's text."""

    @property
    def may_be_the_requests_fault(self) -> bool:
        """Servers answer 400 to a bad key and 500 to a long text, so only another request can tell."""
        return self.status in (400, 413, 422, 500)

    def describe(self) -> str:
        if not self.status:
            return f"it does not answer ({self.complaint})"
        return f"it answered {self.status}: {' '.join(self.complaint.split())[:_MOST_QUOTED_CHARS]}"


class Endpoint:
    def __init__(self, url: str, key: str | None, retries: int) -> None:
        import openai

        address = urlsplit(url)
        query = dict(parse_qsl(address.query))
        # What the environment holds for OpenAI itself must not go to another server.
        headers: dict[str, Any] = {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
        if key and "api-version" in query:
            headers["api-key"] = key
        self._key = key
        self._client: OpenAI = openai.OpenAI(
            base_url=address._replace(query="").geturl(),
            api_key=key or "none",
            default_query=query,
            default_headers=headers,
            max_retries=retries,
        )

    def post(self, path: str, body: dict[str, Any], seconds: float) -> Any:
        return self._send("post", path, body=body, options={"timeout": seconds})

    def get(self, path: str, seconds: float) -> Any:
        return self._send("get", path, options={"timeout": seconds, "max_retries": 0})

    def _send(self, method: str, path: str, **request: Any) -> Any:
        """Return the reply's JSON, or raise a `Refusal`."""
        import openai
        from openai.lib import rate_limit_retry_budget

        try:
            with rate_limit_retry_budget(_MOST_SECONDS_OF_RATE_LIMITS):
                reply = json.loads(getattr(self._client, method)(path, cast_to=bytes, **request))
        except openai.APIStatusError as error:
            raise Refusal(error.status_code, self._without_key(_find_message(error.response.text))) from None
        except openai.APIError as error:
            raise Refusal(0, type(error).__name__) from None
        except ValueError:
            raise Refusal(200, "its reply is not JSON") from None
        if failure := _find_failure(reply):
            status = failure.get("code") if isinstance(failure.get("code"), int) else 502
            raise Refusal(status or 502, self._without_key(str(failure.get("message"))))
        return reply

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[the key]") if self._key else text

    def close(self) -> None:
        self._client.close()


def _find_failure(reply: Any) -> dict[str, Any] | None:
    """OpenRouter answers 200 at once, and puts a later error into the body."""
    with suppress(LookupError, TypeError, AttributeError):
        if failure := reply.get("error") or reply["choices"][0].get("error"):
            return failure if isinstance(failure, dict) else {"message": failure}
    return None


def _find_message(body: str) -> str:
    """Gemini wraps its error in a list. Mistral and vLLM may leave out the `error` around it."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        parsed = json.loads(body)
        outer = parsed[0] if isinstance(parsed, list) else parsed
        error = outer.get("error", outer)
        return (
            error
            if isinstance(error, str)
            else " ".join(str(error[k]) for k in ("message", "param") if error.get(k)) or body
        )
    return body
