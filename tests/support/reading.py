"""Turns through the extractor and the pure decisions, with no store."""

from datetime import UTC, datetime, timedelta
from functools import cache
from uuid import uuid4

from turnkeep_infra.models.clause_model import ClauseModel
from turnkeep_infra.models.judge_model import JudgeModel
from turnkeep_services.extraction.rules.extractor import RuleExtractor
from turnkeep_services.extraction.utterance import Utterance
from turnkeep_services.memory.contradiction import timeline
from turnkeep_services.memory.contradiction.said import Said

TUESDAY = datetime(2024, 3, 12, 12, tzinfo=UTC)


load_clause_model, load_judge_model = cache(ClauseModel), cache(JudgeModel)


def extract(parser, turns):
    return RuleExtractor(parser, load_clause_model()).extract(turns)


def chat(*texts, at=TUESDAY, speaker=None):
    """One conversation, a minute a turn. A text that starts with "AI:" is the assistant's."""
    turns = []
    for minute, text in enumerate(texts):
        role, who = ("assistant", None) if text.startswith("AI:") else ("user", speaker)
        turns.append(
            Utterance(uuid4(), text.removeprefix("AI:"), at + timedelta(minutes=minute), role, who, tuple(turns[-4:]))
        )
    return turns


def claims(parser, *texts, **options):
    """The claims of the last turn."""
    return extract(parser, chat(*texts, **options))[-1].claims


def validity(parser, turns):
    """Each fact's text and validity, for turns that are all about the speaker or one named entity."""
    said = [
        Said(uuid4(), claim, turn.id, (turn.context or [turn])[0].id, turn.at)
        for turn, reading in zip(turns, extract(parser, turns), strict=True)
        for claim in reading.claims
    ]

    def slot(item):
        return (
            (item.claim.slot.owner.name, item.claim.slot.owner.role),
            item.claim.slot.attribute,
            item.claim.slot.topic,
        )

    runs = []
    for key in {slot(item) for item in said}:
        owned = [item for item in said if slot(item)[0] == key[0]]
        runs += timeline.replay_slot(
            [Said(s.id, s.claim, s.turn, s.conversation, s.at, member=slot(s) == key) for s in owned]
        )
    return [(run.lead.claim.text, run.validity) for run in sorted(runs, key=lambda run: run.lead.order)]


def months_apart(*texts):
    return [chat(text, at=TUESDAY + timedelta(days=60 * number))[0] for number, text in enumerate(texts)]
