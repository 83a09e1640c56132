"""The tools. A docstring is what a model reads to choose one."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, get_args
from uuid import UUID

from pydantic import Field

from turnkeep.mcp.session import choose_memory
from turnkeep_schemas.base import GLOBAL_CHANNEL, MAX_NAME_CHARS, as_name
from turnkeep_schemas.conversations import MCP_CONVERSATION
from turnkeep_schemas.errors import InvalidInput, NotFound
from turnkeep_schemas.facts import NamedEntity
from turnkeep_schemas.feedback import Correction, Sentiment
from turnkeep_schemas.recall import Kind
from turnkeep_schemas.steering import GoalStatus, TaskStatus

Answer = dict[str, Any]
User = Annotated[str | None, Field(description="Whose memory. Leave it out if the server has a default user.")]
Channel = Annotated[str, Field(description="A context such as a project or a group; seen together with _global.")]
Filter = Annotated[dict[str, Any] | None, Field(description="Only what was said in turns with this metadata.")]
OtherUsers = Annotated[list[str] | None, Field(description="More memories to search, such as a team's.")]
Node = Annotated[UUID, Field(description="The id of an entity or a fact, from another tool's result.")]

_BRIEF = {
    "id",
    "text",
    "subject",
    "kind",
    "status",
    "occurred_at",
    "ended_at",
    "channel",
    "files",
    "maybe_superseded_by",
}


def _briefly(facts: list[Any]) -> list[Answer]:
    return [fact.model_dump(include=_BRIEF, exclude_none=True) for fact in facts]


async def context(
    query: Annotated[str | None, Field(description="The user's message. Leave it out at the start.")] = None,
    user: User = None,
    channel: Channel = GLOBAL_CHANNEL,
    max_tokens: int | None = None,
    metadata: Filter = None,
    other_users: OtherUsers = None,
) -> Answer:
    """All that you should know to answer a message: standing instructions, what is due, and what bears on it.
    It also answers "where did we leave off?" and "what changed since Monday?"."""
    client, name = choose_memory(user)
    found = await client.get_context(
        name, query, channel=channel, max_tokens=max_tokens, metadata=metadata, other_users=other_users or []
    )
    return found.model_dump(exclude={"stable"})


async def recall(
    query: Annotated[str, Field(description="A question or a topic, in plain words.")],
    user: User = None,
    channel: Channel = GLOBAL_CHANNEL,
    k: int = 10,
    kinds: list[Kind] | None = None,
    as_of: Annotated[datetime | None, Field(description="Ask what was true at that time.")] = None,
    metadata: Filter = None,
    other_users: OtherUsers = None,
) -> Answer:
    """Search memory: facts, past turns, documents, strategies and insights, best first.
    Use it before answering anything about the user. A `superseded` item is no longer true."""
    client, name = choose_memory(user)
    found = await client.recall(
        name, query, channel=channel, k=k, kinds=kinds, as_of=as_of, metadata=metadata, other_users=other_users or []
    )
    return found.model_dump(exclude_defaults=True)


async def index(user: User = None, channel: Channel = GLOBAL_CHANNEL) -> Answer:
    """An overview for the start of a conversation: the user in a few lines, reminders that are due, the domains,
    and the most important entities and further facts, with their ids."""
    client, name = choose_memory(user)
    synopsis, due = await client.get_synopsis(name, channel=channel), await client.list_reminders(name, channel=channel)
    return {"synopsis": synopsis.text, "reminders": due.items, **dict(await client.get_index(name, channel=channel))}


async def expand(id: Node, user: User = None, channel: Channel = GLOBAL_CHANNEL) -> Answer:
    """Open an entity to see its facts, or a fact to see its entities and the words that it came from."""
    client, name = choose_memory(user)
    found = await client.expand_node(name, id, channel=channel)
    turns = [turn.model_dump(include={"id", "speaker", "role", "content", "at"}) for turn in found.turns]
    return dict(found) | {"facts": _briefly(found.facts), "turns": turns}


async def related(id: Node, user: User = None, channel: Channel = GLOBAL_CHANNEL, min_weight: float = 0) -> Answer:
    """What is one hop from an entity or a fact in the graph, weightiest first."""
    client, name = choose_memory(user)
    return {"items": (await client.list_neighbours(name, id, channel=channel, min_weight=min_weight)).items}


async def find_entities(name: str, user: User = None, channel: Channel = GLOBAL_CHANNEL) -> Answer:
    """Look up people, organizations, places and projects by a name that may be partial or misspelt, or by a role
    such as "my dentist". Gives their ids, closest first."""
    client, owner = choose_memory(user)
    try:
        found = await client.get_profile(owner, name=name, channel=channel, limit=1)
    except NotFound:
        return {"items": []}
    return {"items": [found.entity, *found.other_matches]}


async def profile(
    name: str,
    user: User = None,
    channel: Channel = GLOBAL_CHANNEL,
    as_card: Annotated[
        bool, Field(description="Arrange it as a dossier, with money, dates and promises first.")
    ] = False,
) -> Answer:
    """All that is known of one entity: summary, contact details, amounts, relations, timeline, facts and open tasks."""
    client, owner = choose_memory(user)
    if as_card:
        return dict(await client.get_dossier(owner, name=name, channel=channel))
    return (await client.get_profile(owner, name=name, channel=channel)).model_dump(exclude={"facts"})


async def challenge(claim: str, user: User = None, channel: Channel = GLOBAL_CHANNEL) -> Answer:
    """Test a claim or an assumption against memory. Gives the facts that oppose or qualify it, or `nothing`.
    Word it as the user would: "I live in Lisbon"."""
    client, name = choose_memory(user)
    return dict(await client.challenge(name, claim=claim, channel=channel))


async def connect(a: str, b: str, user: User = None, channel: Channel = GLOBAL_CHANNEL) -> Answer:
    """How two names or topics are connected: the entities and facts on a shortest bridge, or their closest approach."""
    client, name = choose_memory(user)
    return dict(await client.connect(name, a=a, b=b, channel=channel))


async def remember(
    text: Annotated[str, Field(description='One fact that can be read alone. "I" and "my" mean the user.')],
    user: User = None,
    channel: Channel = GLOBAL_CHANNEL,
    entities: Annotated[
        list[NamedEntity] | None, Field(description="What it is about; the first is its subject.")
    ] = None,
    kind: Annotated[str | None, Field(description="Such as preference, decision, goal or task.")] = None,
    tags: list[str] | None = None,
    supersedes: Annotated[UUID | None, Field(description="The id of a fact that this one replaces.")] = None,
    metadata: dict[str, Any] | None = None,
    expires_at: Annotated[datetime | None, Field(description="When to stop remembering it.")] = None,
) -> Answer:
    """Store a fact. If it contradicts an older one, that one is superseded, so there is no need to forget it first.
    The reply names what it outdated."""
    client, name = choose_memory(user)
    named = [entity.model_dump(exclude_defaults=True) for entity in entities or []]
    stored = await client.remember(
        name,
        text,
        entities=named,
        kind=kind,
        tags=tags or [],
        supersedes=supersedes,
        metadata=metadata or {},
        expires_at=expires_at,
        channel=channel,
        conversation=MCP_CONVERSATION,
        wait=True,
    )
    if not stored.fact:
        return {"accepted": True}
    outdated = {"superseded": _briefly(stored.superseded), "maybe_superseded": _briefly(stored.maybe_superseded)}
    return {"fact": _briefly([stored.fact])[0]} | {label: facts for label, facts in outdated.items() if facts}


async def correct(
    id: Annotated[UUID, Field(description="The fact that is wrong.")],
    text: Annotated[str, Field(description="What it should have said.")],
    user: User = None,
) -> Answer:
    """Correct a fact that was never true as it stands. For one that has only changed since, use `remember`."""
    client, name = choose_memory(user)
    return {"fact": _briefly([await client.edit_fact(name, id, text=text)])[0]}


async def forget(
    user: User = None,
    fact: Annotated[UUID | None, Field(description="One fact, by id. It goes at once.")] = None,
    about: Annotated[str | None, Field(description="Everything that holds this name or phrase.")] = None,
    permanent: Annotated[bool, Field(description="Erase for good, in place of the trash.")] = False,
    confirm: Annotated[bool, Field(description="With `about`: without it you only see what would go.")] = False,
    leave_out: Annotated[list[str] | None, Field(description="Ids from the preview, of items to keep.")] = None,
    with_namesakes: Annotated[bool, Field(description="Also take the people who only share the name.")] = False,
    sample_size: Annotated[int, Field(description="How many of the matches the preview lists.")] = 10,
) -> Answer:
    """Forget something because the user asks you to. Show them the preview and its warnings before you confirm."""
    client, name = choose_memory(user)
    if bool(fact) == bool(about):
        raise InvalidInput("Give either `fact` or `about`.")
    if fact:
        return dict(await client.delete_fact(name, fact, permanent=permanent))
    forgotten = await client.forget(
        name,
        about=about,
        permanent=permanent,
        confirm=confirm,
        leave_out=leave_out or [],
        with_namesakes=with_namesakes,
        sample_size=sample_size,
    )
    return dict(forgotten)


async def checkpoint(
    project: str,
    user: User = None,
    channel: Channel = GLOBAL_CHANNEL,
    state: Annotated[
        str | None, Field(description="What is done, what was decided and why, and what comes next.")
    ] = None,
    files: Annotated[list[str] | None, Field(description="Paths or URLs that matter to it.")] = None,
) -> Answer:
    """Save where a project stands, in place of its last checkpoint. Without `state`, read the last one to resume."""
    if not state:
        return {"project": project, "checkpoint": await _read_checkpoint(project, user, channel)}
    if not project:
        # A path cannot hold an empty name, so the service could not say what is wrong.
        raise InvalidInput.at("project", "must not be blank")
    client, name = choose_memory(user)
    found = await client.set_checkpoint(
        name, project, state=state, files=files, channel=channel, conversation=MCP_CONVERSATION, wait=True
    )
    if not found.fact:
        return {"project": project, "checkpoint": "It is being stored."}
    return {"project": project, "checkpoint": _briefly([found.fact])[0]}


async def _read_checkpoint(project: str, user: str | None, channel: str) -> Answer | str:
    """Return the last checkpoint, or say that there is none. Unlike the route, this refuses no name."""
    client, name = choose_memory(user)
    # Checkpoints are told apart by the beginning of the project's name, whatever its spacing.
    project = as_name(" ".join(project.split()))[:MAX_NAME_CHARS]
    if not channel.strip() or len(as_name(channel)) > MAX_NAME_CHARS:
        # No channel has such a name, so only the global checkpoint is in view.
        channel = GLOBAL_CHANNEL
    with suppress(NotFound):
        if project and (fact := (await client.get_checkpoint(name, project, channel=channel)).fact):
            return _briefly([fact])[0]
    return "There is none yet."


async def agenda(
    user: User = None,
    channel: Channel = GLOBAL_CHANNEL,
    id: Annotated[UUID | None, Field(description="A goal or a task whose status to set first.")] = None,
    status: GoalStatus | TaskStatus | None = None,
) -> Answer:
    """The user's goals and open tasks, with their due dates. To add one, `remember` it with that kind."""
    client, name = choose_memory(user)
    if bool(id) != bool(status):
        raise InvalidInput("Give both `id` and `status`, or neither.")
    if id and status in get_args(TaskStatus):
        await client.edit_task(name, id, status=status)
    elif id:
        await client.edit_goal(name, id, status=status)
    goals, tasks = (
        await client.list_goals(name, channel=channel),
        await client.list_tasks(name, channel=channel, status="open"),
    )
    return {"goals": goals.items, "tasks": tasks.items}


async def feedback(
    user: User = None,
    channel: Channel = GLOBAL_CHANNEL,
    conversation: Annotated[
        str, Field(description="The conversation that it is about, if it has an id.")
    ] = MCP_CONVERSATION,
    sentiment: Sentiment = "neutral",
    used: Annotated[list[UUID] | None, Field(description="Facts that you used; `sentiment` reweighs them.")] = None,
    corrections: Annotated[list[Correction] | None, Field(description="Facts that were wrong.")] = None,
    suggested_facts: Annotated[list[str] | None, Field(description="What memory should have known.")] = None,
) -> Answer:
    """Say which memories helped, which were wrong and what was missing, so that the next recall is better."""
    client, name = choose_memory(user)
    if conversation == MCP_CONVERSATION:
        # Feedback needs a conversation, and this one does not exist until a tool has written to it.
        await client.set_conversation(name, conversation, memory=True)
    logged = await client.log_feedback(
        name,
        conversation,
        channel=channel,
        sentiment=sentiment,
        used=used or [],
        corrections=corrections or [],
        suggested_facts=suggested_facts or [],
    )
    return dict(logged)
