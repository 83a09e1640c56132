"""What other memory systems have stored: Mem0's `get_all`, and the MCP memory server's file. Each becomes a fact."""

import re
from collections.abc import Iterator

from pydantic import ValidationError

from turnkeep_schemas import ids
from turnkeep_schemas.base import MAX_SENTENCE_CHARS
from turnkeep_schemas.claims import ENTITY_TYPES
from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.facts import NewFact
from turnkeep_schemas.turns import Turn
from turnkeep_services.transfer.chat_history import times
from turnkeep_services.transfer.chat_history.records import Chat, Fields, Record, as_object, as_objects, as_text

_MEM0, _MCP = Chat("mem0", "mem0"), Chat("mcp-memory", "mcp-memory")
_NAMES_OF_THE_USER = ("user", "default user", "the user", "me")
_TYPES = {"company": "organization", "organisation": "organization", "location": "place", "city": "place"}
_OPENS_WITH_A_VERB = re.compile(
    r"\A(?:Is|Has|Was|Does|Can|Will|[A-Z][a-z]+(?:[^su\W]s|ed)) (?!(?:is|are|was|were)\b)", re.IGNORECASE
)


def _list_mem0(value: Fields) -> list[Fields]:
    return as_objects(value.get("results") or value.get("memories")) or [value]


def is_mem0(value: Fields) -> bool:
    return any(isinstance(one.get("memory"), str) for one in _list_mem0(value)) or value.get("results") == []


def read_mem0(place: str, value: Fields) -> Iterator[Record]:
    memories = [] if value.get("results") == [] else _list_mem0(value)
    for number, memory in enumerate(memories, 1):
        text = as_text(memory.get("memory")).strip()
        fields = {name: memory.get(name) for name in ("agent_id", "run_id", "expiration_date")} | {
            # Mem0 changes a memory's text under its id, and a later import must then add the new text.
            "id": str(ids.derive("mem0", memory.get("id"), memory.get("user_id"), text)),
            "user": memory.get("user_id"),
            "role": memory.get("role") or ("assistant" if memory.get("attributed_to") == "assistant" else "user"),
            "speaker": memory.get("actor_id"),
            "content": text,
            "at": times.exported(memory.get("updated_at")) or times.exported(memory.get("created_at")),
            "metadata": {"source": "mem0", "mem0_id": memory.get("id")} | as_object(memory.get("metadata")),
        }
        yield _make_record(f"{place}, memory {number}", _MEM0, fields, {"tags": memory.get("categories") or []})
    yield from [Record(place, _MEM0, left_out="relations of Mem0's graph")] * len(as_objects(value.get("relations")))


def is_mcp_memory(value: Fields) -> bool:
    first = next(iter(as_objects(value.get("entities"))), value)
    return "entityType" in first or "relationType" in first


class Graph:
    """Gathers the whole file first, since a relation can come before the entities that give its types."""

    def __init__(self) -> None:
        self._entities: list[Fields] = []
        self._relations: list[Fields] = []

    def add(self, value: Fields) -> None:
        for record in as_objects(value.get("entities")) + as_objects(value.get("relations")) or [value]:
            (self._relations if "relationType" in record else self._entities).append(record)

    def read(self, place: str) -> Iterator[Record]:
        types = {_spell_out(one.get("name")): _spell_out(one.get("entityType")).lower() for one in self._entities}
        for number, entity in enumerate(self._entities, 1):
            name, listed = _spell_out(entity.get("name")), entity.get("observations")
            if not name:
                yield Record(f"entity {number}", _MCP, problem="name: Field required")
                continue
            observations = (
                [text.strip() for text in listed if as_text(text).strip()] if isinstance(listed, list) else []
            )
            for text in observations or [f"{name} ({types[name]})"]:
                yield _make_graph_record(f"entity {number}", _add_subject(name, text), [name], types)
        for number, relation in enumerate(self._relations, 1):
            source, verb, target = (_spell_out(relation.get(part)) for part in ("from", "relationType", "to"))
            if source and verb and target:
                verb = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", verb).lower()
                text = f"{_call(source)} {verb} {_call(target)}"
                yield _make_graph_record(f"relation {number}", text, [source, target], types, verb)
            else:
                yield Record(f"relation {number}", _MCP, problem="a relation needs `from`, `relationType` and `to`")


def _spell_out(name: object) -> str:
    return as_text(name).replace("_", " ").strip()


def _is_the_user(name: str) -> bool:
    return name.lower() in _NAMES_OF_THE_USER


def _call(name: str) -> str:
    return "User" if _is_the_user(name) else name


def _add_subject(name: str, observation: str) -> str:
    """An observation is filed under its entity, and often does not name it: "Speaks Spanish"."""
    name = _call(name)
    if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", observation, re.IGNORECASE):
        return observation
    if _OPENS_WITH_A_VERB.match(observation):
        return f"{name} {observation[0].lower()}{observation[1:]}"
    return f"{name}: {observation}"


def _make_graph_record(place: str, text: str, names: list[str], types: dict[str, str], relation: str = "") -> Record:
    kinds = {name: _TYPES.get(types.get(name, ""), types.get(name, "")) for name in names if not _is_the_user(name)}
    entities = [{"name": name, "type": kind if kind in ENTITY_TYPES else "thing"} for name, kind in kinds.items()]
    # The first entity given is the subject, so a fact about the user leaves its names to be read from its text.
    details = {} if _is_the_user(names[0]) else {"entities": entities, "relation": relation or None}
    fields = {"id": str(ids.derive("mcp-memory", text)), "content": text, "metadata": {"source": _MCP.format}}
    return _make_record(place, _MCP, fields, details)


def _make_record(place: str, chat: Chat, fields: Fields, details: Fields) -> Record:
    try:
        turn = Turn.model_validate(fields | {"conversation": chat.id})
        # What an assistant said is no fact about the user, and a whole page is not one fact.
        if turn.role != "user" or len(turn.content) > MAX_SENTENCE_CHARS:
            return Record(place, chat, turn)
        shared = turn.model_dump(include={"id", "conversation", "speaker", "at", "metadata", "expires_at"})
        return Record(place, chat, turn, fact=NewFact(text=turn.content, **shared, **details))
    except ValidationError as error:
        return Record(place, chat, problem=str(InvalidInput.from_validation(error.errors())))
