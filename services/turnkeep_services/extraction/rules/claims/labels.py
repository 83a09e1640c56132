"""A claim's domain, its importance, and whether it may stand in a public summary."""

from collections import Counter

from turnkeep_services.extraction.rules.frames.base import Frame, Scene
from turnkeep_services.extraction.rules.grammar import entity_types
from turnkeep_services.extraction.rules.grammar.phrases import FIRST_PERSON, SECOND_PERSON
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.language import roles, wordlists

_DOMAINS = wordlists.groups("worth", "domains")
_LASTING_ATTRIBUTES, _LASTING_WORDS = (
    wordlists.words("worth", "lasting_attributes"),
    wordlists.words("worth", "lasting_words"),
)
_PUBLIC = {name: wordlists.words("public", name) for name in wordlists.load("public")}


def domain(attribute: str, terms: tuple[str, ...]) -> str:
    votes = Counter(_DOMAINS[term] for term in (attribute, *terms) if term in _DOMAINS)
    return votes.most_common(1)[0][0] if votes else "general"


def is_lasting(frame: Frame, terms: tuple[str, ...]) -> bool:
    slot = frame.slot
    bond = slot.entity is not None and (slot.topic or slot.attribute) in roles.KNOWN - roles.SEVERAL
    children = slot.attribute == "have" and slot.topic in roles.FEMALE | roles.MALE | {"child"}
    born = slot.attribute == "birthdate"
    return frame.state and (
        slot.attribute in _LASTING_ATTRIBUTES or bond or children or born or bool(_LASTING_WORDS.intersection(terms))
    )


def importance(frame: Frame, lasting: bool, asked_to_remember: bool, dated: bool) -> float:
    if asked_to_remember:
        return 1.0
    if lasting:
        return 0.9
    if not frame.open:
        return 0.7
    return 0.6 if frame.kind == "preference" or dated or frame.target else 0.4


def is_public(scene: Scene, frame: Frame, words: list[Word]) -> bool:
    """Only what plainly describes a named thing passes, and only if nothing private rides along."""
    s, subject = scene.statement, frame.subject
    if not subject.name or subject.speaker or subject.role or s.negated or s.modal or s.intended or s.tense == "future":
        return False
    return _describes(scene, frame) and not any(_is_private(scene, word) for word in words if word.text != subject.name)


def _describes(scene: Scene, frame: Frame) -> bool:
    s = scene.statement
    if frame.slot.attribute in _PUBLIC["attributes"]:
        return frame.state
    if frame.slot.attribute == "hours" or not scene.subject:
        return frame.slot.attribute == "hours"
    if s.tense == "past" or s.perfect:
        return s.verb in _PUBLIC["origin_verbs"] and not s.object
    noun = s.object.noun.lemma if s.object.noun else ""
    if s.verb == "be":
        adjective = bool(s.object) and (
            s.object.words[-1].low in _PUBLIC["adjectives"] or s.object.words[0].low == "open"
        )
        return adjective or (s.object.determiner in ("a", "an", "the") and noun in entity_types.NOUNS)
    if s.verb == "employ":
        return bool(s.object.number)
    if s.verb == "use":
        return frame.subject.type in ("project", "concept") and bool(s.object.name)
    if s.verb == "have":
        return noun in _PUBLIC["facilities"]
    return s.verb in _PUBLIC["verbs"] and not s.progressive


def _is_private(scene: Scene, word: Word) -> bool:
    if word.low in FIRST_PERSON | SECOND_PERSON or word.low in ("he", "she", "him", "her", "his"):
        return True
    if (
        word.kind in ("phone", "email", "code")
        or word.pos == "SYM"
        or word.lemma in ("euro", "dollar", "pound", "cent", "percent", "%")
    ):
        return True
    if word.is_name:
        return scene.referents.name(word).type == "person" and not entity_types.describes_only(
            scene.statement.sentence, word
        )
    return word.low in _PUBLIC["private_words"] or (word.lemma in _PUBLIC["private_words"] and word.tag != "JJS")
