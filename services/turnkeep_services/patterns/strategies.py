"""Strategies: which sequence of tools has worked, how often, for which kind of task."""

from collections.abc import Iterable
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction, as_json
from turnkeep_infra.postgres.queries.patterns import NewStrategyRow, StrategyRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL, Page, Paging
from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.patterns import OUTCOMES_CONVERSATION, NewOutcome, Strategy
from turnkeep_schemas.turns import Accepted, ToolUse, Turn, TurnBatch
from turnkeep_services.core import paging
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import Change
from turnkeep_services.core.masking import masked
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.intake import accept
from turnkeep_services.language.hidden_text import remove_hidden
from turnkeep_services.patterns import episodes

_LATEST_TURNS = 10_000


def learn_strategies(change: Change) -> int:
    """Count everything again from the turns, so that a second run adds nothing. Returns how many changed."""
    turns = change.tx.rows(queries.patterns.tool_turns, model=change.runtime.settings.vector_space, limit=_LATEST_TURNS)
    rows: list[NewStrategyRow] = []
    for group in episodes.by_kind_of_task(episodes.episodes(reversed(turns))):
        for tools in dict.fromkeys(episode.tools for episode in group):
            alike = [episode for episode in group if episode.tools == tools]
            successes = sum(bool(episode.succeeded) for episode in alike)
            rows.append(
                {
                    "id": ids.derive("strategy", group[0].task, tools),
                    "channel_id": group[0].channel,
                    "task_id": group[0].task,
                    "tools": tools,
                    "successes": successes,
                    "failures": len(alike) - successes,
                    "turn_ids": list(dict.fromkeys(episode.task for episode in alike))[-20:],
                    "last_at": alike[-1].at,
                }
            )
    (changed,) = change.tx.column(queries.patterns.set_strategies, rows=as_json(rows))
    return changed


def report_outcome(runtime: Runtime, name: str, outcome: NewOutcome, origin: Origin) -> Accepted:
    """A reported outcome is a turn too, and is kept, exported and erased like one."""
    if bool(outcome.task) != bool(outcome.tools) or (
        not outcome.task and outcome.conversation == OUTCOMES_CONVERSATION
    ):
        raise InvalidInput.at(
            "task", "give `task` and `tools`, or else the `conversation` whose tool calls it is about"
        )
    with runtime.db.autocommit() as tx:
        latest = tx.value(
            queries.conversations.latest_channel, id=ids.conversation_id(ids.user_id(name), outcome.conversation)
        )
    turn = Turn(
        **outcome.model_dump(include={"id", "at", "conversation", "outcome"}),
        channel=outcome.channel
        or (None if outcome.conversation == OUTCOMES_CONVERSATION else latest)
        or GLOBAL_CHANNEL,
        role="developer",
        content=outcome.task or "",
        tools=[ToolUse(name=tool) for tool in outcome.tools],
    )
    return accept.accept_batch(runtime, name, TurnBatch(turns=[turn]), origin)


def by_ids(tx: Transaction, wanted: Iterable[UUID]) -> dict[UUID, StrategyRow]:
    rows = tx.rows(queries.patterns.strategies, ids=list(wanted), after=paging.FIRST_ID, limit=None)
    return {row["id"]: row for row in rows}


def wording(row: StrategyRow) -> str:
    tries = row["successes"] + row["failures"]
    task = remove_hidden(row["task"])
    return f"For a task like “{task}”: {' → '.join(row['tools'])} worked {row['successes']} of {tries} times."


@masked
def list_strategies(runtime: Runtime, name: str, query: Paging) -> Page[Strategy]:
    (after,) = paging.read_cursor(query.cursor, paging.FIRST_ID)
    with runtime.db.autocommit(user=ids.user_id(name)) as tx:
        return paging.make_page(
            Strategy, tx.rows(queries.patterns.strategies, ids=None, after=after, limit=query.limit + 1), query, "id"
        )
