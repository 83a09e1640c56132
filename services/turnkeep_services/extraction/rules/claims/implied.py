"""What a piece takes for granted: "my brother Emeka" says that Emeka is my brother."""

import re
from collections.abc import Iterator
from dataclasses import replace

from turnkeep_schemas.claims import Claim
from turnkeep_services.extraction.rules.claims import sentences
from turnkeep_services.extraction.rules.grammar.phrases import Phrase
from turnkeep_services.extraction.rules.grammar.references import Referents
from turnkeep_services.extraction.rules.grammar.surroundings import Surroundings
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.language import roles

_CAPITALISED = re.compile(r"(?<=.)\b[A-Z][a-z]|^[A-Z]\w+,")
_OWNED = re.compile(r"(?i)(?:\b(?:my|our)|'s)(?= ((?:[\w-]+,? ?){1,4}))")


def _may_name_a_role(piece: Piece) -> bool:
    """A quick look, which saves parsing most requests."""
    if not (piece.names or piece.label.is_kept or _CAPITALISED.search(piece.text)):
        return False
    words = (word.strip(",").lower() for found in _OWNED.finditer(piece.text) for word in found[1].split())
    return any(roles.canonical(word) in roles.KNOWN for word in words)


def read_roles(turn: Surroundings, index: int, piece: Piece, stated: list[Claim]) -> list[Claim]:
    """A claim for each name that stands beside its role, unless `stated` already settles that role."""
    is_foreign = piece.label.is_foreign and not turn.turn.is_section
    if piece.unreal or is_foreign or piece.shift is None or not _may_name_a_role(piece):
        return []
    return [
        _as_unclear(claim)
        for implied in _role_pieces(turn.referents(index, piece), piece, stated)
        for claim in sentences.read_framed(turn, index, implied)
        if claim.slot.entity
    ]


def _role_pieces(referents: Referents, piece: Piece, stated: list[Claim]) -> Iterator[Piece]:
    # "My dog Rex died" is no news of a dog. "My sister Anna works at Acme" ends only her being out of work.
    over = [claim.subject for claim in stated if claim.endings and (claim.negated or not claim.state)]
    for name, phrase in referents.titles():
        title, holder = _up_to_noun(phrase), referents.settled.get(name)
        is_settled = holder in over or any(claim.slot.entity == holder for claim in stated)
        if is_settled or "former" in phrase.role or not (title[0].low in ("my", "our") or title[0].is_name):
            continue
        wording = referents.sentence.render(title, None if title[0].is_name else {title[0]: title[0].low})
        start, end = piece.span(min(title[0].start, name.start), max(title[-1].end, name.end))
        yield Piece(
            f"{name.text} is {wording}",
            start,
            end,
            shift=None,
            typed=f"{name.text}, {wording}",
            label=replace(piece.label, passing=0.0, topic=_topic_of(phrase.role, piece)),
            names=(name.text,),
            secret=piece.secret,
        )


def _topic_of(role: str, piece: Piece) -> str:
    if role in roles.PETS:
        return "pets"
    return "family" if role in roles.FEMALE | roles.MALE else piece.label.topic


def _up_to_noun(phrase: Phrase) -> list[Word]:
    return [word for word in phrase.words if phrase.noun and word.index <= phrase.noun.index]


def _as_unclear(claim: Claim) -> Claim:
    """Said in passing, "my dentist Anna" need not mean that the last one is gone."""
    if claim.slot.holds != "one" or claim.cue:
        return claim
    return claim.model_copy(update={"slot": claim.slot.model_copy(update={"holds": "unclear"})})
