"""What the judge's score means for a pair of claims. Pure. A wrong supersession is worse than a missed one."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from turnkeep_schemas.claims import UNCERTAIN, Claim
from turnkeep_schemas.facts import JudgeVerdict
from turnkeep_services.language import date_wording, quantities, roles
from turnkeep_services.language.english import is_english
from turnkeep_services.memory.contradiction.timeline import STILL_NEWS


@dataclass(frozen=True)
class Thresholds:
    outdated: float
    outdated_by_news: float
    """The judge's surest mistakes are two opinions in the present tense, so news of what happened needs less."""
    maybe_outdated: float


# `python -m training.evaluate_judge` shows what other values would do on the corpus's tuning lines.
USUAL = Thresholds(outdated=0.99, outdated_by_news=0.98, maybe_outdated=0.05)
FOR_A_CHANGED_AMOUNT = Thresholds(outdated=0.93, outdated_by_news=0.93, maybe_outdated=0.01)

# Two speakers must plainly be talking about one thing.
_LEAST_SIMILARITY_BETWEEN_SPEAKERS = 0.6
_SECOND_SENTENCE = re.compile(r"[a-z]{3}[.!?] [A-Z]")
_SIGN_OF_A_CHANGE = re.compile(
    r"(?i)\b(?:now|new|any ?more|no longer|no more|instead|quit|left|sold|stopped|gave up|moved|switched|changed|ended"
    r"|cancell?ed|closed|died|passed away|broke up|gone|over|done)\b"
)
_KIN = (roles.FEMALE | roles.MALE) - roles.PARTNERS


@dataclass(frozen=True)
class Pair:
    earlier: Claim
    later: Claim
    earlier_said_at: datetime
    same_speaker: bool = True
    similarity: float = 1.0

    @cached_property
    def has_changed_amount(self) -> bool:
        return quantities.has_changed_amount(self.earlier.text, self.later.text)


def rule_out(pair: Pair) -> str | None:
    """Why the model need not be asked, if a cheaper test can tell that the earlier claim stands."""
    earlier, later = pair.earlier, pair.later
    if earlier.text.casefold() == later.text.casefold():
        return "it says the same"
    if not (is_english(earlier.text) and is_english(later.text)):
        return "the judge reads only English"
    if _is_for_the_slot_rules(earlier, later):
        return "the slot rules decide"
    if _names_one_more(earlier, later):
        return "one can have several of these"
    if _is_an_introduction(earlier) and earlier.subject.role in _KIN and later.cue != "correction":
        return "a brother or an aunt stays one"
    if _is_history(later, pair.earlier_said_at):
        return "the later claim tells of an earlier time"
    if not pair.same_speaker and pair.similarity < _LEAST_SIMILARITY_BETWEEN_SPEAKERS:
        return "another speaker, on another thing"
    if pair.has_changed_amount:
        return None
    if _is_finished_event(earlier):
        return "only a state or a plan can be outdated"
    if _is_only_more_talk(earlier, later):
        return "longer talk with no sign of a change"
    return None


def choose_thresholds(has_changed_amount: bool) -> Thresholds:
    return FOR_A_CHANGED_AMOUNT if has_changed_amount else USUAL


def decide(pair: Pair, score: float) -> tuple[JudgeVerdict, str | None]:
    """The verdict and its reason. `score` is the model's probability that the earlier claim is outdated."""
    thresholds = choose_thresholds(pair.has_changed_amount)
    if score < thresholds.maybe_outdated:
        return "stands", None
    reason = "the judge found a later statement against it"
    if pair.has_changed_amount:
        reason = "the judge found another amount for the same thing"
    later = pair.later
    is_an_addition = later.cue == "addition" or bool(re.search(r"(?i)\bboth\b", later.text))
    # The judge learnt from single sentences, and is too sure of itself on longer talk.
    has_several_sentences = any(_SECOND_SENTENCE.search(claim.text) for claim in (pair.earlier, later))
    is_rambling = has_several_sentences and not pair.has_changed_amount
    may_supersede = later.confidence > UNCERTAIN and not (is_an_addition or is_rambling or later.passes_at)
    is_news = later.tense == "past" or later.cue in ("change", "correction")
    is_sure = score >= (thresholds.outdated_by_news if is_news else thresholds.outdated)
    return "outdated" if is_sure and may_supersede else "maybe_outdated", reason


def _is_for_the_slot_rules(earlier: Claim, later: Claim) -> bool:
    """Both answer one question that has one answer, so the rules know all that there is to know."""
    a, b = earlier.slot, later.slot
    same_question = (a.owner, a.attribute, a.topic, a.qualifier) == (b.owner, b.attribute, b.topic, b.qualifier)
    return same_question and earlier.state and later.state and {a.holds, b.holds} <= {"one", "fixed"}


def _names_one_more(earlier: Claim, later: Claim) -> bool:
    """The later claim brings in another friend, pet or client, which changes nothing about the first."""
    if later.cue or later.negated or later.endings:
        return False
    first, second = earlier.subject, later.subject
    if _is_an_introduction(later):
        # "Luna, my dog" does outdate "I have no pets".
        return _is_an_introduction(earlier) or not first.speaker
    are_two = first.role and first.name and second.name and first.name.casefold() != second.name.casefold()
    return bool(are_two and second.role) and second.role not in roles.ONE | roles.OFFICES


def _is_an_introduction(claim: Claim) -> bool:
    """It only names someone in a role that several can have: "Ines, my sister"."""
    return (
        claim.slot.holds == "many"
        and bool(claim.slot.entity and claim.slot.entity.role)
        and claim.slot.attribute == "have"
    )


def _is_only_more_talk(earlier: Claim, later: Claim) -> bool:
    """Claims of several sentences cost the most to judge, and most doubts about them are wrong."""
    if later.cue or later.negated or later.endings or _SIGN_OF_A_CHANGE.search(later.text):
        return False
    if _SECOND_SENTENCE.search(later.text):
        return True
    return bool(_SECOND_SENTENCE.search(earlier.text)) and later.tense != "past"


def _is_history(later: Claim, earlier_said_at: datetime) -> bool:
    if later.tense != "past" or not later.occurred_at:
        return False
    return later.occurred_at + date_wording.period_length(later.precision) + STILL_NEWS < earlier_said_at


def _is_finished_event(claim: Claim) -> bool:
    """ "I've switched to decaf" is told as an event, but says how things stand."""
    return claim.tense == "past" and not claim.state and not re.search(r"(?i)\b(?:have|has|ive)\b|'ve\b", claim.text)
