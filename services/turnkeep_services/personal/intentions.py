"""Which facts are goals and tasks, and what later facts say became of them. Pure."""

import re
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from dateutil.relativedelta import relativedelta

from turnkeep_infra.postgres.queries.intentions import SaidFactRow
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.steering import Labels
from turnkeep_services.language import date_parsing, date_wording, search_terms, wordlists
from turnkeep_services.memory.contradiction.passing import PASSED

_WORDING = {name: wordlists.pattern("agenda", name) for name in ("goal", "task", "dated_task")}
_CUES = {name: wordlists.pattern("agenda", name) for name in ("resumed", "abandoned", "blocked", "finished")}
_STATE_OF = re.compile(r"(?:\b(?:is|are|was|were|been|got)|['’]s) (?:\w+ )?$")
_EMPTY = {
    stem
    for word in search_terms.STOP_WORDS | wordlists.words("agenda", "filler")
    for stem in search_terms.text_terms(word)
}
_STATUS = {
    "goal": {
        None: "active",
        "finished": "completed",
        "abandoned": "abandoned",
        "blocked": "blocked",
        "resumed": "active",
    },
    "task": {None: "open", "finished": "done", "abandoned": "done", "resumed": "reopened"},
}
_PERIODS = {
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "season": relativedelta(months=3),
    "year": relativedelta(years=1),
    "decade": relativedelta(years=10),
}


class TrackedFact(SaidFactRow):
    """A goal or a task, with what became of it."""

    status: str
    because: UUID | None
    """The later fact that gave it this status."""
    due_at: datetime | None


def kind_of(fact: SaidFactRow) -> str | None:
    """By the kind that it was given, or else by its wording."""
    if fact["kind"] in _STATUS:
        return fact["kind"]
    if fact["negated"] or fact["tense"] == "past" or "kind" in fact["labels"]:
        return None
    if _WORDING["task"].search(fact["text"]) or (fact["precision"] and _WORDING["dated_task"].search(fact["text"])):
        return "task"
    return "goal" if _WORDING["goal"].search(fact["text"]) else None


def _due(fact: SaidFactRow, when: date_parsing.When | None, labels: Labels) -> datetime | None:
    """On the day that is named, or on the last day of a longer period."""
    if labels.due_at:
        return None if isinstance(labels.due_at, str) else labels.due_at
    own = date_wording.to_local_time(fact["occurred_at"], fact["utc_offset"]), fact["precision"]
    start, precision = own if fact["precision"] else (when.moment, when.precision) if when else (None, None)
    return start + _PERIODS[precision] - relativedelta(days=1) if start and precision in _PERIODS else start


def _core(text: str, when: date_parsing.When | None) -> list[str]:
    """The verb and what it is done to, as stems."""
    text = text[: when.start] + text[when.end :] if when else text
    for wording in _WORDING.values():
        text = wording.sub("", text)
    return [stem for stem in search_terms.text_terms(date_parsing.CLOCK.sub("", text)) if stem not in _EMPTY]


def _tells_of(core: set[str], with_its_verb: bool, later: SaidFactRow, cue: str, found: re.Match[str]) -> bool:
    """Whether the cue is said of the thing to be done: "Anna finished her thesis" ends no call to Anna."""
    before, after = later["text"][: found.start()], later["text"][found.end() :]
    subject, rest = ([stem for stem in search_terms.text_terms(part) if stem not in _EMPTY] for part in (before, after))
    if _STATE_OF.search(before) and subject and core.issuperset(subject):
        return not after.startswith(" with ")
    return bool(later["about_its_speaker"]) and (cue != "finished" or with_its_verb or core.issuperset(rest[:1]))


def _news(core: list[str], has_verb: bool, later: SaidFactRow, its_words: set[str]) -> str | None:
    verb, about = (core[0], set(core[1:] or core)) if has_verb else (None, set(core))
    if not about <= its_words or kind_of(later):
        return None
    for cue, pattern in _CUES.items():
        if found := pattern.search(later["text"]):
            denied = later["negated"] and cue in ("finished", "blocked")
            return cue if not denied and _tells_of(set(core), verb in its_words, later, cue, found) else None
    if later["negated"]:
        return "abandoned" if later["tense"] == "future" and verb in its_words else None
    return "finished" if later["tense"] == "past" and later["about_its_speaker"] and verb in its_words else None


def tracked(facts: Sequence[SaidFactRow], view: str) -> list[TrackedFact]:
    """`facts` are in the order in which they were last said. News from another channel counts only in its `view`."""
    # The relation holds the verb as the dictionary has it: "send" for "sent".
    stems = [set(search_terms.text_terms(f"{fact['text']} {fact['relation']}")) for fact in facts]
    found: list[TrackedFact] = []
    done: set[tuple[str | None, ...]] = set()
    for place, fact in enumerate(facts):
        if not (kind := kind_of(fact)):
            continue
        labels = Labels.model_validate(fact["labels"])
        when = date_parsing.find(
            fact["text"], date_wording.to_local_time(fact["first_said_at"], fact["utc_offset"]), "future"
        )
        core, has_verb = _core(fact["text"], when), " due" not in fact["text"]
        status, because, learned_at = _STATUS[kind][None], None, None
        for at, other in enumerate(facts) if core else ():
            if other["said_at"] < fact["first_said_at"] or other["speaker"] != fact["speaker"]:
                continue
            if other["channel"] not in (fact["channel"], GLOBAL_CHANNEL, view):
                continue
            if at == place and status not in ("open", "active"):
                # Said again after the news.
                status, because, learned_at = _STATUS[kind]["resumed"], None, fact["accepted_at"]
            elif (at > place or other["said_at"] > fact["first_said_at"]) and (
                news := _news(core, has_verb, other, stems[at])
            ) in _STATUS[kind].keys() - {None}:
                status, because, learned_at = _STATUS[kind][news], other["id"], other["accepted_at"]
        # Time alone finishes nothing: a task whose week is over is overdue.
        if fact["validity"] == "ended" and fact["reason"] != PASSED and status == _STATUS[kind][None]:
            status, because = _STATUS[kind]["abandoned"], fact["superseded_by"]
        # Doing a task outdates its fact, so saying it again makes a new one.
        task = (fact["speaker"], fact["channel"], *core)
        if status == "open" and task in done:
            status = "reopened"
        elif status == "done" and core and fact["validity"] == "ended":
            done.add(task)
        if labels.progress in _STATUS[kind].values() and labels.progress_at:
            said_again = labels.progress == "done" and fact["accepted_at"] > labels.progress_at
            if not learned_at or learned_at <= labels.progress_at:
                status, because = "reopened" if said_again else str(labels.progress), None
        found.append({**fact, "kind": kind, "status": status, "because": because, "due_at": _due(fact, when, labels)})
    return found
