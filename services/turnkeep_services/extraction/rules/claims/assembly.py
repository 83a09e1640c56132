"""Turns a matched frame into a claim: its wording, span, mentions, time and labels."""

from dataclasses import dataclass
from itertools import pairwise
from uuid import UUID

from turnkeep_schemas.claims import (
    EXPLICIT,
    IMPLIED,
    INFERRED,
    UNCERTAIN,
    Claim,
    Cue,
    Ending,
    Mention,
    Reference,
    Slot,
    Tense,
)
from turnkeep_services.extraction.rules.frames.base import Frame, Scene, heads
from turnkeep_services.extraction.rules.grammar import entity_types
from turnkeep_services.extraction.rules.grammar.phrases import POSSESSIVES, Phrase
from turnkeep_services.extraction.rules.grammar.references import NEUTER, Referents, is_in_subject
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.language import roles

_MOST_TERM_CHARS = 100
_PERFECTS = ("been", "got", "gone", "had")


@dataclass(frozen=True)
class Source:
    turn: UUID
    piece: Piece
    borrows: tuple[UUID, ...] = ()


def as_sentence(text: str, question: bool = False) -> str:
    """With a capital and a closing mark, unless its first word is spelt in a way of its own ("eBay")."""
    text = " ".join(text.split()).rstrip("-,;:. ") or text
    first = text.split(" ", 1)[0]
    if first.replace("'", "").isalpha() and first.islower() and first.isascii():
        text = text[0].upper() + text[1:]
    return text + ("?" if question else ".")


def find_denied(words: list[Word]) -> list[Word]:
    """The ", not Lille" of "I was born in Nantes, not Lille"."""

    def opens_a_denial(at: int) -> bool:
        before = words[at - 1]
        is_set_off = before.text == "," or before.index < words[at].index - 1
        return words[at].low == "not" and (before.is_noun or (is_set_off and before.pos not in ("AUX", "ADJ", "ADV")))

    at = next(filter(opens_a_denial, range(3, len(words) - 1)), None)
    return words[at:] if at is not None and not any(word.is_verb for word in words[at:]) else []


def resolve_pronouns(referents: Referents, words: list[Word], subject: list[Word]) -> dict[Word, str]:
    """The wording for each pronoun in the subject whose antecedent is outside the claim."""
    swaps: dict[Word, str] = {}
    named = {referents.settled.get(word) for word in words}
    for word, after in pairwise([*words, None]):
        # "It" as an object is too often something that has no name.
        if word is None or word.pos != "PRON" or (word.low in NEUTER and word not in subject):
            continue
        if word.low == "it" and words[0].low in ("that", "this"):
            # In "that's a secret, it isn't announced", both stand for what was said.
            continue
        referents.of(Phrase((word,)))
        found = referents.antecedents.get(word)
        if not found or found.reference in named or not is_in_subject(word):
            continue
        named.add(found.reference)
        # "They make chisels" cannot take a firm's name without a change to its verb.
        if word.low == "they":
            swaps[word] = f"{word.text} ({found.wording})"
            if after and after.start == word.end:
                swaps[word], swaps[after] = word.text, f"{after.text} ({found.wording})"
            continue
        swaps[word] = found.wording + ("'s" if word.low in POSSESSIVES and word.dep == "poss" else "")
        if after and after.start == word.end and after.low in ("'s", "s"):
            swaps[after] = " has" if after.lemma == "have" or (after.head and after.head.low in _PERFECTS) else " is"
    return swaps


def find_borrowed_turns(referents: Referents, words: list[Word], source: Source) -> tuple[UUID, ...]:
    lenders = {referents.antecedents[word].turn for word in words if word in referents.antecedents}
    return tuple(sorted({*source.borrows, *lenders} - {source.turn, UUID(int=0)}))


def assemble(scene: Scene, frame: Frame, words: list[Word], source: Source) -> Claim:
    s, piece = scene.statement, source.piece
    swaps = resolve_pronouns(scene.referents, words, s.clause.subject)
    own = [word for word in words if word not in s.clause.shared] or words
    start, end = piece.span(own[0].start, own[-1].end)
    borrows = find_borrowed_turns(scene.referents, words, source)
    when = s.when if frame.dated else None
    slot = frame.slot.model_copy(
        update={"attribute": frame.slot.attribute[:_MOST_TERM_CHARS], "topic": frame.slot.topic[:_MOST_TERM_CHARS]}
    )
    endings = frame.endings
    if not slot.owner.name and slot.owner.role in roles.SEVERAL:
        # "My friend" need not be the friend of last time, so nothing said of one replaces anything.
        slot, endings = slot.model_copy(update={"holds": "many"}), []
    hedged = piece.hedged or s.clause.hedged or s.modal in ("might", "may")
    return Claim(
        text=as_sentence(piece.typed or s.sentence.render(words, swaps)),
        start=start,
        end=end,
        subject=frame.subject,
        relation=frame.relation,
        object=" ".join(s.sentence.render(frame.object, swaps).split()) if frame.object else "",
        target=frame.target,
        mentions=_mentions(scene, frame, words, piece),
        slot=slot,
        terms=frame.terms,
        heads=frame.heads,
        endings=tuple(ending for ending in endings if ending.terms and not hedged),
        cue=_cue(scene, frame, piece),
        state=frame.state,
        kind=frame.kind,
        tense=_tense(scene, frame),
        negated=frame.negated,
        importance=_importance(frame, when is not None),
        confidence=_confidence(hedged, bool(borrows or swaps), piece.shift != 0 or s.clause.embedded),
        occurred_at=when.moment if when else None,
        precision=when.precision if when else None,
        borrows=borrows,
        rule=frame.rule,
    )


def _importance(frame: Frame, dated: bool) -> float:
    if not frame.open:
        return 0.7
    return 0.6 if frame.kind == "preference" or dated or frame.target else 0.4


def _confidence(hedged: bool, pieced_together: bool, implied: bool) -> float:
    if hedged:
        return UNCERTAIN
    if pieced_together:
        return INFERRED
    return IMPLIED if implied else EXPLICIT


def retraction(words: list[Word], slot: Slot) -> Ending:
    phrase = Phrase(tuple(word for word in words if word.low != "not"))
    terms = (*heads(phrase), *phrase.terms)
    if terms and slot.attribute == "be" and slot.topic and slot.value[-1:] != (slot.topic,):
        # A claim like "allergic to latex" is chiefly about the allergy, and is found by that.
        terms = (slot.topic, *terms)
    return Ending(terms=tuple(dict.fromkeys(terms)), attributes=(slot.attribute,), retracts=True)


def _tense(scene: Scene, frame: Frame) -> Tense:
    s = scene.statement
    if s.postponed:
        return "future"
    if s.tense == "future" and not frame.dated:
        return "current"
    return "past" if s.perfect and s.tense == "current" and frame.kind == "event" else s.tense


def _cue(scene: Scene, frame: Frame, piece: Piece) -> Cue | None:
    stated = scene.statement.cue
    if piece.cue == "correction":
        return "correction"
    if "addition" in (stated, piece.cue) and frame.cue != "change" and not scene.statement.has("now"):
        return "addition"
    return frame.cue or ("change" if stated else None) or piece.cue


def _mentions(scene: Scene, frame: Frame, words: list[Word], piece: Piece) -> tuple[Mention, ...]:
    referents, sentence = scene.referents, scene.statement.sentence
    found: dict[Reference, tuple[int, int]] = {}
    for word, reference in referents.settled.items():
        if any(word.start == other.start for other in words):
            found[reference] = piece.span(word.start, word.end)
    for word in words:
        if word in referents.antecedents:
            found.setdefault(referents.antecedents[word].reference, piece.span(word.start, word.end))
        elif word.is_name and word not in referents.settled and not entity_types.describes_only(sentence, word):
            found[referents.name(word)] = piece.span(word.start, word.end)
    for phrase in referents.role_phrases():
        unnamed = referents.of(phrase) if phrase.noun in words and not (phrase.name or frame.slot.entity) else None
        if unnamed and phrase.noun and all(known.role != unnamed.role for known in found):
            found[unnamed] = piece.span(phrase.words[0].start, phrase.noun.end)
    # A name that is only passed over while the sentence is read is no entity.
    described = {
        referents.settled[w]
        for w in words
        if w in referents.settled and entity_types.describes_only(sentence, w) and not referents.settled[w].typed
    }
    return tuple(
        Mention(reference=ref, start=start, end=end) for ref, (start, end) in found.items() if ref not in described
    )
