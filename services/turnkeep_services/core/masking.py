"""Masks the secrets in a reply that is composed from memory, and takes its hidden text out."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from pydantic import BaseModel

from turnkeep_services.language import hidden_text, secrets

Parameters = ParamSpec("Parameters")
Shown = TypeVar("Shown", bound=BaseModel)

# The fields that hold remembered words. Ids, channels and the like are the caller's, and stay as they are.
_WORDED = {"text", "name", "aliases", "subject", "content", "summary", "public_summary", "reading", "value", "task"}


def masked(view: Callable[Parameters, Shown]) -> Callable[Parameters, Shown]:
    """Decorate a function whose reply must show no secret."""

    @wraps(view)
    def show(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Shown:
        return mask_replies([view(*args, **kwargs)])[0]

    return show


def mask_replies(replies: list[Shown], question: str = "") -> list[Shown]:
    """Mask replies that are shown together, except for a secret that the question asks for."""
    texts: list[str] = []
    for reply in replies:
        _collect_texts(reply, texts, False)
    visible = {text: hidden_text.remove_hidden(text) for text in texts}
    masker = secrets.Masker(visible.values(), question)
    changes = {text: shown for text in visible if (shown := masker.mask(visible[text])) != text}
    if not changes:
        return replies
    return [_change_model(reply, changes) for reply in replies]


def _collect_texts(value: object, texts: list[str], is_worded: bool) -> None:
    if isinstance(value, str):
        if is_worded:
            texts.append(value)
    elif isinstance(value, BaseModel):
        for name, field in vars(value).items():
            if field:
                _collect_texts(field, texts, name in _WORDED)
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _collect_texts(item, texts, is_worded)


def _change_model(model: Shown, changes: dict[str, str]) -> Shown:
    fields = vars(model)
    update = {name: _change_value(field, changes, name in _WORDED) for name, field in fields.items()}
    if fields.get("object") and fields.get("text") in changes:
        # A fact's object repeats the secret without the words that give it away.
        update["object"] = secrets.MASK
    return model.model_copy(update={name: field for name, field in update.items() if field != fields[name]})


def _change_value(value: object, changes: dict[str, str], is_worded: bool) -> object:
    if isinstance(value, str) and is_worded:
        return changes.get(value, value)
    if isinstance(value, BaseModel):
        return _change_model(value, changes)
    if isinstance(value, list):
        return [_change_value(item, changes, is_worded) for item in value]
    if isinstance(value, dict):
        return {key: _change_value(item, changes, is_worded) for key, item in value.items()}
    return value
