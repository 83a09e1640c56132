"""Gathers a turn's claims piece by piece, joining or leaving out those that mean too little alone."""

import re

from turnkeep_schemas.claims import Claim
from turnkeep_services.extraction.rules.claims import assembly, implied
from turnkeep_services.extraction.rules.claims.leaning import Standing, join_claims
from turnkeep_services.extraction.rules.grammar.surroundings import Surroundings
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.extraction.utterance import Findings
from turnkeep_services.language import quantities

_SECOND_PERSON = re.compile(r"(?i)\b(?:you|your|u|ur)\b")
_FIRST_PERSON = re.compile(r"(?i)\b(?:i|me|my|we|us|our)\b")
_OWN_THING = re.compile(r"(?i)\b(?:my|our|as an?|im|i'm|i am|ive|i've|i have)\b")
_STANDING_RULE = re.compile(r"(?i)\b(?:always|never|from now on|going forward|whenever|every time|by default)\b")
_GOES_ON = re.compile(r"(?i)(?:it|its|they|their|he|she|his|her|that|this)\b")
_LEAST_WORDS_OF_A_REMARK = 4
# A clause that may be part of a one-off request must be this likely worth keeping, unless it says "I" or "my".
_LEAST_FOR_A_REQUEST = 0.7


def add_claim(findings: Findings, claim: Claim, turn: Surroundings, index: int, is_asked_for: bool) -> None:
    """A claim that leans on the one before goes on its end. One that cannot stand and cannot be joined is left out."""
    piece = turn.pieces[index]
    standing = Standing(claim, piece, turn.referents(index, piece))
    joins = findings.claims and not piece.question and _wants_joining(standing, findings.claims[-1], turn, index)
    if joins and (joined := join_claims(findings.claims[-1], claim, turn.text)):
        findings.claims[-1] = joined
    elif not is_asked_for and (reason := _why_left_out(standing, claim, turn, index)):
        findings.skipped.append((claim.text, reason))
    else:
        findings.claims.append(claim)


def _wants_joining(standing: Standing, before: Claim, turn: Surroundings, index: int) -> bool:
    if standing.says_little:
        return before.slot.holds == "many"
    if turn.listeners and not turn.pieces[index].label.is_sure and before.slot.holds == "many":
        return True
    in_one_sentence = index > 0 and turn.pieces[index - 1].sentence == turn.pieces[index].sentence
    return standing.leans_back or (in_one_sentence and standing.is_a_phrase)


def _why_left_out(standing: Standing, claim: Claim, turn: Surroundings, index: int) -> str | None:
    piece = turn.pieces[index]
    if standing.says_little or standing.is_a_phrase or len(piece.text.split()) == 1:
        return "it means too little alone"
    if _is_only_a_request(standing, turn, piece):
        return "a question or a request"
    if piece.label.topic == "instruction" and turn.sets_up_role_play:
        return "a rule of a role-play"
    if turn.listeners:
        # Between people, "it" and "that" mostly mean a picture or what the other has just said.
        if standing.is_a_bare_answer or (standing.leans_back and not standing.says_much):
            return "it means too little alone"
        if standing.is_about_the_listener:
            return "advice or praise for the listener"
    if _is_a_job_kept_for_a_name(standing, claim, turn, index):
        return "a question or a request"
    return None


def _is_only_a_request(standing: Standing, turn: Surroundings, piece: Piece) -> bool:
    label = piece.label
    if piece.question and standing.is_whole_piece:
        return bool(turn.listeners) or not _tells_something(piece)
    if label.otherwise != "ask" or _STANDING_RULE.search(piece.text):
        return False
    if label.topic == "instruction" and standing.is_a_command:
        return not label.is_sure
    return label.keep < _LEAST_FOR_A_REQUEST and not standing.is_about_the_speaker


def _is_a_job_kept_for_a_name(standing: Standing, claim: Claim, turn: Surroundings, index: int) -> bool:
    """ "Write a poem for my wife Sara" tells who Sara is, which gets a claim of its own. Is the rest worth keeping?"""
    piece = turn.pieces[index]
    is_a_job = standing.is_a_command or (piece.question and bool(_SECOND_PERSON.search(piece.text)))
    if not is_a_job or claim.relation != "note":
        return False
    rest = piece.text
    for role in implied.read_roles(turn, index, piece, [claim]):
        rest = rest.replace(f" {role.subject.name}", "")
    if rest == piece.text:
        return False
    rest = assembly.as_sentence(rest, piece.question)
    label = turn.tag(rest).label_span(0, len(rest))
    return label.otherwise == "ask" and label.keep < _LEAST_FOR_A_REQUEST


def _tells_something(question: Piece) -> bool:
    """ "What helps my migraines?" and "How do I split the £900 deposit?" do. "How can I learn Go?" does not."""
    label = question.label
    if label.topic == "task":
        return False
    if _OWN_THING.search(question.text):
        return label.keep >= _LEAST_FOR_A_REQUEST
    return label.is_sure and bool(quantities.find_amounts(question.text))


def is_of_the_speaker_alone(piece: Piece) -> bool:
    return bool(_FIRST_PERSON.search(piece.text)) and not (piece.question or _SECOND_PERSON.search(piece.text))


def add_remark(findings: Findings, turn: Surroundings, piece: Piece) -> bool:
    """Put a piece that the model is unsure of on the end of the claim that it goes on about. Returns whether it did.

    "It was made for a local church" is no fact alone, but it belongs with "I finished my stained glass window".
    """
    if not findings.claims or not piece.label.may_add_something or piece.question or piece.unreal:
        return False
    before = findings.claims[-1]
    between = turn.text[before.end : piece.start]
    goes_on = (
        _GOES_ON.match(piece.text)
        or (turn.listeners and _FIRST_PERSON.search(piece.text))
        or not re.search(r"[.!?\n]", between)
    )
    says_enough = len(piece.text.split()) >= _LEAST_WORDS_OF_A_REMARK and not _SECOND_PERSON.search(piece.text)
    lasts_as_long = piece.label.is_passing == bool(before.passes_at)
    if not (goes_on and says_enough and lasts_as_long) or before.slot.holds != "many" or before.endings:
        return False
    words = assembly.as_sentence(turn.text[piece.start : piece.end])
    remark = before.model_copy(update={"text": words, "start": piece.start, "end": piece.end, "mentions": ()})
    remark = remark.model_copy(update={"sensitive": piece.secret or piece.label.is_sensitive})
    if joined := join_claims(before, remark, turn.text):
        findings.claims[-1] = joined
    return joined is not None
