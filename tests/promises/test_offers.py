"""Promise 1: a program written against a release keeps working."""

import copy
import json

import pytest

import turnkeep
from tests.promises import offers
from tests.promises.breaks import FINDERS
from tests.promises.releases import RELEASES


@pytest.fixture(scope="module")
def today():
    return json.loads(json.dumps(offers.describe_offers()))


@pytest.mark.parametrize("kind", FINDERS)
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_nothing_released_is_removed_or_narrowed(today, release, kind):
    released, offered = release.read("offers.json")[kind], today[kind]
    if kind == "reply_types":
        # A type may move, as long as its old path still imports it.
        offered = {path: found for path in released if (found := offers.describe_class_at(path))}
    assert list(FINDERS[kind](released, offered)) == []


def test_every_type_that_the_client_returns_is_exported():
    for model in offers.find_reply_types():
        assert model.__name__ in turnkeep.__all__
        assert getattr(turnkeep, model.__name__) is model


GONE = object()
RECALL = "openapi components schemas RecallRequest"
FACT = "openapi components schemas Fact"
PUBLISH = "exports Client members publish"
OPTIONAL_FLAG = {"required": False, "repeatable": False, "schema": {"type": "string"}}


def breaks_after(today, path, value):
    """The breaks that are found once the offer at this path has this value. `+` stands for a space in a name."""
    kind, *steps = [step.replace("+", " ") for step in path.split()]
    changed = parent = copy.deepcopy(today[kind])
    for step in steps[:-1]:
        parent = parent[step]
    if value is GONE:
        del parent[steps[-1]]
    else:
        parent[steps[-1]] = value
    return list(FINDERS[kind](today[kind], changed))


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("openapi paths /v1/users/{user}/recall", GONE, "is gone"),
        (f"{RECALL} properties as_of", GONE, "as_of: is gone"),
        (f"{RECALL} properties k maximum", 5, "maximum is lower"),
        (f"{RECALL} properties k default", 3, "default 10 has changed"),
        (f"{RECALL} required", ["query", "k"], "k: is now required"),
        (f"{FACT} properties text", GONE, "text: is gone"),
        (f"{FACT} properties text", {"anyOf": [{"type": "string"}, {"type": "null"}]}, "may now be null"),
        ("commands turnkeep+recall", GONE, "is gone"),
        ("commands turnkeep+recall flags -u", GONE, "-u: is gone"),
        ("commands turnkeep+recall flags --why", OPTIONAL_FLAG | {"required": True}, "is now required"),
        ("mcp_tools recall properties as_of", GONE, "as_of: is gone"),
        ("mcp_tools feedback properties sentiment enum", ["neutral"], "no longer takes 'positive'"),
        ("celery tasks turnkeep.extract", GONE, "is gone"),
        ("celery queues", ["extract"], "is gone"),
        ("settings properties TURNKEEP_LLM_URL", GONE, "is gone"),
        ("exports Producer", GONE, "is gone"),
        ("exports NotFound bases", [], "no longer a TurnkeepError"),
        (f"{PUBLISH} positional", ["self", "messages", "user"], "by position"),
        (f"{PUBLISH} keywords properties channel", GONE, "channel: is gone"),
        ("migrations 0002_llm.sql", "another digest", "was edited"),
    ],
)
def test_a_break_is_noticed(today, path, value, complaint):
    assert any(complaint in found for found in breaks_after(today, path, value))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("openapi paths /v1/new", {"get": {"operationId": "new", "responses": {}}}),
        (f"{RECALL} properties new", {"type": "string"}),
        (f"{RECALL} properties k maximum", 10**6),
        (f"{FACT} properties new", {"type": "string"}),
        ("commands turnkeep+recall flags --new", OPTIONAL_FLAG),
        ("mcp_tools feedback properties sentiment enum", ["positive", "neutral", "negative", "mixed"]),
        ("settings properties TURNKEEP_NEW", {"type": "string"}),
        (f"{PUBLISH} positional", ["self", "user", "messages", "new"]),
        ("migrations 9999_new.sql", "a digest"),
    ],
)
def test_an_addition_is_no_break(today, path, value):
    assert breaks_after(today, path, value) == []
