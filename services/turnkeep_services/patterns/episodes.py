"""Tool traffic cut into episodes, and episodes grouped by kind of task. Pure."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from uuid import UUID

import numpy as np

from turnkeep_infra.models.embedders import Vector
from turnkeep_infra.postgres.json_values import ToolUseJson
from turnkeep_infra.postgres.queries.patterns import ToolTurnRow
from turnkeep_services.language import search_terms

_SAME_KIND_OF_TASK = 0.45
_NEAREST_GROUPS = 50


@dataclass
class Episode:
    """One request, the tools that were called for it, and how it ended."""

    task: UUID
    channel: UUID
    vector: Vector
    words: frozenset[str]
    at: datetime
    calls: list[ToolUseJson] = field(default_factory=list)
    turns: list[UUID] = field(default_factory=list)
    outcome: str | None = None

    @property
    def tools(self) -> tuple[str, ...]:
        """In order, with a tool that was called several times in a row named once."""
        return tuple(name for name, _ in groupby(call["name"] for call in self.calls))

    @property
    def succeeded(self) -> bool | None:
        """A reported outcome, else whether the last call worked. None if neither is known."""
        return self.outcome == "success" if self.outcome else self.calls[-1].get("ok")


def episodes(turns: Iterable[ToolTurnRow]) -> list[Episode]:
    """`turns` are in order, each with the request that it follows."""
    found: list[Episode] = []
    latest: dict[tuple[UUID, UUID], Episode] = {}
    for turn in turns:
        thread = (turn["conversation_id"], turn["channel_id"])
        episode = latest.get(thread)
        calls = [tool.copy() for tool in turn["tools"] if tool.get("name")]
        # "That worked, thanks" is no new task: an outcome without calls belongs to the calls before it.
        if calls and (not episode or episode.outcome or episode.task != turn["task_id"]):
            if turn["task_id"] is None or turn["task"] is None or turn["vector"] is None:
                latest.pop(thread, None)
                continue
            episode = latest[thread] = Episode(
                turn["task_id"], turn["channel_id"], turn["vector"].to_numpy(), task_words(turn["task"]), turn["at"]
            )
            found.append(episode)
        if not episode:
            continue
        episode.calls += calls
        for result in (tool for tool in turn["tools"] if not tool.get("name") and "ok" in tool):
            for call in episode.calls:
                if call.get("call_id") == result.get("call_id"):
                    call["ok"] = result["ok"]
        episode.outcome = turn["outcome"] or episode.outcome
        episode.turns.append(turn["id"])
        episode.at = turn["at"]
    return [episode for episode in found if episode.succeeded is not None]


def task_words(request: str) -> frozenset[str]:
    """Without names and numbers: a flight to Rome and a flight to Oslo are one kind of task."""
    general = re.sub(r"(?<=[\w,] )[A-Z]\S*|\S*[\d/@_]\S*", " ", request)
    return frozenset(search_terms.query_terms(general))


def by_kind_of_task(found: Sequence[Episode]) -> list[list[Episode]]:
    """Each joins the group in its channel whose first request is most like its own, in meaning and in words."""
    groups: list[list[Episode]] = []
    leaders = np.zeros((len(found), len(found[0].vector) if found else 0), np.float32)
    for episode in found:
        cosines = leaders[: len(groups)] @ episode.vector
        likeness = {
            int(at): (cosines[at] + _overlap(groups[at][0].words, episode.words)) / 2
            for at in np.argsort(-cosines, kind="stable")[:_NEAREST_GROUPS]
            if groups[at][0].channel == episode.channel
        }
        if likeness and max(likeness.values()) >= _SAME_KIND_OF_TASK:
            groups[max(likeness, key=likeness.__getitem__)].append(episode)
        else:
            leaders[len(groups)] = episode.vector
            groups.append([episode])
    return groups


def _overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
