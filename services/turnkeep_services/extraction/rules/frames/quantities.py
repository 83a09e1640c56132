"""How many of something its owner has. Other amounts, such as rates, doses and totals, are left to the judge."""

from turnkeep_schemas.claims import Slot
from turnkeep_services.extraction.rules.frames.base import Frame, Scene
from turnkeep_services.extraction.rules.grammar.phrases import Phrase, term, terms
from turnkeep_services.language import numerals, wordlists

COUNTED = "#"
"""Among the heads of a claim that states a count."""

_POSSESSION = wordlists.words("slots", "possession")
_UNCOUNTED = wordlists.words("worth", "requests") | {"thing", "option", "problem", "issue", "reason", "way"}
_NOT_TELLING = wordlists.words("worth", "vague") | wordlists.words("slots", "time_units")


def count(scene: Scene) -> list[Frame]:
    """ "I have three goats" replaces "I have 2 goats"."""
    s, counted = scene.statement, scene.statement.object
    is_owned = scene.standing and s.verb in _POSSESSION and not (s.perfect or s.negated or s.modal or s.ended or s.when)
    if not (is_owned and scene.subject and counted.noun and counted.number and _is_a_whole_count(counted)):
        return []
    if (noun := term(counted.noun)) in _UNCOUNTED:
        return []
    # "2 cousins in Spain" and "3 cousins in Peru" are two counts.
    telling = terms([word for word in counted.words if not word.number] + [w for _, p in s.phrases for w in p.words])
    qualifier = tuple(sorted(set(telling) - _NOT_TELLING - {noun}))
    slot = Slot(
        owner=scene.subject, attribute="have", topic=noun, qualifier=qualifier, holds="one", value=(counted.number,)
    )
    return [Frame("a count", scene.subject, slot, s.action, counted.words, heads=(noun, COUNTED), dated=False)]


def _is_a_whole_count(counted: Phrase) -> bool:
    """Not "two more", "a second" or "3rd"."""
    words = {word.low for word in counted.core}
    is_ordinal = any(word in numerals.ORDINALS or (word[0].isdigit() and word[-1].isalpha()) for word in words)
    return not (counted.name or is_ordinal or words & {"more", "another", "extra", "other"})
