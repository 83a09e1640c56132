"""With `TURNKEEP_REDACT_SECRETS`, takes secrets out of what is about to be stored."""

import json
import re

from pydantic import JsonValue

from turnkeep_schemas.facts import StoredDetails
from turnkeep_schemas.settings import Settings
from turnkeep_schemas.turns import Turn
from turnkeep_services.language import secrets

# What a turn is filed under. A dead letter needs these to be replayed.
_NAMES = ("id", "user", "conversation", "channel")
_ESCAPE = re.compile(r"\\[nrt\"]")


def redact_text(settings: Settings, text: str) -> str:
    return _redact(text) if settings.redact_secrets else text


def redact_turn(settings: Settings, turn: Turn) -> Turn:
    if not settings.redact_secrets:
        return turn
    return turn.model_copy(update={"content": _redact(turn.content), "metadata": _redact_json(turn.metadata)})


def redact_details(settings: Settings, details: StoredDetails | None, text: str) -> StoredDetails | None:
    """Redact what was given beside a fact's text. An entity that is named by a secret is left out."""
    if not details or not settings.redact_secrets:
        return details
    masker = secrets.Masker([text])
    references = [reference for reference in details.references if masker.mask(reference.name) == reference.name]
    update = {
        "references": references,
        "subject_given": details.subject_given and references[:1] == details.references[:1],
        "tags": [masker.mask(tag, secrets.REDACTED) for tag in details.tags],
        "files": [masker.mask(file, secrets.REDACTED) for file in details.files],
    }
    return details.model_copy(update=update)


def redact_entry(settings: Settings, raw: bytes) -> bytes:
    """Redact a stream entry, which may be neither JSON nor UTF-8. One without secrets keeps its bytes."""
    if not settings.redact_secrets:
        return raw
    text = raw.decode(errors="surrogateescape")
    try:
        sent = json.loads(text, strict=False)
        redacted = _redact_json(sent)
    except (ValueError, RecursionError):
        # JSON's escapes are undone at the same length, so that the offsets fit the entry.
        unescaped = _ESCAPE.sub(lambda escape: ' "' if escape[0] == '\\"' else " \n", text)
        text = secrets.replace_secrets(text, secrets.find_secrets(unescaped), secrets.REDACTED)
        return text.encode(errors="surrogateescape")
    if isinstance(sent, dict) and isinstance(redacted, dict):
        redacted |= {name: sent[name] for name in _NAMES if name in sent}
    return raw if redacted == sent else json.dumps(redacted).encode()


def _redact(text: str) -> str:
    return secrets.Masker([text]).mask(text, secrets.REDACTED)


def _redact_json(value: JsonValue, key: str = "") -> JsonValue:
    """A value's key can be what makes it a secret: `{"password": "sunshine"}`."""
    if isinstance(value, dict):
        return {name: _redact_json(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_redact_json(item, key) for item in value]
    if isinstance(value, str) and (redacted := _redact(value)) != value:
        return redacted
    if isinstance(value, str | int) and not isinstance(value, bool):
        pair = f'{key}: "{value}"'
        if any(secret.start == len(key) + len(': "') for secret in secrets.find_secrets(pair)):
            return secrets.REDACTED
    return value
