"""A WhatsApp chat, saved as text. Its dates follow the phone's locale, and a message can span lines."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from turnkeep_schemas import ids
from turnkeep_schemas.errors import InvalidInput
from turnkeep_services.transfer.chat_history import records
from turnkeep_services.transfer.chat_history.json_values import NOT_UTF8, UNDECODED
from turnkeep_services.transfer.chat_history.records import Chat, Fields, Record
from turnkeep_services.transfer.chat_history.times import Spellings

_MARK = "\u200e"
_DATE = r"(?P<date>\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4})\.?"
_CLOCK = r"(?P<clock>\d{1,2}[:.]\d\d(?:[:.]\d\d)?)\s?(?P<half>[ap]\.?\s?m\.?)?"
# An iPhone puts the time in brackets. Android ends it with a dash.
_HEADING = re.compile(
    rf"[\ufeff\u200e\u200f]*\[?{_DATE},?\s(?:klo\s|à\s|às\s)?{_CLOCK}(?:\]\s|\s[-–]\s)", re.IGNORECASE
)
_SPEAKER = re.compile(r'([^:"“]{1,100}):(?:\s|$)')
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_PLACEHOLDER = re.compile(
    r"<[^<>\n]*>|null|(?:This message was|You) deleted(?: this message)?\.?|\A\S+\.\w{2,4} \([\w ]+\)"
    r"|(?:image|video|audio|sticker|GIF|document) omitted|Missed (?:voice|video) call"
)
_EDITED = re.compile(rf"(?:{_MARK}<[^<>\n]*>|<This message was edited>)$")


@dataclass
class _Message:
    time: str
    lines: list[str]


def recognises(beginning: str) -> bool:
    return bool(_HEADING.match(beginning.lstrip()))


def read(text: IO[str], day_first: bool | None) -> Iterator[Record]:
    messages = _split_messages(text)
    spellings = Spellings(day_first, lambda: (message.time for message in messages))
    said = [_read_message(message, spellings) for message in messages]
    # The file is often called `_chat.txt`, so the chat is known by how it begins.
    opening = next((message for message in said if message["content"]), {})
    chat = Chat(f"whatsapp:{ids.derive('chat', *opening.values())}", "whatsapp")
    repeats: Counter[tuple[object, ...]] = Counter()
    for message in said:
        repeats[essence := tuple(message.values())] += 1
        message["id"] = str(ids.derive("whatsapp", *essence, repeats[essence]))
    return records.of_speech("chat", chat, said)


def _split_messages(text: IO[str]) -> list[_Message]:
    messages: list[_Message] = []
    for line in text:
        if UNDECODED.search(line):
            raise InvalidInput(NOT_UTF8)
        if heading := _HEADING.match(line):
            half = re.sub(r"\W", "", heading["half"] or "")
            time = f"{heading['date']} {heading['clock'].replace('.', ':')} {half}"
            messages.append(_Message(time, [line[heading.end() :].rstrip()]))
        elif messages:
            messages[-1].lines.append(line.rstrip())
    return messages


def _read_message(message: _Message, spellings: Spellings) -> Fields:
    line, speaker, text = "\n".join(message.lines), "", ""
    if (named := _SPEAKER.match(message.lines[0])) and not line[named.end() :].startswith(_MARK):
        speaker = _DIRECTION_MARKS.sub("", named[1]).strip("~\u202f ")
        text = _DIRECTION_MARKS.sub("", _EDITED.sub("", line[named.end() :].strip())).strip()
        first, _, caption = text.partition("\n")
        text = caption.strip() if _PLACEHOLDER.fullmatch(first) else text
    return {"speaker": speaker, "content": text, "at": spellings.read(message.time)}
