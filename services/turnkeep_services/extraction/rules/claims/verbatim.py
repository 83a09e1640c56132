"""A claim in the speaker's own words, for a piece that no frame accounts for."""

import re
from datetime import datetime

from turnkeep_schemas.claims import EXPLICIT, INFERRED, UNCERTAIN, Claim, Mention, Reference, Slot, Tense
from turnkeep_services.extraction.rules.claims import assembly
from turnkeep_services.extraction.rules.claims.assembly import Source
from turnkeep_services.extraction.rules.grammar import entity_types
from turnkeep_services.extraction.rules.grammar.phrases import Phrase, terms
from turnkeep_services.extraction.rules.grammar.references import Referents
from turnkeep_services.language import date_parsing
from turnkeep_services.language.faithfulness import NEGATION

_LOOKS_AHEAD = ("task", "goal")


def is_a_promise(text: str) -> bool:
    return bool(re.match(r"(?i)(?:i|we)(?:'ve| have)? (?:promised|agreed to|offered to)\b", text))


def make_claim(referents: Referents, source: Source, said_at: datetime) -> Claim:
    """It fills no slot that another claim could contest, but it is dated, and linked to the names in it."""
    sentence, piece = referents.sentence, source.piece
    swaps = assembly.resolve_pronouns(referents, sentence.words, sentence.words[:1])
    subject = _find_subject(referents)
    named = [word for word in sentence.words if word.is_name and not entity_types.describes_only(sentence, word)]
    mentioned = {referents.name(word): piece.span(word.start, word.end) for word in named}
    mentioned |= {
        referents.antecedents[word].reference: piece.span(word.start, word.end)
        for word in sentence.words
        if word in referents.antecedents
    }
    text = assembly.as_sentence(piece.typed or sentence.render(sentence.words, swaps), piece.question)
    found = terms(sentence.words) or (piece.text.casefold(),)
    attribute = "instruction" if piece.label.topic == "instruction" else "note"
    tense = _find_tense(referents, source)
    when = date_parsing.find(piece.text, said_at, tense)
    if when and tense == "current" and when.moment > said_at:
        tense = "future"
    return Claim(
        text=text,
        start=piece.start,
        end=piece.end,
        subject=subject,
        relation=attribute,
        mentions=tuple(Mention(reference=ref, start=start, end=end) for ref, (start, end) in mentioned.items()),
        slot=Slot(owner=subject, attribute=attribute, topic=min(found)[:100], value=(text.casefold(),)),
        terms=found,
        state=tense == "current",
        kind={"past": "event", "current": "fact", "future": "plan"}[tense],
        tense=tense,
        negated=bool(NEGATION.search(text)),
        confidence=UNCERTAIN if piece.hedged else INFERRED if swaps else EXPLICIT,
        occurred_at=when.moment if when else None,
        precision=when.precision if when else None,
        borrows=assembly.find_borrowed_turns(referents, sentence.words, source),
        rule="kept as it was said",
    )


def _find_subject(referents: Referents) -> Reference:
    """The entity that the words open with, and otherwise the speaker."""
    words = referents.sentence.words
    if words[0].is_name and not entity_types.describes_only(referents.sentence, words[0]):
        return referents.name(words[0])
    if words[0] in referents.antecedents:
        return referents.antecedents[words[0]].reference
    opening = next((phrase for phrase in referents.role_phrases() if phrase.words[0] is words[0]), Phrase())
    return referents.of(opening) or referents.voice


def _find_tense(referents: Referents, source: Source) -> Tense:
    if is_a_promise(source.piece.text):
        return "future"
    verb = next((word for word in referents.sentence.words if word.is_verb and word.tag != "VBG"), None)
    if verb and verb.tag == "VBD":
        return "past"
    if (verb and verb.lemma == "will") or source.piece.label.topic in _LOOKS_AHEAD:
        return "future"
    return "current"
