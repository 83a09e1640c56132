"""Where a project stands. A checkpoint is a fact that replaces the project's last one."""

from turnkeep_schemas.base import GLOBAL_CHANNEL, MAX_NAME_CHARS
from turnkeep_schemas.checkpoints import Checkpoint, NewCheckpoint
from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.facts import FactQuery, NamedEntity, NewFact
from turnkeep_schemas.turns import Accepted
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.intake import accept
from turnkeep_services.lookup import facts


def _make_key(project: str) -> str:
    """Make the tag and the attribute that a project's checkpoints share. Stored facts hold it, so it cannot change.

    It comes from the name and not from the entity, since resolution may take "Skylark Mobile" for "Skylark".
    """
    name = " ".join(project.casefold().split())
    return f"checkpoint of {name}"[:MAX_NAME_CHARS]


def get_checkpoint(runtime: Runtime, user: str, project: str, channel: str) -> Checkpoint:
    """Return the project's latest checkpoint in this channel or in the global one."""
    query = FactQuery(tag=_make_key(project), newest_first=True)
    for fact in facts.list_facts(runtime, user, query, channel).items:
        if fact.channel in (channel, GLOBAL_CHANNEL):
            return Checkpoint(project=project, fact=fact)
    raise NotFound("This project has no checkpoint.")


def accept_checkpoint(runtime: Runtime, user: str, project: str, new: NewCheckpoint, origin: Origin) -> Accepted:
    """Accept a checkpoint as a turn. It replaces the last one once that turn is consolidated."""
    key = _make_key(project)
    fact = NewFact(
        id=new.id,
        text=new.state,
        entities=[NamedEntity(name=project, type="project")],
        kind="checkpoint",
        attribute=key,
        tags=[key],
        replaces=True,
        files=new.files,
        channel=new.channel,
        conversation=new.conversation,
    )
    return accept.accept_fact(runtime, user, fact, origin)


def get_checkpoint_of_turn(runtime: Runtime, user: str, project: str, turn: str, channel: str) -> Checkpoint:
    """Return the checkpoint that this turn became, even if a later one has replaced it."""
    found = facts.list_facts(runtime, user, FactQuery(status="all", turn=turn), channel).items
    return Checkpoint(project=project, fact=next(iter(found), None))
