"""The chats of coding agents, chat apps and messengers, and other systems' memories."""

import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.histories import problems, said
from turnkeep_schemas.errors import InvalidInput


def lines(*values):
    return "\n".join(map(json.dumps, values))


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str | bytes) else json.dumps(content))
    return file.getvalue()


def voices(records):
    return [(r.turn.speaker, r.turn.content, f"{r.turn.at:%Y-%m-%d %H:%M}") for r in records if r.turn]


def codex(kind, **payload):
    return {"timestamp": "2024-06-01T09:00:00Z", "type": kind, "payload": payload}


CODEX = [
    codex("session_meta", id="s", cwd="/garden"),
    codex("response_item", type="message", role="user", content=[{"text": "<environment_context>x"}]),
    codex("response_item", type="message", role="user", content=[{"text": "Hi"}]),
    codex("event_msg", type="user_message", message="Hi"),
    codex("event_msg", type="agent_message", message="Hello"),
    codex("response_item", type="message", role="assistant", content=[{"text": "Hello"}]),
    codex("event_msg", type="user_message", message="Undone"),
    codex("event_msg", type="thread_rolled_back", num_turns=1),
    codex("compacted", replacement_history=[{"role": "user", "content": "Hi"}]),
]
GEMINI_HEADING = {"sessionId": "s", "projectHash": "p"}
GEMINI = [{"id": "1", "type": "user", "content": [{"text": "Hi"}]}, {"id": "2", "type": "gemini", "content": "Hello"}]
LIBRECHAT = {
    "messageId": "1",
    "isCreatedByUser": True,
    "text": "Hi",
    "user": "an account",
    "children": [
        {"messageId": "2", "isCreatedByUser": False, "text": "Redone", "createdAt": "2024-06-01T09:00:00Z"},
        {
            "messageId": "3",
            "isCreatedByUser": False,
            "content": [{"type": "think", "think": "Hmm"}, {"type": "text", "text": "Hello"}],
            "createdAt": "2024-06-01T09:01:00Z",
        },
    ],
}
WEBUI = {
    "a": {"role": "user", "content": "Hi", "timestamp": 1717232400},
    "b": {"parentId": "a", "role": "assistant", "content": '<details type="reasoning">Hmm</details>\nHello'},
    "c": {"parentId": "a", "role": "assistant", "content": "Redone"},
}
SHAREGPT = {
    "id": "s",
    "conversations": [
        {"from": "system", "value": "Obey"},
        {"from": "human", "value": "Hi"},
        {"from": "gpt", "value": "Hello"},
    ],
}
QUEUED = {"type": "attachment", "sessionId": "s", "attachment": {"type": "queued_command", "prompt": "Hi"}}
EXCHANGES = {
    "Codex": lines(*CODEX),
    "Codex without events": lines(*(record for record in CODEX if record["type"] != "event_msg")),
    "Gemini CLI": lines(
        GEMINI_HEADING,
        {"$set": {"messages": [{"id": "0", "type": "user", "content": "<session_context>x"}]}},
        *GEMINI,
        GEMINI[1],
        {"$set": {"messages": [message | {"id": f"new {message['id']}"} for message in GEMINI]}},
        {"id": "3", "type": "user", "content": "Undone"},
        {"$rewindTo": "3"},
        {"id": "4", "type": "info", "content": "Updated"},
    ),
    "Gemini CLI as one object": GEMINI_HEADING | {"messages": GEMINI},
    "LibreChat": {"conversationId": "c", "messages": [LIBRECHAT]},
    "Open WebUI": [{"id": "c", "chat": {"history": {"currentId": "b", "messages": WEBUI}}}],
    "ShareGPT": [SHAREGPT],
    "ShareGPT alone": SHAREGPT,
    "ShareGPT as lines": lines(SHAREGPT),
    "a queued prompt": lines(
        QUEUED | {"uuid": "1"},
        QUEUED | {"uuid": "2", "attachment": QUEUED["attachment"] | {"origin": {"kind": "peer"}}},
        {"type": "assistant", "uuid": "3", "sessionId": "s", "message": {"content": "Hello"}},
    ),
    "a sender that is a role": [{"sender": "user", "text": "Hi"}, {"sender": "Bot", "text": "Hello"}],
    "a zip in a zip": zipped(
        {
            "Activity/Files.zip": zipped({"upload.csv": "content\nNot said"}),
            "Activity/Conversations.zip": zipped({"conversations.json": [SHAREGPT]}),
        }
    ),
}


@pytest.mark.parametrize("content", EXCHANGES.values(), ids=list(EXCHANGES))
def test_only_what_was_said_is_read(read, content):
    records = read(content)
    assert said(records) == [("user", "Hi"), ("assistant", "Hello")] and problems(records) == []
    assert {record.turn.user for record in records if record.turn} == {None}
    assert [record.turn for record in read(content)] == [record.turn for record in records]


TELEGRAM = [
    {"id": 1, "type": "service", "date_unixtime": "1717232400", "actor": "Zoë", "text": ""},
    {
        "id": 2,
        "date_unixtime": "1717232400",
        "from": "Zoë",
        "text": ["I keep ", {"type": "bold", "text": "bees"}, "\nat home"],
    },
    {"id": 3, "date_unixtime": "1718269200", "from": "Ivo", "text": "Nice"},
]
MESSENGERS = {
    "Telegram": {"id": 7, "name": "Ivo", "messages": TELEGRAM},
    "all of Telegram": {"about": "x", "chats": {"list": [{"id": 7, "messages": TELEGRAM}]}},
    "all of Telegram on a line": lines({"chats": {"list": [{"id": 7, "messages": TELEGRAM}]}}),
    "WhatsApp on an iPhone": "[6/1/24, 9:00:00\u202fAM] Zoë: \u200eMessages are encrypted.\r\n"
    "[6/1/24, 9:00:10\u202fAM] Zoë: I keep bees\r\n"
    "at home\r\n\u200e[6/1/24, 9:01:00 AM] Zoë: \u200eimage omitted\r\n"
    "[6/13/24, 9:00:00 AM] Ivo: Nice \u200e<This message was edited>",
    "WhatsApp on Android": zipped(
        {
            "Chat.txt": "01/06/2024, 09:00 - Ivo added Zoë\n01/06/2024, 09:00 - Zoë: I keep bees\nat home\n"
            "01/06/2024, 09:05 - Zoë: <Media omitted>\n13/06/2024, 9:00 a. m. - Ivo: Nice\n"
        }
    ),
    "Slack": zipped(
        {
            "users.json": [{"id": "U1", "profile": {"real_name": "Zoë"}}, {"id": "U2", "name": "Ivo"}],
            "channels.json": [{"id": "C1", "name": "general"}],
            "general/2024-06-01.json": [
                {"type": "message", "subtype": "channel_join", "user": "U1", "ts": "1717232399.1", "text": "joined"},
                {"type": "message", "user": "U1", "ts": "1717232400.000200", "text": "I keep <#C1|bees>\nat home"},
            ],
            "general/2024-06-13.json": [{"type": "message", "user": "U2", "ts": "1718269200.1", "text": "Nice"}],
        }
    ),
    "Messenger": {
        "messages": [
            {"sender_name": "Ivo", "timestamp_ms": 1718269200000, "content": "Nice"},
            {"sender_name": "ZoÃ«", "timestamp_ms": 1717232400000, "content": "I keep bees\nat home"},
        ]
    },
}


@pytest.mark.parametrize("content", MESSENGERS.values(), ids=list(MESSENGERS))
def test_people_keep_their_names_and_times(read, content):
    records = read(content)
    assert voices(records) == [("Zoë", "I keep bees\nat home", "2024-06-01 09:00"), ("Ivo", "Nice", "2024-06-13 09:00")]
    assert problems(records) == [] and len({record.chat for record in records if record.turn}) == 1


def test_telegrams_ids_may_repeat_between_chats(read):
    records = read({"chats": {"list": [{"id": chat, "messages": TELEGRAM} for chat in (7, 8)]}})
    assert len({record.turn.id for record in records if record.turn}) == 4


def test_whatsapps_dates_are_not_guessed_and_a_repeat_is_kept(read):
    text = "01/02/24, 09:00 - Ivo: ok\n" * 2
    with pytest.raises(InvalidInput, match="--day-first"):
        read(text)
    records = read(text, day_first=True)
    assert [record.turn.at.month for record in records] == [2, 2] and records[0].turn.id != records[1].turn.id


def test_the_mcp_memory_servers_observations_get_their_subject(read):
    records = read(
        lines(
            {"type": "relation", "from": "Ivo_Lind", "to": "Norvik", "relationType": "works_at"},
            {"type": "entity", "name": "Ivo_Lind", "entityType": "Person", "observations": ["Speaks Czech", "Age: 40"]},
            {"type": "entity", "name": "Norvik", "entityType": "company", "observations": ["Norvik is in Bergen"]},
            {"type": "entity", "name": "default_user", "entityType": "person", "observations": ["Lives in Oslo"]},
        )
    )
    assert [(record.fact.text, [entity.type for entity in record.fact.entities]) for record in records] == [
        ("Ivo Lind speaks Czech", ["person"]),
        ("Ivo Lind: Age: 40", ["person"]),
        ("Norvik is in Bergen", ["organization"]),
        ("User lives in Oslo", []),
        ("Ivo Lind works at Norvik", ["person", "organization"]),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([{"question": "Hi", "answer": "Hello"}] * 2000, "none of the formats.*Telegram"),
        ({"messages": [{"author": {"name": "Ivo"}, "content": "Hi"}]}, "none of the formats"),
        ([{"text": "Hi", "isUser": False}], "none of the formats"),
        ({"data_files": [{"filename": "conversations-000.zip", "export_url": "https://x.example/1"}]}, "download"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_in_one_sentence(read, content, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(content)


KEYS = (
    "type payload messages children isCreatedByUser chat history conversations from value text date_unixtime ts user "
)
KEYS += (
    "sender_name results memory entityType relationType observations name sessionId projectHash $set content id role"
)
SHAPES = st.recursive(
    st.sampled_from([None, True, 1, "", "x", "message", "event_msg", "user"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=6),
)


@given(shape=st.dictionaries(st.sampled_from(KEYS.split()), SHAPES, max_size=5), at=st.integers(0, 20))
def test_no_shape_crashes_a_reader(read, shape, at):
    models = [*CODEX, *GEMINI, SHAREGPT, QUEUED, {"messages": [LIBRECHAT | shape]}, {"messages": [TELEGRAM[1] | shape]}]
    models += [{"memory": "x"}, {"entityType": "x"}, {"type": "message", "ts": "1"}, {"chat": {"messages": [shape]}}]
    try:
        records = read(lines(GEMINI_HEADING if at == 9 else {}, models[at % len(models)] | shape))
    except InvalidInput as error:
        assert str(error).startswith("Cannot read")
    else:
        assert all(record.turn or record.problem or record.left_out for record in records)


def test_a_whatsapp_chat_with_non_breaking_spaces_is_read(read):
    records = read("[13/06/2024,\u00a009:05:00]\u00a0Ivo:\u00a0I keep bees\n")
    assert voices(records) == [("Ivo", "I keep bees", "2024-06-13 09:05")]


def test_a_mem0_file_whose_first_memory_is_blank_gives_the_others(read):
    assert said(read({"results": [{"id": "1", "memory": None}, {"id": "2", "memory": "Keeps bees"}]})) == [
        ("user", "Keeps bees")
    ]
