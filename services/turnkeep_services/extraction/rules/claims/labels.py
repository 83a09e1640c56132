"""A claim's domain and importance, whether it lasts or passes, and whether it may stand in a public summary."""

from datetime import datetime

from turnkeep_schemas.claims import Claim
from turnkeep_services.extraction.passing import mark_as_passing
from turnkeep_services.extraction.rules.grammar import entity_types
from turnkeep_services.extraction.rules.grammar.phrases import FIRST_PERSON, SECOND_PERSON
from turnkeep_services.extraction.rules.grammar.references import GENDERS, Referents
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.extraction.rules.text.tagging import PUBLIC_THRESHOLD, ClauseLabel
from turnkeep_services.language import roles, search_terms, wordlists

_DOMAINS = wordlists.groups("topics", "domains")
_SENSITIVE_TOPICS, _LASTING_TOPICS = wordlists.words("topics", "sensitive"), wordlists.words("topics", "lasting")
_LASTING_ATTRIBUTES = wordlists.words("worth", "lasting_attributes")
_LASTING_WORDS = wordlists.words("worth", "lasting_words")
_PRIVATE_WORDS = wordlists.words("public", "private_words")
_MONEY_WORDS = ("euro", "dollar", "pound", "cent", "percent", "%")
_KINDS = {"instruction": "preference", "taste": "preference"}


def apply_label(claim: Claim, label: ClauseLabel, said_at: datetime) -> Claim:
    """The claim, with all that follows from what the clause model says of its clause."""
    kind = _KINDS.get(label.topic, claim.kind) if claim.kind == "fact" else claim.kind
    claim = claim.model_copy(update={"domain": _DOMAINS.get(label.topic, "general"), "kind": kind})
    if label.is_passing and claim.kind != "event" and not claim.endings:
        return mark_as_passing(claim, said_at)
    if _is_lasting(claim, label):
        return claim.model_copy(update={"lasting": True, "importance": max(0.9, claim.importance)})
    return claim


def _is_lasting(claim: Claim, label: ClauseLabel) -> bool:
    slot = claim.slot
    is_bond = slot.entity is not None and (slot.topic or slot.attribute) in roles.KNOWN - roles.SEVERAL
    counts_children = slot.attribute == "have" and slot.topic in roles.FEMALE | roles.MALE | {"child"}
    return claim.state and (
        label.topic in _LASTING_TOPICS
        or slot.attribute in _LASTING_ATTRIBUTES
        or is_bond
        or counts_children
        or not _LASTING_WORDS.isdisjoint(search_terms.split(claim.text))
    )


def is_public(claim: Claim, label: ClauseLabel, referents: Referents, words: list[Word]) -> bool:
    """The model must find it a harmless description of a named thing, and no private word may ride along."""
    subject = claim.subject
    if not subject.name or subject.speaker or subject.role or claim.negated or claim.tense == "future":
        return False
    if label.public < PUBLIC_THRESHOLD or label.topic in _SENSITIVE_TOPICS:
        return False
    return not any(_is_private(word, referents) for word in words if word.text != subject.name)


def _is_private(word: Word, referents: Referents) -> bool:
    if word.low in FIRST_PERSON | SECOND_PERSON or word.low in GENDERS:
        return True
    if word.kind in ("phone", "email", "code") or word.pos == "SYM" or word.lemma in _MONEY_WORDS:
        return True
    if word.is_name:
        return referents.name(word).type == "person" and not entity_types.describes_only(referents.sentence, word)
    return word.low in _PRIVATE_WORDS or (word.lemma in _PRIVATE_WORDS and word.tag != "JJS")
