import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.turns import Turn
from turnkeep_services.intake import parsing

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["type", "text", "name", "id"]), inner),
    max_leaves=8,
)


def test_tool_calls_of_both_vendors_are_read_into_tools():
    openai = Turn.model_validate({"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "search"}}]})
    anthropic = Turn.model_validate({"content": [{"type": "tool_result", "tool_use_id": "1", "is_error": True}]})
    assert (openai.content, openai.tools[0].name) == ("", "search")
    assert (anthropic.content, anthropic.tools[0].call_id, anthropic.tools[0].ok) == ("", "1", False)


def test_a_time_without_an_offset_is_utc():
    assert Turn(content="x", at="2024-01-01T10:00").at.isoformat() == "2024-01-01T10:00:00+00:00"


@given(st.dictionaries(st.sampled_from([*Turn.model_fields, "name", "tool_calls"]), JSON))
def test_any_json_gives_a_storable_turn_or_a_named_error(fields):
    with contextlib.suppress(InvalidInput):
        turn = parsing.to_turn(parsing.parse_json(json.dumps({"content": "x"} | fields).encode()))
        assert b"\\u0000" not in turn.model_dump_json().encode().replace(b"\\\\u0000", b"")


@pytest.mark.parametrize(
    ("raw", "reason"),
    [(b"\xff", "not UTF-8"), (b"{", "not JSON"), (b"[" * 100_000, "too deeply"), (b"[]", "an?.* object")],
)
def test_bad_bytes_are_refused_with_the_cause(raw, reason):
    with pytest.raises(InvalidInput, match=reason):
        parsing.to_turn(parsing.parse_json(raw))


def test_the_items_of_openais_responses_are_tool_traffic():
    items = [
        {"type": "reasoning", "summary": [], "content": [{"type": "reasoning_text", "text": "Hmm"}]},
        {"type": "function_call", "name": "weather", "call_id": "1", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "1", "output": "Rain"},
    ]
    turns = [parsing.to_turn(item) for item in items]
    assert [(turn.role, turn.content, turn.speaker, [tool.name for tool in turn.tools]) for turn in turns] == [
        ("assistant", "", None, []),
        ("assistant", "", None, ["weather"]),
        ("tool", "", None, [None]),
    ]


@pytest.mark.parametrize(
    ("message", "role", "content"),
    [
        ({"type": "ai", "content": "Hi"}, "assistant", "Hi"),
        ({"type": "AIMessageChunk", "content": "Hi"}, "assistant", "Hi"),
        ({"type": "human", "data": {"type": "human", "content": "Hi", "id": None}}, "user", "Hi"),
        (
            {"lc": 1, "type": "constructor", "id": ["AIMessage"], "kwargs": {"type": "ai", "content": "Hi"}},
            "assistant",
            "Hi",
        ),
        ({"type": "tool", "content": "42", "tool_call_id": "c"}, "tool", ""),
        ({"role": "model", "parts": [{"text": "Hmm", "thought": True}, {"text": "Hi"}]}, "assistant", "Hi"),
        ({"role": "user", "parts": [{"inlineData": {"data": "AAAA"}}, {"text": "Hi"}]}, "user", "Hi"),
        (
            {"role": "assistant", "parts": [{"type": "reasoning", "text": "Hmm"}, {"type": "text", "text": "Hi"}]},
            "assistant",
            "Hi",
        ),
        ({"type": "mcp_approval_request", "id": "1", "name": "search"}, "assistant", ""),
        ({"type": "item_reference", "id": "1"}, "assistant", ""),
        ({"type": "compaction", "encrypted_content": "x"}, "assistant", ""),
        ({"role": " User ", "content": "Hi"}, "user", "Hi"),
    ],
)
def test_a_frameworks_message_keeps_its_role_and_its_speech(message, role, content):
    turn = Turn.model_validate(message)
    assert (turn.role, turn.content, turn.speaker) == (role, content, None)


def test_the_tool_parts_of_gemini_and_vercel_are_tool_traffic():
    gemini = Turn.model_validate({"role": "model", "parts": [{"functionCall": {"name": "search"}}]})
    part = {"type": "tool-search", "toolCallId": "c", "state": "output-error"}
    vercel = Turn.model_validate({"role": "assistant", "parts": [part]})
    assert [(tool.name, tool.ok) for tool in gemini.tools + vercel.tools] == [
        ("search", None),
        ("search", None),
        (None, False),
    ]
