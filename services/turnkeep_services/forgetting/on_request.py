"""Carries out what a speaker asks in a turn: "don't remember this", "please forget my phone number".

Everything goes to the trash, from where a person can bring it back.
"""

import re
from collections.abc import Iterable
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.forget_requests import FreshTurnRow
from turnkeep_services.core.change import Change
from turnkeep_services.extraction.screening import read_requests
from turnkeep_services.extraction.utterance import CONTEXT_TURNS
from turnkeep_services.forgetting import request_matching, trash
from turnkeep_services.forgetting.selection import Selection
from turnkeep_services.language import forget_requests
from turnkeep_services.language.forget_requests import ForgetRequest

_ASKS_TO_RECALL = re.compile(r"\b(?:remember|recall)\b[^.!?]{0,200}\?", re.IGNORECASE)
# Each one is held against every fact, under the user's lock.
_MOST_REQUESTS = 20
_OFF_THE_RECORD = "the speaker asked for it not to be remembered"


def load_fresh_turns(change: Change, turns: Iterable[UUID]) -> list[FreshTurnRow]:
    """Load those that were never consolidated. Call it before their claims are saved.

    A request is carried out only that first time, so reading a turn again cannot undo a restore.
    """
    return change.tx.rows(queries.forget_requests.fresh_turns, ids=list(turns), reach=CONTEXT_TURNS)


def honour_requests(change: Change, turns: list[FreshTurnRow]) -> None:
    """Call it once the turns' facts are derived, since a request can mean a fact of the same batch."""
    requests = _Requests(change)
    for turn in turns:
        if turn["role"] == "user":
            requests.read_user_turn(turn)
        else:
            requests.read_reply(turn)
    if requests.chosen != Selection():
        trash.move(change, requests.chosen)


class _Requests:
    def __init__(self, change: Change) -> None:
        self._change = change
        self.chosen = Selection()

    def read_user_turn(self, turn: FreshTurnRow) -> None:
        requests = read_requests(turn["content"])
        if turn["last_id"] and _has_target(read_requests(turn["last_content"] or ""), "next_turn"):
            # The announcement goes too, or it would stand just before the turn after this one.
            self._withhold(turn, [turn["last_id"], turn["id"]])
        elif _has_target(requests, "this_turn"):
            self._withhold(turn, [turn["id"]])
        if back := [request for request in requests if request.target == "last_turn"]:
            self._withhold_last_turn(turn, back[0])
        if about_facts := [request for request in requests if request.words]:
            self._forget_facts(turn, about_facts)

    def read_reply(self, turn: FreshTurnRow) -> None:
        """The assistant's reply to words that are off the record goes with them, if it repeats any."""
        said = turn["last_content"] or ""
        went_earlier = turn["last_is_trashed"] and _has_target(read_requests(said), "this_turn")
        if (went_earlier or turn["last_id"] in self.chosen.turns) and _repeats(turn["content"], said):
            self._withhold(turn, [turn["id"]])

    def _withhold_last_turn(self, turn: FreshTurnRow, request: ForgetRequest) -> None:
        if not turn["last_id"]:
            return
        between = self._change.tx.rows(queries.forget_requests.turns_between, first=turn["last_id"], last=turn["id"])
        if request.may_be_an_answer and between and _ASKS_TO_RECALL.search(between[-1]["content"]):
            return
        said = turn["last_content"] or ""
        replies = [row["id"] for row in between if row["role"] == "assistant" and _repeats(row["content"], said)]
        self._withhold(turn, [turn["last_id"], *replies])

    def _withhold(self, asking: FreshTurnRow, turns: list[UUID]) -> None:
        self.chosen.turns.update(turns)
        self._change.trail.add("forget.requested", turn=asking["id"], reason=_OFF_THE_RECORD, turns=len(turns))

    def _forget_facts(self, turn: FreshTurnRow, requests: list[ForgetRequest]) -> None:
        offered = self._change.tx.rows(queries.forget_requests.said_before, turn=turn["id"])
        facts: set[UUID] = set()
        for request in requests[:_MOST_REQUESTS]:
            facts.update(fact["id"] for fact in request_matching.match_facts(request, offered))
        self.chosen.facts.update(facts)
        reason = "the speaker asked for it to be forgotten" if facts else "no fact clearly matches the request"
        self._change.trail.add("forget.requested", turn=turn["id"], reason=reason, facts=sorted(facts))
        says_more = forget_requests.read_content_words(forget_requests.blank_requests(turn["content"], requests))
        if facts and not says_more and _has_target(requests, "topic"):
            # "Forget that I have asthma" would itself be recalled, and say it again.
            self.chosen.turns.add(turn["id"])


def _has_target(requests: list[ForgetRequest], target: forget_requests.Target) -> bool:
    return any(request.target == target for request in requests)


def _repeats(reply: str, said: str) -> bool:
    told = forget_requests.read_content_words(forget_requests.blank_requests(said, read_requests(said)))
    return not told.isdisjoint(forget_requests.read_content_words(reply))
