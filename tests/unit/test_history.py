import io
import json
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.histories import problems, said
from turnkeep_schemas.errors import InvalidInput, NotFound
from turnkeep_services.documents import sections
from turnkeep_services.transfer.chat_history import chatgpt, chats, claude_ai, claude_code, reading


def node(parent, role, *parts, at=None, kind="text", **more):
    content = {"content_type": kind, "parts": list(parts)}
    return {"parent": parent, "message": {"author": {"role": role}, "create_time": at, "content": content, **more}}


def gpt(name="c", **more):
    mapping = {"a": node(None, "user", f"Hello from {name}", at=1_700_000_000.5), "b": node("a", "assistant", "Hi")}
    return {"id": name, "title": name.upper(), "mapping": mapping, **more}


def test_chatgpt_keeps_the_speech_of_the_chosen_branch_in_order(read):
    mapping = {
        "root": {"message": None},
        "rules": node("root", "user", "Be brief", kind="user_editable_context"),
        "first": node("rules", "user", "Abandoned", at=1_700_000_900),
        "edit": node(
            "rules",
            "user",
            {"content_type": "audio_transcription", "text": "Spoken"},
            {"asset": 1},
            at=1_700_000_500,
            kind="multimodal_text",
        ),
        "call": node("edit", "assistant", "search()", recipient="browser"),
        "hidden": node("call", "user", "x", metadata={"is_visually_hidden_from_conversation": True}),
        "reply": node(
            "hidden", "assistant", "\ue203Yes\ue204\ue200cite\ue202turn0\ue201【3†source】 \ud83d.", at=1_700_000_100
        ),
    }
    records = read([{"id": "c", "current_node": "reply", "mapping": mapping}])
    assert said(records) == [("user", "Spoken"), ("assistant", "Yes \ufffd.")]
    asked, answered = (record.turn for record in records if record.turn)
    assert (answered.at, answered.seq, answered.metadata["original_at"]) == (asked.at, 1, "2023-11-14T22:15:00+00:00")
    assert said(read({"id": "c", "mapping": mapping})) == [("user", "Abandoned")]


def test_chatgpt_reports_a_bad_conversation_and_keeps_the_rest(read):
    cycle = {
        "id": "loop",
        "current_node": "a",
        "mapping": {"a": node("b", "user", "Round"), "b": node("a", "assistant", "Again")},
    }
    records = read(
        {
            "account": 1,
            "conversations": [
                {"title": "t", "create_time": 1},
                cycle,
                gpt("x", is_do_not_remember=True),
                gpt("y"),
                gpt("z"),
            ],
        }
    )
    assert problems(records) == ["item 1: the conversation has no `mapping` of messages"]
    assert len(said(records)) == len({record.turn.id for record in records if record.turn}) == 6
    cut = read(json.dumps([gpt("y"), gpt("z")])[:-40])
    assert len(said(cut)) == 2 and problems(cut)[0].startswith("item 2: ")


def test_claude_ai_follows_the_leaf_and_keeps_an_attachment_apart(read):
    blocks = [
        {"type": "tool_use", "name": "search"},
        {"type": "tool_result", "is_error": True},
        {"type": "text", "text": "<antThinking>Hm</antThinking>Done"},
    ]
    file = {"file_name": "cv.txt", "extracted_content": "I am a spy."}
    messages = [
        {"uuid": "1", "sender": "human", "text": "Read this", "attachments": [file], "parent_message_uuid": "0"},
        {"uuid": "2", "sender": "assistant", "text": "flat", "content": blocks, "parent_message_uuid": "1"},
        {"uuid": "3", "sender": "assistant", "text": "Retried", "parent_message_uuid": "1"},
    ]
    records = read({"uuid": "c", "chat_messages": messages, "current_leaf_message_uuid": "2"})
    assert said(records) == [("user", "Read this"), ("assistant", "Done")]
    assert [(tool.name, tool.ok) for tool in records[-1].turn.tools] == [("search", False)]
    assert [record.attachment.text for record in records if record.attachment] == ["I am a spy."]


def line(key, parent, role, content, reply=None, **more):
    return json.dumps(
        {
            "type": role,
            "uuid": key,
            "parentUuid": parent,
            "sessionId": "s",
            "message": {"id": reply, "content": content},
            **more,
        },
        ensure_ascii=False,
    )


def test_claude_code_keeps_real_prompts_and_whole_replies(read):
    wrapped = [
        {"type": "text", "text": "<ide_opened_file>a.py</ide_opened_file>"},
        {"type": "text", "text": "Fix\u2028it"},
    ]
    lines = [
        '{"type": "summary", "summary": "A fix"}',
        line("m", None, "user", "Caveat", isMeta=True),
        line("1", "m", "user", wrapped),
        line("2", "1", "assistant", [{"type": "text", "text": "Looking."}], "r1"),
        line(
            "3",
            "2",
            "assistant",
            [{"type": "tool_use", "id": "t", "name": "Read"}, {"type": "text", "text": "Found."}],
            "r1",
        ),
        line("4", "3", "user", [{"type": "tool_result", "tool_use_id": "t", "content": "secret"}]),
        line("5", "4", "user", "Rewound"),
        line("6", "5", "assistant", "Gone too", "r2"),
        line("7", "4", "user", "<system-reminder>x</system-reminder>\nWhat is <bash-input> for?"),
        line("1", "m", "user", wrapped),
        line("8", "4", "user", "<bash-input>ls</bash-input>"),
        line("9", "8", "user", "[Request interrupted by user for tool use]"),
        line("side", None, "user", "A subagent's task", isSidechain=True),
        line("cut", "9", "user", "Half")[:50],
    ]
    records = read("\n".join(lines))
    assert said(records) == [
        ("user", "Fix\u2028it"),
        ("assistant", "Looking.\n\nFound."),
        ("user", "What is <bash-input> for?"),
    ]
    assert [problem[:17] for problem in problems(records)] == ["line 14: not JSON"] and "secret" not in str(records)


def test_a_log_of_requests_that_resend_the_history_is_one_chat(read):
    history = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": [{"type": "text", "text": "Hello"}]}]
    more = [*history, {"role": "user", "name": "Ana", "content": "Hi"}]
    records = read("\n".join(json.dumps({"messages": messages}) for messages in (history, more)))
    assert len({record.turn.id for record in records}) == 3 and len({record.chat.id for record in records}) == 1
    assert said(read(more)) == said(read([more])) == [("user", "Hi"), ("assistant", "Hello"), ("user", "Hi")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_json_lines_read_the_same_however_they_were_saved(read, encoding, newline):
    text = newline.join(['{"content": "Zoë\u2028here"}', "", '{"Content": "ok"}', '{"content": "ok"}'])
    records = read(text.encode(encoding))
    assert [(r.place, r.turn.content) for r in records] == [
        ("line 1", "Zoë\u2028here"),
        ("line 3", "ok"),
        ("line 4", "ok"),
    ]
    assert len({record.turn.id for record in records}) == 3


CLEAN = 'role,content,at\nuser,"Zoë, hi\nthere",2024-06-01T09:00:00Z\nassistant,Hello,2024-06-13T09:00:00Z\n'
SAVED = {
    "semicolons": 'sep=;\nrole;content;at\nuser;"Zoë, hi\nthere";01.06.2024 09:00\nassistant;Hello;13.06.2024 09:00\n',
    "a title": 'My chats, with content,,\n,,\nRole,Message,Time Stamp,\nUser,"Zoë, hi\nthere",6/1/2024 9:00 AM,\n'
    ",,\nASSISTANT,Hello,6/13/2024 9:00 AM,\n",
    "tabs": 'Date\tTime\tRole\tText\n1 June 2024\t09:00\tuser\t"Zoë, hi\nthere"\n13/06/2024\t09:00\tassistant\tHello\n',
    "numbers": 'role,content,at\nuser,"Zoë, hi\nthere",45444.375\nassistant,Hello,1718269200\n',
    "zones": 'role,content,at\nuser,"Zoë, hi\nthere","Sat, 01 Jun 2024 11:00:00 GMT+2"\n'
    "assistant,Hello,2024-06-13 09:00 UTC\n",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=list(SAVED))
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_reads_the_same_however_it_was_saved(read, text, encoding):
    assert [record.turn for record in read(text.replace("\n", "\r\n").encode(encoding))] == [
        record.turn for record in read(CLEAN)
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"Hi,01/02/2024", "--day-first"),
        (b"Hi,June 5", "not a whole date"),
        (b"Hi,2024-06-01 09:00 CST", "time zone"),
        (b"Zo\xeb,2024-06-01", "--encoding"),
        (b"Hi, there,2024-06-01", "more cells"),
        (b'"Hi,2024-06-01', "quotation mark"),
    ],
)
def test_what_is_ambiguous_is_reported_by_line_and_not_guessed(read, row, cause):
    records = read(b"content,at\nFine,2024-06-01\n" + row)
    assert (
        said(records) == [("user", "Fine")]
        and problems(records)[0].startswith("line 3: ")
        and cause in problems(records)[0]
    )


def test_an_option_settles_what_is_ambiguous(read):
    (record,) = read(b"content,at,mood\nZo\xeb,01/02/2024,fine", encoding="cp1252", day_first=True)
    assert (record.turn.content, record.turn.at.month, record.turn.metadata) == ("Zoë", 2, {"mood": "fine"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [("Dear diary", "documents add"), ({"format": "turnkeep"}, "turnkeep import"), (b"PK\x03\x04cut", "damaged")],
)
def test_a_file_of_another_kind_is_refused_with_what_to_do(read, content, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(content)


def test_of_a_zip_or_a_folder_only_the_chats_are_read_and_they_can_be_chosen(read, tmp_path):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("x/conversations-000.json", json.dumps([gpt("first-chat")]))
        archive.writestr("x/conversations-001.json", json.dumps([gpt("second-chat", gizmo_id="Garden")]))
        archive.writestr("x/message_feedback.json", '[{"content": "{}"}]')
    assert len(said(read(file.getvalue(), "export.zip"))) == 4
    (tmp_path / "settings.json").write_text('{"theme": "dark"}')
    (tmp_path / "empty.jsonl").touch()
    records = list(reading.read(tmp_path, reading.Options()))
    assert problems(records) == []
    assert [(chat.id, chat.messages, chat.preview) for chat in chats.outlines(records)][1] == (
        "second-chat",
        2,
        "Hello from second-chat",
    )
    assert (
        said(chats.selected(records, ["second"], None))
        == said(chats.selected(records, [], "garden"))
        == said(records)[2:]
    )
    with pytest.raises(NotFound, match="third"):
        chats.turns_of(records, "third")


def test_a_large_export_is_read_in_bounded_memory(tmp_path):
    conversation = gpt(padding="x" * 100_000)
    (file := tmp_path / "conversations.json").write_text(json.dumps({"conversations": [conversation] * 300}))
    tracemalloc.start()
    count = sum(bool(record.turn) for record in reading.read(file, reading.Options()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 600 and peak < file.stat().st_size / 4


KEYS = st.sampled_from(
    [
        *("id", "uuid", "mapping", "message", "parent", "author", "role", "content", "parts", "type", "text"),
        *("chat_messages", "sender", "create_time", "created_at", "current_node", "parentUuid"),
    ]
)
LEAVES = st.none() | st.booleans() | st.floats() | st.sampled_from(["user", "human", "text", "id", "tool_use", ""])
JSON = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=6), max_leaves=30
)


@given(st.dictionaries(KEYS, JSON), JSON)
def test_no_shape_of_an_export_crashes_a_reader(fields, inner):
    transcript = claude_code.Transcript("t")
    transcript.add({"type": "user", "uuid": "u", "message": inner} | fields)
    records = [
        *chatgpt.read("", {"mapping": {"id": inner}} | fields),
        *claude_ai.read("", {"chat_messages": [inner]} | fields),
        *transcript.read(""),
    ]
    assert all(record.turn or record.problem or record.left_out or record.attachment for record in records)


@given(
    st.lists(
        st.sampled_from(["# Title\n", "word " * 200, "A sentence. ", "\n", "\n\n", "```\n", "- item\n", "語" * 900])
    )
)
def test_sections_joined_give_the_text_back(parts):
    text = "".join(parts)
    found = sections.split(text)
    assert "".join(found) == (text if text.strip() else "") and all(
        len(sections.as_prose(one)) == len(one) for one in found
    )


def test_a_first_request_and_the_one_that_goes_on_from_it_are_one_chat(read):
    history = [
        {"role": role, "content": text} for role, text in (("user", "Hi"), ("assistant", "Yes?"), ("user", "Go"))
    ]
    records = read("\n".join(json.dumps({"messages": history[:length]}) for length in (1, 3)))
    assert len({record.chat.id for record in records}) == 1 and len({record.turn.id for record in records}) == 3
