"""Turns a matched frame into a claim: its wording, span, mentions, time and labels."""

from dataclasses import dataclass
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
    Tense,
)
from turnkeep_services.extraction.rules.claims import labels
from turnkeep_services.extraction.rules.frames.base import Frame, Scene, heads
from turnkeep_services.extraction.rules.grammar import entity_types
from turnkeep_services.extraction.rules.grammar.phrases import POSSESSIVES, Phrase, terms
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.language import roles

_MOST_TERM_CHARS = 100


@dataclass(frozen=True)
class Source:
    turn: UUID
    piece: Piece
    borrows: tuple[UUID, ...] = ()


def finished(text: str) -> str:
    text = " ".join(text.split()).rstrip("-,;: ")
    first = text.split(" ", 1)[0]
    return (text[0].upper() + text[1:] if first.replace("'", "").isalpha() and first.islower() else text).rstrip(
        "."
    ) + "."


def denied(words: list[Word]) -> list[Word]:
    """The ", not Lille" of "I was born in Nantes, not Lille"."""
    at = next((i for i, word in enumerate(words[:-1]) if word.low == "not" and i > 2 and words[i - 1].is_noun), None)
    return words[at:] if at is not None and not any(word.is_verb for word in words[at:]) else []


def resolve_pronouns(scene: Scene, words: list[Word]) -> dict[Word, str]:
    """The wording for each pronoun whose antecedent is outside the claim."""
    swaps: dict[Word, str] = {}
    named = {scene.referents.settled.get(word) for word in words}
    subject_words = scene.statement.subject.words
    for word in words:
        # "It" as an object is too often something that has no name.
        if word.pos != "PRON" or (
            word.low in ("it", "they", "them", "their", "its")
            and word not in subject_words
            and not (word.low in ("its", "their") and scene.subject)
        ):
            continue
        scene.referents.of(Phrase((word,)))
        if (found := scene.referents.antecedents.get(word)) and found.reference not in named:
            swaps[word] = found.wording + ("'s" if word.low in POSSESSIVES and word.dep == "poss" else "")
            named.add(found.reference)
            for after in words:
                if after.index == word.index + 1 and after.start == word.end and after.is_verb:
                    spelt = {
                        "'s": "has" if scene.statement.perfect else "is",
                        "s": "is",
                        "'re": "is",
                        "'ll": "will",
                        "'ve": "has",
                    }
                    swaps[after] = f" {spelt.get(after.low, 'would')}"
    return swaps


def assemble(scene: Scene, frame: Frame, words: list[Word], swaps: dict[Word, str], source: Source) -> Claim:
    s, piece = scene.statement, source.piece
    own = [word for word in words if word in s.clause.own] or words
    start, end = piece.span(own[0].start, own[-1].end)
    found = [scene.referents.antecedents[word] for word in words if word in scene.referents.antecedents]
    borrows = {*source.borrows, *(candidate.turn for candidate in found)} - {source.turn, UUID(int=0)}
    when = s.when if frame.dated else None
    all_terms = terms(words)
    lasting = labels.is_lasting(frame, all_terms)
    if not frame.slot.owner.name and frame.slot.owner.role in roles.SEVERAL:
        # "My friend" need not be the friend of last time, so nothing said of one replaces anything.
        frame.slot, frame.endings = frame.slot.model_copy(update={"holds": "many"}), []
    hedged = piece.hedged or s.clause.hedged or s.modal in ("might", "may")
    return Claim(
        text=finished(s.sentence.render(words, swaps)),
        start=start,
        end=end,
        subject=frame.subject,
        relation=frame.relation,
        object=s.sentence.render(frame.object, swaps) if frame.object else "",
        target=frame.target,
        mentions=_mentions(scene, frame, words, piece),
        slot=frame.slot.model_copy(
            update={"attribute": frame.slot.attribute[:_MOST_TERM_CHARS], "topic": frame.slot.topic[:_MOST_TERM_CHARS]}
        ),
        terms=frame.terms,
        heads=frame.heads,
        endings=tuple(ending for ending in frame.endings if ending.terms and not hedged),
        cue=_cue(scene, frame, piece),
        state=frame.state,
        kind=frame.kind,
        domain=labels.domain(frame.slot.attribute, all_terms),
        tense=_tense(scene, frame),
        negated=frame.negated,
        importance=labels.importance(frame, lasting, piece.remember, when is not None),
        confidence=UNCERTAIN
        if hedged
        else INFERRED
        if borrows or swaps
        else IMPLIED
        if piece.shift != 0 or s.clause.embedded
        else EXPLICIT,
        lasting=lasting or piece.remember,
        public=not (hedged or piece.secret or piece.reminder) and labels.is_public(scene, frame, words),
        occurred_at=when.moment if when else None,
        precision=when.precision if when else None,
        borrows=tuple(sorted(borrows)),
        rule=frame.rule,
    )


def retraction(words: list[Word], attribute: str) -> Ending:
    phrase = Phrase(tuple(word for word in words if word.low != "not"))
    return Ending(terms=tuple(dict.fromkeys((*heads(phrase), *phrase.terms))), attributes=(attribute,), retracts=True)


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
