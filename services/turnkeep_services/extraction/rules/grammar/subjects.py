"""Pieces that leave out "I": "Moved to Tallinn", "Based in Oslo", "Call me Al"."""

import re
from typing import TYPE_CHECKING

from turnkeep_services.extraction.rules.grammar import entity_types
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.extraction.rules.text.shielding import FUNCTION_WORDS
from turnkeep_services.language import wordlists

if TYPE_CHECKING:
    from turnkeep_infra.models.parser import Parser

_PAST = wordlists.words("discourse", "subjectless_past")
_PRESENT = wordlists.words("discourse", "subjectless_present")
_STATES = wordlists.words("discourse", "subjectless_states")
_ADVERBS = wordlists.words("discourse", "leading_adverbs")
_SINGLE = wordlists.words("slots", "single_nouns") | {"number"}

_FINITE = re.compile(r"(?i)\b(?:(?:is|are|was|were|has|does)(?:n'?t)?|can|will|wont|must)\b|'s\b")
_PERSON = re.compile(r"(?i)\b(?:i|im|we|he|she|they|you)\b")
_SPEAKER = re.compile(r"(?i)(?:i|im|ive|we)\b")
_CALL_ME = re.compile(r"(?i)(?:you can |just )?call me (\w+)(?:$|,| please| from now on)")
_NEW_VALUE = re.compile(r"(?i)new ([\w -]+?)(?: today| yesterday)?\s*[:-] (.+)")
_SET_VALUE = re.compile(r"(?i)(?:(?:can|could) you )?(?:please )?(?:update|change|set) my ([\w -]+?) to (.+)")
_THE_USERS = re.compile(r"(?i)(?:the )?user's ")
_THE_USER = re.compile(r"(?i)(?:the )?user ")
_FIRST_PERSON_FORMS = {
    "is": "am",
    "isn't": "am not",
    "has": "have",
    "hasn't": "haven't",
    "does": "do",
    "doesn't": "don't",
}
_SAME_IN_EVERY_PERSON = {"was", "wasn't", "had", "did", "didn't", "can", "cannot", "can't", "will", "won't", "would"}
_AVERSION = re.compile(r"(?i)(?:can'?t (?:stand|eat|drink)|don'?t (?:like|eat|drink|own)|hate) \w")


def restore_subject(piece: Piece, before: Piece | None, parser: "Parser") -> Piece:
    """The piece with a subject for the parser. Its claim gains no word but "I"."""
    if sentence := _reword_request(piece):
        return piece.parsed_as(sentence)
    # In "my sister had a baby, moved to Leeds", it need not be the speaker who moved.
    follows_another_subject = (
        before and before.sentence == piece.sentence and before.label.is_kept and not _SPEAKER.match(before.text)
    )
    if piece.question or follows_another_subject:
        return piece
    words = piece.text.split()
    adverbs = next((at for at, word in enumerate(words) if word.lower() not in _ADVERBS), len(words))
    first, second = [*words[adverbs:], "", ""][:2]
    if helper := _missing_helper(piece.text, first.lower(), second.lower(), adverbs > 0, parser):
        return piece.parsed_as(f"{helper} {piece.text[0].lower()}{piece.text[1:]}")
    if piece.shift == 0 and second and _opens_with_verb(piece.text, first.lower(), second, parser):
        return piece.with_dropped_i()
    return piece


def restate_note(piece: Piece, may_lack_subject: bool, parser: "Parser") -> Piece | None:
    """Agents and other memory systems write "User lives in Oslo", or "Lives in Oslo". The parser is shown "I live"."""
    if owner := _THE_USERS.match(piece.text):
        return piece.parsed_as(f"my {piece.text[owner.end() :]}")
    subject = _THE_USER.match(piece.text)
    words = piece.text[subject.end() if subject else 0 :].split()
    at = next((at for at, word in enumerate(words) if word.lower() not in _ADVERBS), len(words))
    if not (subject or may_lack_subject) or at + 1 >= len(words):
        return None
    word, rest = words[at].lower(), " ".join(words[at + 1 :])
    verb = _FIRST_PERSON_FORMS.get(word)
    # In "Tests are slow" and "User accounts are locked", the word is a noun.
    if not verb and not _FINITE.search(rest.split(",")[0].split(" that ")[0]):
        base = parser.base_form(word, "verb")
        if word.endswith("s") and base not in (None, word):
            verb = base
        elif subject and (word in _SAME_IN_EVERY_PERSON | _PAST or word.endswith("ed")):
            verb = word
    return piece.parsed_as(" ".join(["I", *map(str.lower, words[:at]), verb, rest])) if verb else None


def _reword_request(piece: Piece) -> str | None:
    text = piece.text
    if piece.reminder and not _PERSON.match(text):
        return f"I need to {text}"
    if (found := _CALL_ME.match(text)) and found[1].lower() not in FUNCTION_WORDS:
        return f"I go by {found[1]}"
    if found := _NEW_VALUE.match(text):
        return f"my new {found[1]} is {found[2]}"
    if (found := _SET_VALUE.match(text)) and found[1].split()[-1] in _SINGLE:
        return f"my new {found[1]} is {found[2]}"
    return None


def _missing_helper(text: str, first: str, second: str, after_adverb: bool, parser: "Parser") -> str | None:
    """The "I'm", "I was" or "I've" that the text leaves out, if it leaves one out."""
    if _FINITE.search(text):
        return None
    if first in _STATES and (not second or second in FUNCTION_WORDS or second[0].isdigit()):
        return "I was" if first == "born" else "I'm"
    if first == "been" and second.endswith("ing"):
        return "I've"
    is_gerund = first.endswith("ing") and parser.base_form(first, "verb")
    ongoing = is_gerund and second and (after_adverb or text.endswith(" now"))
    return "I'm" if ongoing or first in ("gonna", "planning") or re.match(r"(?i)(?:down|up) to \d", text) else None


def _opens_with_verb(text: str, first: str, second: str, parser: "Parser") -> bool:
    if _AVERSION.match(text):
        return True
    if first in _PRESENT:
        return second in ("in", "at", "as", "for", "a", "an", "two", "three") and not _FINITE.search(text)
    is_regular_past = first.endswith("ed") and parser.base_form(first, "verb") not in (None, first)
    is_past = first in _PAST or (is_regular_past and not entity_types.of_name(f"{first} {second}"))
    # "Sold the trailer" has a verb, "mixed martial arts" has not, and "hosted on Heroku" is not about the speaker.
    object_follows = second in FUNCTION_WORDS | {"up", "out", "off", "myself"} or not second.islower()
    is_passive = is_regular_past and second in ("on", "by", "with", "as", "until", "since", "via")
    has_own_subject = _FINITE.search(text) and not _PERSON.search(text)
    return is_past and (object_follows or second.endswith("ing")) and not is_passive and not has_own_subject
