"""A claim's domain and importance, whether it lasts or passes, and whether it is public or sensitive."""

import re
from collections import Counter
from datetime import datetime

from turnkeep_schemas.claims import PUBLIC_TYPES, Claim
from turnkeep_services.extraction.passing import mark_as_passing
from turnkeep_services.extraction.rules.grammar import entity_types
from turnkeep_services.extraction.rules.grammar.phrases import FIRST_PERSON, SECOND_PERSON
from turnkeep_services.extraction.rules.grammar.references import GENDERS, Referents
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.extraction.rules.text.tagging import PUBLIC_DEFINITION_THRESHOLD, PUBLIC_THRESHOLD, ClauseLabel
from turnkeep_services.language import roles, search_terms, sensitivity, wordlists

_DOMAINS = wordlists.groups("topics", "domains")
_DOMAIN_WORDS = wordlists.groups("topics", "domain_words")
_TOPICS_WITHOUT_DOMAIN = wordlists.words("topics", "without_domain")
_SENSITIVE_TOPICS, _LASTING_TOPICS = wordlists.words("topics", "sensitive"), wordlists.words("topics", "lasting")
_LASTING_ATTRIBUTES = wordlists.words("worth", "lasting_attributes")
_LASTING_WORDS = wordlists.words("worth", "lasting_words")
_PRIVATE_WORDS = wordlists.words("public", "private_words")
_PUBLIC_ATTRIBUTES = wordlists.words("public", "attributes")
_PUBLIC_VERBS, _ORIGIN_VERBS = wordlists.words("public", "verbs"), wordlists.words("public", "origin_verbs")
_MONEY_WORDS = ("euro", "dollar", "pound", "cent", "percent", "%")
_KINDS = {"instruction": "preference", "taste": "preference"}
_TOPICS_WITH_PREMISES = ("home", "work", "business", "study")
_NEW_TOTAL = re.compile(r"(?i)\b(?:up|down) to \W?\d|\bso far\b")
_FOR_A_WHILE = wordlists.pattern("discourse", "for_a_while")


def apply_label(claim: Claim, label: ClauseLabel, said_at: datetime) -> Claim:
    """The claim, with all that follows from what the clause model says of its clause."""
    kind = _KINDS.get(label.topic, claim.kind) if claim.kind == "fact" else claim.kind
    claim = claim.model_copy(update={"domain": _choose_domain(claim, label), "kind": kind})
    if label.topic == "instruction" and label.is_sure and claim.slot.owner.speaker:
        claim = claim.model_copy(update={"relation": "instruction"})
    if label.is_passing and _can_pass(claim, label):
        return mark_as_passing(claim, said_at)
    if _is_lasting(claim, label):
        return claim.model_copy(update={"lasting": True, "importance": max(0.9, claim.importance)})
    return claim


def _choose_domain(claim: Claim, label: ClauseLabel) -> str:
    if claim.slot.holds != "many" and claim.slot.attribute in ("home", "employer", "occupation"):
        return "work" if claim.slot.owner.type in PUBLIC_TYPES else _DOMAIN_WORDS[claim.slot.attribute]
    words = (claim.slot.attribute, *claim.terms, *claim.slot.value)
    votes = Counter(_DOMAIN_WORDS[word] for word in words if word in _DOMAIN_WORDS)
    if votes and (label.topic in _TOPICS_WITHOUT_DOMAIN or not label.is_sure):
        return votes.most_common(1)[0][0]
    return _DOMAINS.get(label.topic, "general")


def _can_pass(claim: Claim, label: ClauseLabel) -> bool:
    if claim.kind == "event" or claim.endings or _NEW_TOTAL.search(claim.text):
        return False
    # "My home is in Porto" reads like "my car is in the shop". But a home or an office stays where it is.
    places_premises = claim.slot.topic == "location" and label.topic in _TOPICS_WITH_PREMISES
    if places_premises or claim.slot.attribute in ("home", "employer"):
        return bool(_FOR_A_WHILE.search(claim.text))
    return True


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


def is_sensitive(claim: Claim, label: ClauseLabel, piece: Piece) -> bool:
    """Tell whether the claim must stay in its channel. A sign in its own words or in its whole piece is enough."""
    if piece.secret or label.is_sensitive or piece.label.is_sensitive:
        return True
    return sensitivity.has_sensitive_words(claim.text)


def is_public(claim: Claim, label: ClauseLabel, referents: Referents, words: list[Word]) -> bool:
    """It must be a harmless description of a named thing, and no private word may ride along."""
    subject = claim.subject
    if not subject.name or subject.speaker or subject.role or claim.negated or claim.tense == "future":
        return False
    # What a firm is doing just now may not have been announced.
    if label.topic in _SENSITIVE_TOPICS or any(word.tag == "VBG" and word.child("aux") for word in words):
        return False
    defines_it = claim.slot.attribute == "be" and claim.slot.topic in entity_types.NOUNS
    least = PUBLIC_DEFINITION_THRESHOLD if defines_it else PUBLIC_THRESHOLD
    if label.public < least and not _plainly_describes(claim, words):
        return False
    return not any(_is_private(word, referents) for word in words if word.text != subject.name)


def _plainly_describes(claim: Claim, words: list[Word]) -> bool:
    if sum(word.is_verb and word.dep not in ("aux", "auxpass", "amod") for word in words) > 1:
        return False
    verb = claim.relation.split(" ")[0]
    if claim.tense == "past":
        return verb in _ORIGIN_VERBS
    return claim.state and (claim.slot.attribute in _PUBLIC_ATTRIBUTES or verb in _PUBLIC_VERBS)


def _is_private(word: Word, referents: Referents) -> bool:
    if word.low in FIRST_PERSON | SECOND_PERSON or word.low in GENDERS:
        return True
    if word.kind in ("phone", "email", "code") or word.pos == "SYM" or word.lemma in _MONEY_WORDS:
        return True
    if word.is_name:
        return referents.name(word).type == "person" and not entity_types.describes_only(referents.sentence, word)
    return word.low in _PRIVATE_WORDS or (word.lemma in _PRIVATE_WORDS and word.tag != "JJS")
