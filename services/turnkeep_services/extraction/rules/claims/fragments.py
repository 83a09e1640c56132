"""Pieces that only make a claim together with what came before them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from uuid import UUID

from turnkeep_schemas.claims import Claim, Ending
from turnkeep_services.extraction.rules.claims import assembly, sentences
from turnkeep_services.extraction.rules.grammar import clauses, completion
from turnkeep_services.extraction.rules.grammar.surroundings import Surroundings
from turnkeep_services.extraction.rules.text.cutting import split_sentences
from turnkeep_services.extraction.rules.text.pieces import Piece, strip_framing
from turnkeep_services.language import wordlists

ClaimsOf = Callable[[Surroundings], list[Claim]]

_SWITCHES = wordlists.words("slots", "switches")
_MAY_ANNOUNCE = re.compile(r"(?i)\b(?:switched|changed|new)\b")
_THANKS = re.compile(r"(?i)\A\W*(?:thanks|thank you|hi|hey|hello)\b")
_MOST_PIECES_IN_AN_ANSWER = 2
_NOT_THIS_BUT = re.compile(r"(?i)not ([^,]{1,40}?)(?:,| but|, but) ([^,]+)")
_BARE_DENIAL = re.compile(r"(?i)not (.{1,40})")
_NOT_THIS = re.compile(r"(?i),?(?<!\s)\s+(?:and )?not\s+(.+)$")


def _question(turn: Surroundings) -> tuple[str, UUID] | None:
    """What the other party has just asked."""
    before = turn.previous
    if not before or (before.turn.role, before.turn.speaker) == (turn.turn.role, turn.turn.speaker):
        return None
    asked = [sentence for sentence in split_sentences(before.text) if sentence.asked]
    if len(asked) != 1:
        return None
    return strip_framing(before.text, asked[0].start, asked[0].end, Piece("", 0, 0)).text, before.turn.id


def complete(turn: Surroundings, index: int, piece: Piece, so_far: list[Claim], claims_of: ClaimsOf) -> list[Claim]:
    """The claims of a fragment that is a correction, an answer or an announced value."""
    if piece.unreal:
        return []
    return (
        correction(turn, index, piece, so_far, claims_of) or answer(turn, index, piece) or announced(turn, index, piece)
    )


def _read_completed(turn: Surroundings, index: int, piece: Piece, whole: str, borrows: tuple[UUID, ...]) -> list[Claim]:
    """The model labels the whole sentence afresh, since it can make little of "Porto" alone."""
    label = turn.tag(whole).label_span(0, len(whole))
    if not (label.is_kept or label.is_doubtful):
        return []
    return sentences.read_piece(turn, index, replace(piece.completed(whole), label=label), borrows)


def is_spent_denial(piece: Piece, so_far: list[Claim]) -> bool:
    """The "Not a dog" after "I have a cat", which the claim before it has already acted on."""
    acted = bool(so_far) and any(ending.retracts for ending in so_far[-1].endings)
    return acted and bool(_BARE_DENIAL.fullmatch(piece.text))


def answer(turn: Surroundings, index: int, piece: Piece) -> list[Claim]:
    value = completion.bare_value(piece.text)
    if (
        index
        or len(turn.pieces) > _MOST_PIECES_IN_AN_ANSWER
        or _THANKS.match(turn.text)
        or piece.question
        or piece.shift != 0
        or not completion.is_fragment(value)
        or not (asked := _question(turn))
    ):
        return []
    if clauses.asserted(turn.syntax.sentence(value), False) and len(value.split()) > 3:
        return []
    whole = completion.answer(asked[0], value)
    return _read_completed(turn, index, piece, whole, (asked[1],)) if whole else []


def confirmation(turn: Surroundings) -> list[Claim]:
    if (
        len(turn.text) > 40
        or not (asked := _question(turn))
        or not (whole := completion.confirmation(asked[0], turn.text))
    ):
        return []
    return _read_completed(turn, 0, Piece(turn.text, 0, len(turn.text)), whole, (asked[1],))


def _just_said(
    turn: Surroundings, so_far: list[Claim], claims_of: ClaimsOf
) -> Iterator[tuple[Claim, tuple[UUID, ...]]]:
    """The speaker's latest claims, newest first, each with the turns that repeating it would borrow from."""
    yield from ((claim, claim.borrows) for claim in reversed(so_far))
    for earlier in turn.earlier_turns():
        if (earlier.turn.role, earlier.turn.speaker) == (turn.turn.role, turn.turn.speaker):
            yield from ((claim, (earlier.turn.id, *claim.borrows)) for claim in reversed(claims_of(earlier)))
            return


def _taking_back(old: Claim, new: Claim) -> Claim:
    chief = old.heads[:1] or (f"@{old.slot.attribute}",)
    ending = Ending(
        terms=(*chief, *old.slot.value, *old.slot.qualifier), attributes=(old.slot.attribute,), retracts=True
    )
    # With the same terms, only the date differs, and the slot's own rules see to that.
    differs = (old.slot.value, old.slot.qualifier, old.slot.topic) != (
        new.slot.value,
        new.slot.qualifier,
        new.slot.topic,
    )
    return new.model_copy(update={"endings": (*new.endings, ending) if differs else new.endings, "cue": "correction"})


def correction(turn: Surroundings, index: int, piece: Piece, so_far: list[Claim], claims_of: ClaimsOf) -> list[Claim]:
    """ "No, I meant Wednesday"."""
    value, wrong = completion.bare_value(piece.text), ""
    if value != piece.text:
        # "It's cashews I'm allergic to".
        value = re.sub(r"(?i) (?:that )?(?:i|we)\b[^,]*", "", value)
    if swapped := _NOT_THIS_BUT.fullmatch(value):
        wrong, value = swapped[1], completion.bare_value(swapped[2])
    following = turn.pieces[index + 1].text if index + 1 < len(turn.pieces) else ""
    if denial := _NOT_THIS.search(value) or _NOT_THIS.match(f" {following}"):
        value, wrong = _NOT_THIS.sub("", value), denial[1]
    signalled = (
        piece.cue == "correction"
        or wrong
        or ((piece.apology or piece.cue == "hedged_correction") and completion.kind_of(value) != "words")
    )
    if not signalled or piece.question or piece.shift != 0 or not completion.is_fragment(value):
        return []
    if len(value.split()) > 2 and clauses.asserted(turn.syntax.sentence(value), False):
        return []
    for old, borrows in _just_said(turn, so_far, claims_of):
        if (whole := completion.corrected(old.text, old.object, value, wrong)) and whole.casefold() != old.text.rstrip(
            "."
        ).casefold():
            found = _read_completed(turn, index, replace(piece, cue="correction"), whole, borrows)
            found = [claim for claim in found if claim.slot.attribute == old.slot.attribute] or found
            return [_taking_back(old, claim) for claim in found[:1]]
    return []


def with_retraction(turn: Surroundings, index: int, claim: Claim, so_far: list[Claim], claims_of: ClaimsOf) -> Claim:
    """A whole sentence that corrects: "Sorry, I meant I'm allergic to cashews", "I have a cat. Not a dog"."""
    following = turn.pieces[index + 1].text if index + 1 < len(turn.pieces) else ""
    if (denial := _BARE_DENIAL.fullmatch(following)) and claim.state and not claim.negated:
        words = turn.syntax.sentence(denial[1]).words
        if (
            not any(word.is_verb and not word.kind for word in words[1:])
            and (ending := assembly.retraction(words, claim.slot)).terms
        ):
            cue = "correction" if claim.slot.holds != "many" and claim.cue != "change" else claim.cue
            return claim.model_copy(update={"endings": (*claim.endings, ending), "cue": cue})
    if claim.cue != "correction" or claim.slot.holds != "many" or claim.negated:
        return claim
    for old, borrows in _just_said(turn, so_far, claims_of):
        # "My husband Tom" is plain "Tom" the second time.
        is_same_owner = (old.slot.owner.name or old.slot.owner) == (claim.slot.owner.name or claim.slot.owner)
        if is_same_owner and (old.slot.attribute, old.relation) == (claim.slot.attribute, claim.relation):
            taken = _taking_back(old, claim)
            return taken.model_copy(update={"borrows": tuple(sorted({*claim.borrows, *borrows}))})
    return claim


def announced(turn: Surroundings, index: int, piece: Piece) -> list[Claim]:
    """ "I switched dentists, I see Dr Imbrie now": the clause before says which slot this value is for."""
    before = turn.pieces[index - 1] if index else None
    if not before or before.question or before.unreal or piece.question or not _MAY_ANNOUNCE.search(before.text):
        return []
    referents = turn.referents(index - 1, before)
    for clause in clauses.asserted(referents.sentence, False)[-1:]:
        s = (scene := sentences.scene_of(turn, referents, clause)).statement
        thing = s.object
        renewed = s.verb in ("get", "have", "find") and any(word.low == "new" for word in thing.modifiers)
        if (
            scene.subject != turn.turn.voice
            or not thing.noun
            or s.phrases
            or s.negated
            or not (s.verb in _SWITCHES or renewed)
        ):
            return []
        value = [(start, end) for kind, start, end in completion.values(piece.text) if kind not in ("day", "clock")]
        leads_on = re.match(r"(?i)(?:it|its|his name|her name|he|she|i|im|we|the new one)\b", piece.text)
        if (
            len(value) != 1
            or not leads_on
            or (renewed and not re.match(r"(?i)(?:it'?s|it is|(?:his|her) name is)\s", piece.text))
        ):
            return []
        what = " ".join([*(word.text for word in thing.modifiers if word.low != "new"), thing.noun.lemma])
        both = replace(piece, start=before.start, typed=turn.text[before.start : piece.end])
        found = sentences.read_framed(turn, index, both.parsed_as(f"my new {what} is {piece.text[slice(*value[0])]}"))
        return [
            claim
            for claim in found
            if (claim.slot.holds != "many" or claim.slot.entity) and claim.slot.attribute != "occupation"
        ]
    return []
