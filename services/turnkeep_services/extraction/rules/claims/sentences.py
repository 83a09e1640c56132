"""The claims that one whole sentence makes, outright or by taking them for granted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from uuid import UUID

from turnkeep_schemas.claims import Claim, Mention, Reference, Slot
from turnkeep_services.extraction.rules import frames
from turnkeep_services.extraction.rules.claims import assembly, labels, worth
from turnkeep_services.extraction.rules.claims.assembly import Source
from turnkeep_services.extraction.rules.frames.base import Scene
from turnkeep_services.extraction.rules.grammar import clauses, entity_types
from turnkeep_services.extraction.rules.grammar.clauses import Clause
from turnkeep_services.extraction.rules.grammar.phrases import Phrase, terms
from turnkeep_services.extraction.rules.grammar.references import Referents
from turnkeep_services.extraction.rules.grammar.statement import lay_out
from turnkeep_services.extraction.rules.grammar.surroundings import Surroundings
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.extraction.utterance import Findings
from turnkeep_services.language import date_parsing, names, roles, wordlists

_INSTRUCTION = wordlists.pattern("discourse", "instruction")
_PROMISE = wordlists.pattern("discourse", "promise")
_FIRST_PERSON = re.compile(r"(?i)\b(?:i|im|ive|my|we|our)\b")
_ABOUT_NO_ONE = re.compile(r"(?i)(?:you|your|that|this|there|these|those|let)\b")
_BRACKETED = re.compile(r"\s*\((?:aka |a\.k\.a\. |also known as |or )?(\w[\w&. ]{0,30})\)")
_NO_ROLES = wordlists.words("discourse", "no_roles")
_AS_A = re.compile(r"(?i)(?:as|being) (an? [\w -]+?)(?:,|$| (?=i\b|what\b|how\b))")
# "... when I swim, which is twice a week".
_WHICH_IS = re.compile(
    r"(?i)\b(i (?:(?!i\b)[\w'-]+ ){0,6}[\w'-]+), which is (?:usually |normally )?"
    r"((?:once|twice|\w+ times) an? \w+|every (?:\w+ )?\w+|at \d[\d:]* ?[ap]m)$"
)
_PLAIN_MODIFIERS = ("new", "own", "good", "dear", "little", "old", "other", "big", "lovely", "amazing", "best", "close")


def passed_over(piece: Piece) -> str | None:
    """Why a piece need not even be parsed."""
    if piece.unreal:
        return piece.unreal
    if piece.remember:
        return None
    if piece.question and not _FIRST_PERSON.search(piece.text) and " who " not in piece.text:
        return "a question"
    if " " not in piece.text or (_ABOUT_NO_ONE.match(piece.text) and not _FIRST_PERSON.search(piece.text)):
        return "it states nothing about anyone"
    return None


def read(turn: Surroundings, index: int, piece: Piece, borrows: tuple[UUID, ...] = ()) -> Findings:
    if why := passed_over(piece):
        return Findings(skipped=[(piece.text, why)])
    referents, source = turn.referents(index, piece.text), Source(turn.turn.id, piece, borrows)
    reading = Findings()
    for clause in clauses.asserted(referents.sentence, piece.question):
        _read_clause(turn, index, referents, clause, source, reading)
    reading.claims = [_with_acronyms(claim, referents, piece) for claim in reading.claims]
    if piece.shift is not None:
        for sentence, start, end in _taken_for_granted(referents, piece, reading.claims):
            implied = replace(
                piece,
                text=sentence,
                start=start,
                end=end,
                shift=None,
                question=False,
                cue=None,
                remember=False,
                reminder=False,
            )
            reading.claims += [_unclear(claim) for claim in read(turn, index, implied, borrows).claims]
    instruction = not piece.question and bool(_INSTRUCTION.match(piece.text))
    if not reading.claims and not piece.question and _PROMISE.match(piece.text):
        reading.claims.append(_promise(turn, referents, piece))
    if instruction or (piece.remember and not reading.claims):
        reading.claims.append(verbatim(referents, piece, instruction))
    if not reading.claims and not reading.skipped:
        reading.skipped.append((piece.text, "a question" if piece.question else "it is not a statement"))
    return reading


def scene_of(turn: Surroundings, index: int, referents: Referents, clause: Clause) -> Scene:
    return Scene(
        lay_out(referents.sentence, clause, turn.turn.at),
        referents,
        turn.at_work,
        turn.among_people,
        turn.plural_before(index),
    )


def _read_clause(
    turn: Surroundings, index: int, referents: Referents, clause: Clause, source: Source, reading: Findings
) -> None:
    sentence, piece = referents.sentence, source.piece
    if wrong := assembly.denied(clause.own):
        clause = replace(clause, own=[word for word in clause.own if word.index < wrong[0].index])
    scene = scene_of(turn, index, referents, clause)
    swaps = assembly.resolve_pronouns(scene, clause.words)
    if not (matched := frames.match(scene)):
        reading.skipped.append((sentence.render(clause.words), "its subject is no one in particular"))
    for frame in matched:
        words = [word for word in clause.words if word not in frame.without]
        if why := None if piece.remember or piece.reminder else worth.objection(scene, frame, words):
            reading.skipped.append((sentence.render(words), why))
            continue
        if wrong:
            frame.endings.append(assembly.retraction(wrong, frame.slot.attribute))
        reading.claims.append(assembly.assemble(scene, frame, words, swaps, source))


def _taken_for_granted(referents: Referents, piece: Piece, stated: list[Claim]) -> Iterator[tuple[str, int, int]]:
    """ "My brother Emeka" says that Emeka is my brother, and "my diabetic cat" that I have one."""
    sentence = referents.sentence
    # "My dog Rex died" is no news of a dog. "My sister Anna works at Acme" ends only her being out of work.
    over = [claim.subject for claim in stated if claim.endings and (claim.negated or not claim.state)]
    for name, phrase in referents.titles():
        title, holder = _up_to_noun(phrase), referents.settled.get(name)
        settled = holder in over or any(claim.slot.entity == holder for claim in stated)
        if (title[0].low in ("my", "our") or title[0].is_name) and not settled and "former" not in phrase.role:
            wording = sentence.render(title, {title[0]: title[0].low} if not title[0].is_name else None)
            yield (
                f"{name.text} is {wording}",
                *piece.span(min(title[0].start, name.start), max(title[-1].end, name.end)),
            )
    for phrase in () if stated else referents.role_phrases():
        title = _up_to_noun(phrase)
        dependant = title[0].low in ("my", "our") and phrase.role in roles.PETS | {"son", "daughter", "child"}
        if dependant and not phrase.name and any(word.low not in _PLAIN_MODIFIERS for word in phrase.modifiers):
            article = "an" if title[1].low[0] in "aeiou8" else "a"
            yield f"I have {article} {sentence.render(title[1:])}", *piece.span(title[0].start, title[-1].end)
    if (found := _AS_A.match(piece.text)) and found[1].lower().split()[-1] not in _NO_ROLES:
        yield f"I'm {found[1]}", *piece.span(*found.span(1))
    if found := _WHICH_IS.search(piece.text):
        yield f"{found[1]} {found[2]}", *piece.span(*found.span())


def _up_to_noun(phrase: Phrase) -> list[Word]:
    return [word for word in phrase.words if phrase.noun and word.index <= phrase.noun.index]


def _unclear(claim: Claim) -> Claim:
    """Said in passing, "my dentist Anna" need not mean that the last one is gone."""
    if claim.slot.holds != "one" or claim.cue or not claim.slot.entity:
        return claim
    return claim.model_copy(update={"slot": claim.slot.model_copy(update={"holds": "unclear"})})


def _with_acronyms(claim: Claim, referents: Referents, piece: Piece) -> Claim:
    """ "The Northgate Housing Alliance (NHA)" gives the entity a second name."""
    mentions = list(claim.mentions)
    for word, reference in list(referents.settled.items()):
        found = _BRACKETED.match(referents.sentence.text, word.end)
        if not found or all(mention.reference != reference for mention in mentions):
            continue
        if found[1].lower() == names.parse(word.text, False).acronym or found[0].strip() != f"({found[1]})":
            start, end = piece.span(*found.span(1))
            mentions = [mention for mention in mentions if mention.reference.name != found[1]]
            mentions.append(
                Mention(
                    reference=Reference(name=found[1], type=reference.type, same_as=reference), start=start, end=end
                )
            )
    return claim.model_copy(update={"mentions": tuple(mentions)})


def _promise(turn: Surroundings, referents: Referents, piece: Piece) -> Claim:
    """What is promised is not yet so, which is why no frame takes it. That it was promised is."""
    claim, when = verbatim(referents, piece), date_parsing.find(piece.text, turn.turn.at, "future")
    slot = claim.slot.model_copy(update={"attribute": "promise"})
    update = {
        "slot": slot,
        "relation": "promise",
        "kind": "plan",
        "tense": "future",
        "state": False,
        "rule": "a promise",
    }
    dated = {"occurred_at": when.moment, "precision": when.precision} if when else {}
    return claim.model_copy(update={**update, **dated, "importance": 0.7, "lasting": False})


def verbatim(referents: Referents, piece: Piece, instruction: bool = False) -> Claim:
    """Words that must be kept though no frame fits them."""
    sentence = referents.sentence
    named = [word for word in sentence.words if word.is_name and not entity_types.describes_only(sentence, word)]
    spans = [(referents.name(word), *piece.span(word.start, word.end)) for word in named]
    found = terms(sentence.words) or (piece.text.casefold(),)
    attribute = "instruction" if instruction else "note"
    return Claim(
        text=assembly.finished(piece.text),
        start=piece.start,
        end=piece.end,
        subject=referents.voice,
        relation=attribute,
        mentions=tuple(Mention(reference=reference, start=start, end=end) for reference, start, end in spans),
        slot=Slot(
            owner=referents.voice,
            attribute=attribute,
            topic=min(found)[:100],
            value=(" ".join(piece.text.casefold().split()),),
        ),
        terms=found,
        kind="preference" if instruction else "fact",
        domain=labels.domain(attribute, found),
        importance=1.0,
        lasting=True,
        rule="a standing instruction" if instruction else "asked to be remembered",
    )
