"""Amounts that have one true value at a time: counts, running totals, rates, durations and times of day."""

import re
from collections.abc import Sequence
from itertools import pairwise

from turnkeep_schemas.claims import Holds, Slot
from turnkeep_services.extraction.rules.frames.base import Frame, Scene, heads
from turnkeep_services.extraction.rules.grammar.phrases import Phrase, term, terms
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.language import date_parsing, numerals, wordlists

COUNTED = "#"
"""Among the heads of a claim that states a count."""

_POSSESSION = wordlists.words("slots", "possession")
_CLOCK_VERBS = wordlists.words("slots", "clock_verbs")
_TIME_UNITS = wordlists.words("slots", "time_units")
_SAME_ROUTINE = {"get up": "wake up", "wake": "wake up", "shut": "close"}
_TOTALS = wordlists.groups("slots", "totals")
_UNCOUNTED = wordlists.words("worth", "requests") | {"thing", "option", "problem", "issue", "reason", "way"}
_VAGUE = wordlists.words("worth", "vague")

_NUMBER = rf"(?:\d+(?:[.-]\d+)?|{wordlists.any_of(numerals.CARDINALS)})"
_PERIOD = r"(?:day|night|morning|evening|week|weekend|fortnight|month|year)"
_RATE = re.compile(
    rf"\b(?:(?P<times>once|twice|{_NUMBER} (?:times|days|nights|mornings)) (?:an?|per|each|every) {_PERIOD}"
    rf"|every (?:other |second |{_NUMBER} )?{_PERIOD}s?|(?:an?|per"
    rf"|each) {_PERIOD}(?! (?:ago|or|off|before|after|later))|daily|weekly|monthly|fortnightly)\b",
    re.IGNORECASE,
)
_DOSE = re.compile(r"(?i)\b(\d+(?:\.\d+)?) ?(mg|mcg|µg|iu)\b")
_VALUE_CHANGES = wordlists.words("slots", "value_changes")
_UNITS = (
    _TIME_UNITS | wordlists.words("slots", "weight_units") | {"euro", "dollar", "mile", "point", "degree", "percent"}
)
_SO_FAR = re.compile(r"\b(?:so far|already|now|in total|altogether|to date|since|up to)\b", re.IGNORECASE)


def quantity(scene: Scene) -> list[Frame]:
    s = scene.statement
    if not scene.subject or s.negated or s.tense == "future" or s.modal or s.ended:
        return []
    return _time_of_day(scene) or _rate(scene) or _count(scene) or _duration(scene)


def _frame(scene: Scene, rule: str, slot: Slot, words: Sequence[Word], chief: tuple[str, ...]) -> list[Frame]:
    assert scene.subject
    return [Frame(rule, scene.subject, slot, scene.statement.action, words, heads=chief, dated=False)]


def _telling(words: Sequence[Word], *known: str) -> tuple[str, ...]:
    """The terms that tell this amount from another of its kind."""
    plain = [word for word in words if not word.number and word.kind != "clock" and word.lemma not in _TIME_UNITS]
    return tuple(sorted(t for t in terms(plain) if t not in known and t not in _VAGUE))


def _main(scene: Scene) -> list[Word]:
    """The complements without a clause such as "since I started"."""
    words = scene.statement.complements
    for index, (word, following) in enumerate(pairwise(words)):
        if word.low in ("since", "when", "because", "which", "after", "before") or (
            word.low == "and" and (following.is_verb or following.tag == "JJ" or following.child("prt", "prep"))
        ):
            return words[:index]
    return words


def _time_of_day(scene: Scene) -> list[Frame]:
    s = scene.statement
    clocks = [word for word in s.complements if word.kind == "clock"]
    if not clocks or not scene.standing or s.when or not scene.subject:
        return []
    action = "open" if s.verb == "be" and s.object.terms == ("open",) else _SAME_ROUTINE.get(s.action, s.action)
    others = _main(scene)
    qualifier = tuple(t for t in terms([w for w in others if w.kind != "clock"]) if t not in (action, "day", "morning"))
    holds: Holds = "one" if action in _CLOCK_VERBS or qualifier == ("bed",) else "cued"
    value = tuple(str(date_parsing.time_of_day(word.text)) for word in clocks)
    slot = Slot(
        owner=scene.subject,
        attribute="hours",
        topic=action,
        qualifier=tuple(sorted(qualifier)),
        holds=holds,
        value=value,
    )
    return _frame(scene, "a time of day for a routine", slot, s.complements, (action, *heads(s.object)))


def _rate(scene: Scene) -> list[Frame]:
    s = scene.statement
    words = _main(scene)
    found = _RATE.search(s.sentence.text, words[0].start, words[-1].end) if words else None
    if (
        not found
        or not scene.standing
        or not scene.subject
        or (s.verb in ("be", "have", "take") and not s.object.number and not found["times"])
    ):
        return []
    rest = [word for word in words if not found.start() <= word.start < found.end()]
    amount = next(
        (word for word in s.object.core if word in rest and (word.number or word.lemma in ("hour", "minute"))), None
    )
    if found[0].lower().startswith(("a ", "an ")) and not amount:
        return []
    how_often = [
        numerals.read_number(part)
        or {"once": "1", "twice": "2", "daily": "day", "weekly": "week", "monthly": "month"}.get(
            part, part.removesuffix("s")
        )
        for part in found[0].lower().split()
        if part not in ("a", "an", "per", "each", "every", "times")
    ]
    how_often = how_often if len(how_often) > 1 else ["1", *how_often]
    what = _telling(rest, "class", "session", "lesson") or (s.verb,)
    # "Every morning" and "every evening" can both be true; "twice a week" and "five times a week" cannot.
    holds: Holds = "one" if how_often[-1] not in ("morning", "evening", "night", "weekend") or amount else "cued"
    light = s.verb in ("do", "go", "attend", "practise", "practice", "have", "take", *_TOTALS)
    value = (" ".join([f"{amount.number or 1} x" if amount else "", *how_often]).strip(),)
    topic = " ".join(what if light or what == (s.verb,) else (s.verb, *what))
    slot = Slot(owner=scene.subject, attribute="rate", topic=topic, holds=holds, value=value)
    return _frame(scene, "how often or how much", slot, s.complements, (s.verb, *what))


def _counted(scene: Scene) -> Phrase:
    s = scene.statement
    candidates = [s.object, *(phrase for _, phrase in s.phrases[:1] if not s.object or s.perfect)]
    for phrase in candidates:
        if (
            phrase.number
            and not phrase.name
            and not phrase.literal("clock")
            and (phrase is s.object or (phrase.noun and phrase.noun.lemma not in _TIME_UNITS))
        ):
            return phrase
    return Phrase()


def _count(scene: Scene) -> list[Frame]:
    s = scene.statement
    counted = _counted(scene)
    head = counted.noun
    if not head or not scene.subject or not counted.number:
        return []
    ordinal = any(re.fullmatch(r"\d+(?:st|nd|rd|th)", w.low) or w.low in numerals.ORDINALS for w in counted.core)
    owned = (
        scene.standing
        and not s.perfect
        and (s.verb in _POSSESSION or (s.verb == "be" and s.particle in ("up", "down")))
    )
    total = (s.perfect and s.tense == "current" and not s.progressive) or (
        s.tense == "past" and (bool(_SO_FAR.search(s.text)) or (ordinal and bool(counted.possessor)))
    )
    more = any(word.low in ("more", "another", "extra", "other") for word in counted.core) or (
        ordinal and not counted.possessor
    )
    if not (owned or total) or more or (s.when and owned) or (ordinal and (owned or counted.number == "1")):
        return []
    noun = term(head)
    if noun in _UNCOUNTED:
        return []
    deed = _TOTALS.get(s.verb, s.verb) if s.verb != "be" else "have"
    # This week's total does not replace last week's.
    period = s.when.moment.date().isoformat() if s.when and s.when_words[0].low != "since" else ""
    qualifier = _telling([word for word in _main(scene) if word is not head], noun)
    slot = Slot(
        owner=scene.subject,
        attribute="have" if deed == "have" else "count",
        topic=" ".join(part for part in (noun, "" if deed == "have" else deed, period) if part),
        qualifier=qualifier,
        holds="one",
        value=(counted.number,),
        loose=total,
    )
    return _frame(scene, "a running total" if total else "a count", slot, counted.words, (noun, COUNTED))


def _duration(scene: Scene) -> list[Frame]:
    """ "I've had Luna for six months" is outdated by the same with nine."""
    s = scene.statement
    spans = [
        p
        for word, p in s.phrases
        if word == "for" and p.noun and p.noun.lemma in _TIME_UNITS and (p.number or p.determiner in ("a", "an"))
    ]
    if not spans or not s.perfect or s.tense != "current" or not scene.subject or not spans[0].noun:
        return []
    what = _telling([word for word in _main(scene) if word not in spans[0].words])
    value = (f"{spans[0].number or 1} {spans[0].noun.lemma}",)
    slot = Slot(
        owner=scene.subject,
        attribute="duration",
        topic=s.verb,
        qualifier=what,
        holds="one",
        value=value,
        loose=bool(what),
    )
    return _frame(scene, "how long something has been so", slot, s.complements, (s.verb, *heads(s.object)))


def dose(scene: Scene) -> list[Frame]:
    """ "I take 50mg of sertraline", "the doctor upped my sertraline to 75mg"."""
    s = scene.statement
    words = s.complements
    found = _DOSE.search(s.sentence.text, words[0].start, words[-1].end) if words else None
    if not found or s.negated or s.ended or s.modal or s.tense == "future":
        return []
    nouns = [
        w
        for w in (*words, *s.subject.words)
        if (w.is_noun or not s.sentence.parser.is_word(w.low))
        and w.low.isalpha()
        and not found.start() <= w.start < found.end()
        and not w.kind.startswith("clock")
    ]
    drug = next(
        (
            w
            for w in nouns
            if w.lemma not in _TIME_UNITS | {"dose", "dosage"} and (w in words or not scene.subject) and not w.number
        ),
        None,
    )
    mine = any(word.low in ("me", "my") for word in words) or (not scene.subject and s.has("my"))
    owner = scene.voice if mine else scene.subject
    changed = s.verb in _VALUE_CHANGES or s.head.low == "upped" or s.verb in ("put", "prescribe") or s.started
    if not drug or not owner or not (changed or (scene.standing and s.verb in ("take", "be"))):
        return []
    slot = Slot(
        owner=owner,
        attribute="take",
        topic=drug.low,
        holds="cued" if _RATE.search(s.text) else "one",
        value=(found[1] + found[2].lower(),),
    )
    return [Frame("a dose", owner, slot, "take", words, heads=("take", drug.low), cue="change" if changed else None)]


def count_in_a_thing(scene: Scene) -> list[Frame]:
    """ "Our team has 6 engineers", "our team is up to 9 engineers"."""
    s = scene.statement
    counted = (
        s.object
        if s.verb == "have"
        else s.after("to")
        if s.verb in ("be", "grow") and s.has("up", "down", "grown")
        else Phrase()
    )
    if (
        scene.subject
        or not s.subject.possessor
        or not counted.plural
        or not counted.noun
        or not counted.number
        or s.negated
    ):
        return []
    if counted.noun.lemma in _UNITS or s.tense != "current" or not (owner := scene.owner_of(s.subject)):
        return []
    qualifier = _telling([*s.subject.core, *counted.modifiers])
    slot = Slot(
        owner=owner,
        attribute="count",
        topic=term(counted.noun),
        qualifier=qualifier,
        holds="one",
        value=(counted.number,),
    )
    return [Frame("a count", owner, slot, "have", counted.words, heads=(term(counted.noun),))]
