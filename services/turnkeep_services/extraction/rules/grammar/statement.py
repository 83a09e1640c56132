"""A clause laid out flat: subject, verb, object and prepositional phrases, with tense and polarity."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise

from turnkeep_schemas.claims import Cue, Tense
from turnkeep_services.extraction.rules.grammar.clauses import Clause
from turnkeep_services.extraction.rules.grammar.phrases import Phrase
from turnkeep_services.extraction.rules.grammar.syntax import Sentence, Word
from turnkeep_services.language import date_parsing, wordlists

_STARTING, _STOPPING = wordlists.words("slots", "starting"), wordlists.words("slots", "stopping")
_CONTINUING, _PLANNING = wordlists.words("slots", "continuing"), wordlists.words("slots", "planning")
_CHANGE, _ADDITION = wordlists.pattern("discourse", "changes"), wordlists.pattern("discourse", "additions")
_ENDED = re.compile(r"\b(?:any ?more|no longer|any longer)\b", re.IGNORECASE)
_FILLER = re.compile(r"(?i)\b(?:these days|at the moment|for now|from now on|so far|any ?more|as well|after all)\b")
_POSTPONING = wordlists.words("slots", "postponing")
_NEW_TIME = re.compile(r"(?i)\b(?:to|until|till|for) (?!.*\b(?:to|until|till) )")
_PARTICLES = ("up", "out", "off", "away", "down", "back", "over", "rid", "forward")


@dataclass
class Statement:
    sentence: Sentence
    clause: Clause
    subject: Phrase
    head: Word
    """The verb that carries the meaning: "work" in "I started working"."""
    at: datetime
    """When it was said."""
    verb: str = ""
    particle: str = ""
    object: Phrase = field(default_factory=Phrase)
    phrases: list[tuple[str, Phrase]] = field(default_factory=list)
    """Each preposition with what follows it."""
    tail: list[Word] = field(default_factory=list)
    """All that follows the verb."""
    tense: Tense = "current"
    perfect: bool = False
    progressive: bool = False
    passive: bool = False
    modal: str = ""
    negated: bool = False
    ended: bool = False
    """ "No longer", "stopped", "used to"."""
    started: bool = False
    postponed: bool = False
    """Its date is the one that something was moved to."""
    intended: str = ""
    """The verb that makes it a plan."""
    cue: Cue | None = None
    when: date_parsing.When | None = None
    when_words: list[Word] = field(default_factory=list)
    fillers: list[Word] = field(default_factory=list)
    """ "These days", "at the moment": they say when, and no more."""

    @property
    def text(self) -> str:
        return self.sentence.render(self.clause.words)

    @property
    def averted(self) -> bool:
        """ "I almost quit"."""
        return any(word.low in ("almost", "nearly") for word in self.clause.words if word.index < self.head.index)

    @property
    def action(self) -> str:
        return f"{self.verb} {self.particle}".strip()

    @property
    def complements(self) -> list[Word]:
        """The tail without its date."""
        return [word for word in self.tail if word not in self.when_words and word not in self.fillers]

    def after(self, *prepositions: str) -> Phrase:
        return next((phrase for word, phrase in self.phrases if word in prepositions and phrase), Phrase())

    def has(self, *words: str) -> bool:
        return any(word.low in words for word in self.clause.words)


def lay_out(sentence: Sentence, clause: Clause, at: datetime) -> Statement:
    statement = Statement(sentence, clause, Phrase(tuple(clause.subject)), clause.verb, at)
    _read_tense(statement)
    while inner := _inner_verb(statement):
        statement.head = inner
    head = statement.head
    statement.verb = head.lemma
    statement.tail = [word for word in clause.words if word.index > head.index and word not in clause.subject]
    if statement.verb == "get" and statement.perfect and head.low == "got":
        statement.verb, statement.perfect = "have", False
    text = statement.text
    statement.ended |= bool(_ENDED.search(text))
    statement.negated |= bool(re.search(r"(?i)\bno longer\b", text)) or any(w.low == "no" for w in statement.tail[:1])
    statement.negated |= statement.has("neither")
    statement.cue = (
        "addition" if _ADDITION.search(text) else "change" if _CHANGE.search(text) or statement.started else None
    )
    spans = [found.span() for found in _FILLER.finditer(sentence.text)]
    statement.fillers = [word for word in statement.tail if any(start <= word.start < end for start, end in spans)]
    _read_date(statement, at)
    _read_tail(statement)
    return statement


def _read_tense(statement: Statement) -> None:
    verb, clause = statement.head, statement.clause
    helpers = [w for w in clause.words if w.dep in ("aux", "auxpass") and (w.head is verb or w in clause.shared)]
    finite = helpers[0] if helpers else verb
    statement.negated = any(
        w.dep == "neg" and (w.head is verb or w in clause.shared) for w in clause.words
    ) and not statement.has("only")
    statement.perfect = any(
        word.lemma == "have" or (word.low == "'s" and verb.low in ("been", "got")) for word in helpers
    )
    statement.progressive = verb.tag == "VBG"
    statement.passive = verb.tag in ("VBN", "VBD") and any(word.lemma in ("be", "get") for word in helpers)
    modal = next((word for word in helpers if word.tag == "MD"), None)
    statement.modal = (
        {"'d": "would", "d": "would", "ca": "can", "wo": "will", "ll": "will"}.get(modal.low, modal.lemma)
        if modal
        else ""
    )
    if statement.modal in ("will", "shall", "might", "may", "must"):
        statement.tense = "future"
    elif (finite.tag in ("VBD", "VBN") or finite.low == "quit") and not modal:
        statement.tense = "past"


def _inner_verb(statement: Statement) -> Word | None:
    """Steps into "started to ...", "going to ...", "used to ...", noting what the outer verb adds."""
    outer = statement.head
    rest = [word for word in statement.clause.words if word.index > outer.index and word.pos != "ADV"]
    links = []
    while rest and rest[0].low in ("to", "na", "ta", "of", "about", "on", "up", "forward", "into"):
        links.append(rest.pop(0).low)
    if not rest or rest[0].is_name:
        return None
    inner, lemma = rest[0], outer.lemma + " up" * ("up" in links)
    gerund = inner.low.endswith("ing") and statement.sentence.parser.base_form(inner.low, "verb")
    infinitive = inner.tag == "VB" and bool({"to", "na", "ta"} & set(links))
    if not (infinitive or (gerund and inner.dep not in ("compound", "amod"))):
        return None
    if lemma in _STOPPING and gerund and not links[1:]:
        statement.ended = statement.ended or statement.tense != "future"
    elif outer.low in ("used", "use") and infinitive and not statement.passive:
        statement.tense, statement.ended = "past", not statement.negated
    elif lemma in _STARTING:
        statement.started = True
    elif (
        lemma in _PLANNING
        or outer.low in ("going", "gon", "wan")
        or (infinitive and (lemma == "have" or (statement.modal == "would" and lemma in ("like", "love"))))
    ):
        if statement.tense == "past" and lemma != "decide" and not (statement.progressive and lemma == "think"):
            return None
        statement.tense, statement.intended, statement.modal, statement.perfect = ("future", outer.lemma, "", False)
    elif lemma not in _CONTINUING:
        return None
    if gerund:
        inner.lemma = inner.lemma if inner.is_verb and inner.lemma != inner.low else gerund
    statement.passive = False
    return inner


def _follows_a_clock(sentence: Sentence, word: Word) -> bool:
    return word.index > 0 and sentence.words[word.index - 1].kind == "clock"


def _read_date(statement: Statement, at: datetime) -> None:
    words = statement.clause.words
    # Names are blanked: April may be a person. So is a clause inside it, which has its own time.
    inner = {
        w
        for v in words
        if v.dep in ("relcl", "advcl") and v is not statement.clause.verb and v.child("nsubj")
        for w in v.subtree()
    }
    line = [" "] * len(statement.sentence.text)
    for word in words:
        # The name after a time of day may be its zone: "18:00 UTC", "9am Tokyo time".
        is_blanked = (word.is_name and not _follows_a_clock(statement.sentence, word)) or word in inner
        line[word.start : word.end] = "_" * len(word.text) if is_blanked else word.text
    looking_back = statement.tense == "past" or statement.perfect
    text, when = "".join(line), None
    if statement.verb in _POSTPONING and (target := _NEW_TIME.search(text)):
        # In "was moved from Thursday to Friday", the moving is past and Friday is to come.
        when = date_parsing.find(" " * target.start() + text[target.start() :], at, "future")
        when = when if when and when.start <= target.end() else None
        statement.postponed = when is not None
    when = statement.when = when or date_parsing.find(text, at, "past" if looking_back else statement.tense)
    if not when:
        return
    statement.when_words = [word for word in words if when.start <= word.start and word.end <= when.end]
    habit = statement.verb not in ("be", "have") and not statement.progressive and when.precision == "season"
    if (
        habit
        and statement.tense == "current"
        and not statement.perfect
        and statement.when_words[0].low in ("in", "during", "over")
        and statement.has("i", "we")
    ):
        statement.when, statement.when_words = None, []
    elif statement.tense == "current" and when.moment > at and not statement.perfect:
        statement.tense = "future"


def _read_tail(statement: Statement) -> None:
    words = [word for word in statement.complements if word.dep != "neg"]
    if words and (words[0].dep == "prt" or words[0].low in _PARTICLES) and words[0].low != "in":
        statement.particle = words.pop(0).low
    elif particle := next((word for word in words if word.dep == "prt" and word.head is statement.head), None):
        statement.particle = particle.low
        words.remove(particle)
    groups: list[tuple[str, list[Word]]] = [("", [])]
    for word, following in pairwise([*words, None]):
        assert word
        estimate = (
            word.low in ("about", "around", "over", "under")
            and following is not None
            and (following.number or following.low in ("a", "an", "$"))
            and not (word.low == "around" and following.kind == "clock")
        )
        opens = word.pos in ("ADP", "SCONJ") or word.tag == "TO" or (word.low == "around" and following is not None)
        if estimate or (word.pos == "ADV" and not opens and word.low not in ("home", "abroad", "alone")):
            continue
        if opens and (word.low != "of" or not groups[-1][1] or groups[-1][1][-1].pos == "ADJ"):
            groups.append((word.low, []))
        else:
            groups[-1][1].append(word)
    statement.object = Phrase(tuple(groups[0][1]))
    statement.phrases = [(preposition, Phrase(tuple(members))) for preposition, members in groups[1:]]
