"""The lean form of each tool's answer: plain lines for a model, which pays for every token.

A form takes the answer as JSON and yields lines. It leaves out empty fields, scores and spans, and gives an id
only if some tool takes it. Each line must begin with words of ours. `write_text` keeps each on one line, so
remembered text cannot begin a line and pose as an item.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from turnkeep.mcp.tools import Answer
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_services.language import date_wording

Lines = Iterator[str]
Form = Callable[[Answer], Lines]

_WORD = re.compile(r"\w+")
_ADDED_DATE = re.compile(r"\((?:the week of )?(?:\d{1,2} )?[A-Za-z]+ \d{4}\)")
_CONTACT_PARTS = ("phones", "emails", "links", "amounts")
_VERDICTS = {"opposed": "Memory opposes it:", "qualified": "Memory qualifies it:", "nothing": "Nothing opposes it."}


def write_text(form: Form, answer: Answer) -> str:
    return "\n".join(" ".join(line.split()) for line in form(answer)) or "Nothing found."


def write_item(text: str, *notes: str | None) -> str:
    """Write "- [note, note] text", without the notes that are empty."""
    if given := ", ".join(filter(None, notes)):
        return f"- [{given}] {text}"
    return f"- {text}"


def write_section(title: str, lines: Iterable[str]) -> Lines:
    """Yield the title and the lines, or nothing if there are no lines."""
    if lines := list(lines):
        yield f"{title}:"
        yield from lines


def _write_day(moment: str | None, precision: str | None = None, prefix: str = "") -> str | None:
    if not moment:
        return None
    when = datetime.fromisoformat(moment)
    if precision in (None, "minute", "day"):
        return f"{prefix}{when.date()}"
    return prefix + date_wording.write_date(when, precision)


def _note_standing(item: Answer) -> list[str | None]:
    """Note when an item is from, whether it still holds, and its channel. What is usual needs no note."""
    notes = [_write_day(item.get("at") or item.get("occurred_at"), item.get("precision"))]
    status = item.get("status", "current")
    if status == "superseded" and item.get("kind") in ("turn", "document"):
        notes.append("partly superseded")
    elif status != "current":
        notes.append(status)
    elif item.get("maybe_superseded_by"):
        notes.append("may be outdated")
    notes.append(_write_day(item.get("ended_at"), prefix="until "))
    if item.get("channel", GLOBAL_CHANNEL) != GLOBAL_CHANNEL:
        notes.append(f"in {item['channel']}")
    return notes


def _with_speaker(speaker: str | None, text: str) -> str:
    if speaker:
        return f"{speaker}: {text}"
    return text


def _write_fact(fact: Answer) -> str:
    text = fact["text"]
    if files := fact.get("files"):
        text += f" (files: {', '.join(files)})"
    return write_item(text, fact["id"], *_note_standing(fact))


def _write_entity(entity: Answer) -> str:
    text = entity["name"]
    if aliases := entity.get("aliases"):
        text += f" (also {', '.join(aliases)})"
    kind = "the user" if entity.get("is_user") else entity["type"]
    return write_item(text, entity["id"], kind, *entity.get("roles", ()))


def _write_intention(intention: Answer) -> str:
    text = _with_speaker(intention.get("speaker"), intention["text"])
    return write_item(text, intention["id"], intention["status"], _write_day(intention.get("due_at"), prefix="due "))


def write_context(answer: Answer) -> Lines:
    """The block is lean already, and its remembered texts are on one line each."""
    yield from answer["context"].splitlines()


def write_recall(answer: Answer) -> Lines:
    facts = [item for item in answer["items"] if item["kind"] == "fact"]
    for item in answer["items"]:
        kind, text = item["kind"], _with_speaker(item.get("speaker"), item["text"])
        if kind in ("fact", "entity"):
            kind += f" {item['id']}"
        if item["kind"] == "entity":
            text = item["subject"]
            if _says_more(item["text"], facts):
                text += f": {item['text']}"
        notes = _note_standing(item)
        if owner := item.get("user"):
            notes.append(f"memory of {owner}")
        if document := item.get("document"):
            notes.append(f"from {document['name']}")
            notes.append(document.get("page") and f"page {document['page']}")
        yield write_item(text, kind, *notes)
    if degraded := answer["degraded"]:
        yield f"This may be incomplete. Not available: {', '.join(degraded)}."


def write_index(answer: Answer) -> Lines:
    synopsis = answer["synopsis"]
    yield from write_section("Synopsis", synopsis.splitlines())
    yield from write_section("Reminders", map(_write_intention, answer["reminders"]))
    if domains := answer["domains"]:
        yield "Facts by domain: " + ", ".join(f"{domain['name']} {domain['facts']}" for domain in domains)
    yield from write_section("Entities", map(_write_entity, answer["entities"]))
    unsaid = [fact for fact in answer["facts"] if fact["name"].rstrip(".!") not in synopsis]
    yield from write_section("Other facts", (write_item(fact["name"], fact["id"]) for fact in unsaid))


def write_expansion(answer: Answer) -> Lines:
    yield from write_section("Entities", map(_write_entity, answer["entities"]))
    yield from write_section("Facts", map(_write_fact, answer["facts"]))
    yield from write_section("Said in", map(_write_message, answer["turns"]))


def _write_message(message: Answer) -> str:
    text = _with_speaker(message.get("speaker") or message["role"], message["content"])
    return write_item(text, _write_day(message.get("at")) or "undated")


def write_neighbours(answer: Answer) -> Lines:
    for node in answer["items"]:
        yield write_item(node["name"], f"{node['kind']} {node['id']}", node["relation"])


def write_entities(answer: Answer) -> Lines:
    yield from map(_write_entity, answer["items"])


def write_profile(answer: Answer) -> Lines:
    """Say each fact once, where the JSON has it in the summary, under its kind and on the timeline."""
    if "sections" in answer:
        yield from _write_card(answer)
        return
    facts = {fact["id"]: fact for of_kind in answer.get("facts_by_kind", {}).values() for fact in of_kind}
    facts |= {moment["id"]: moment for moment in answer.get("timeline", ())}
    tasks = {task["id"]: task for task in answer.get("open_tasks", ())}
    yield _write_entity(answer["entity"])
    if _says_more(answer.get("summary", ""), facts.values()):
        yield f"Summary: {answer['summary']}"
    if reading := answer.get("reading"):
        yield f"The user's reading: {reading}"
    for part in _CONTACT_PARTS:
        if unsaid := [detail["value"] for detail in answer.get(part, ()) if detail["fact"] not in facts]:
            yield f"{part.capitalize()}: {', '.join(unsaid)}"
    yield from write_section("Facts", (_write_fact(fact) for key, fact in facts.items() if key not in tasks))
    yield from write_section("Open tasks", map(_write_intention, tasks.values()))
    related = {relation["entity"]: relation["name"] for relation in answer.get("relations", ())}
    yield from write_section("Related", (write_item(name, key) for key, name in related.items()))
    yield from write_section("Other matches", map(_write_entity, answer.get("other_matches", ())))


def _says_more(summary: str, facts: Iterable[Answer]) -> bool:
    """Tell whether a summary has a word that the facts lack, such as one written by hand or naming a speaker."""
    said = {word for fact in facts for word in _WORD.findall(fact["text"].casefold())}
    return not said.issuperset(_WORD.findall(_ADDED_DATE.sub("", summary).casefold()))


def _write_card(card: Answer) -> Lines:
    yield write_item(card["name"], card["entity"], card["relationship"])
    for section in card["sections"]:
        lines = (write_item(line["text"], *line["facts"]) for line in section["lines"])
        # An LLM may have written the title, so it must not begin its line.
        yield from write_section(f"# {section['title']}", lines)


def write_challenge(answer: Answer) -> Lines:
    yield _VERDICTS[answer["verdict"]]
    for objection in answer["items"]:
        yield write_item(objection["text"], objection["id"], objection["reason"])


def write_connection(answer: Answer) -> Lines:
    if path := answer["path"]:
        yield "Path: " + " > ".join(stop["name"] for stop in path)
        yield from map(_write_fact, answer["facts"])
        return
    yield "There is no bridge."
    if closest := answer.get("closest"):
        yield from write_section("Closest facts", [_write_fact(closest["a"]), _write_fact(closest["b"])])


def write_remembered(answer: Answer) -> Lines:
    if "fact" not in answer:
        yield "It is being stored."
        return
    yield f"Stored as {answer['fact']['id']}."
    yield from write_section("It supersedes", map(_write_fact, answer.get("superseded", ())))
    yield from write_section("It probably outdates", map(_write_fact, answer.get("maybe_superseded", ())))


def write_forgotten(answer: Answer) -> Lines:
    counts = ", ".join(f"{kind} {count}" for kind, count in answer["counts"].items() if count)
    is_preview = not answer.get("confirmed", True)
    if not counts and not answer.get("matched"):
        yield "Nothing matched."
        return
    counts = counts or f"matches {answer['matched']}"
    fate = "erased for good" if answer["permanent"] else "moved to the trash"
    if is_preview:
        yield f"Nothing has changed yet. With `confirm`, these are {fate}: {counts}."
        yield from write_section("Among them", (write_item(item["text"], item["kind"]) for item in answer["sample"]))
    else:
        yield f"{fate.capitalize()}: {counts}."
    if answer.get("more"):
        yield "More is left. Ask again for the rest."


def write_checkpoint(answer: Answer) -> Lines:
    checkpoint = answer["checkpoint"]
    if isinstance(checkpoint, str):
        yield checkpoint
    else:
        yield _write_fact(checkpoint)


def write_agenda(answer: Answer) -> Lines:
    if not answer["goals"] and not answer["tasks"]:
        yield "There are no goals and no open tasks."
    yield from write_section("Goals", map(_write_intention, answer["goals"]))
    yield from write_section("Tasks", map(_write_intention, answer["tasks"]))


def write_feedback(answer: Answer) -> Lines:
    counts = {"used": len(answer["used"]), "corrected": len(answer["corrected"]), "suggested": answer["suggested"]}
    parts = [answer["sentiment"], *(f"{count} {name}" for name, count in counts.items() if count)]
    yield f"Noted: {', '.join(parts)}."


def write_transcripts(answer: Answer) -> Lines:
    for chat in answer["items"]:
        text = ": ".join(filter(None, (chat["title"], chat["preview"])))
        yield write_item(text, chat["id"], chat["project"], _write_day(chat.get("at")), f"{chat['messages']} messages")
    if answer["total"] > len(answer["items"]):
        yield f"These are the latest {len(answer['items'])} of {answer['total']}."


def write_transcript(answer: Answer) -> Lines:
    yield from map(_write_message, answer["messages"])
    if answer["total"] > len(answer["messages"]):
        yield f"These are {len(answer['messages'])} of {answer['total']} messages."
