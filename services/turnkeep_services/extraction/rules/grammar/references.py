"""Whom and what the phrases of a sentence refer to: the speaker, a name, a role, or a pronoun's antecedent."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from uuid import UUID

from turnkeep_schemas.claims import Reference
from turnkeep_services.extraction.rules.grammar import entity_types
from turnkeep_services.extraction.rules.grammar.phrases import FIRST_PERSON, POSSESSIVES, Phrase
from turnkeep_services.extraction.rules.grammar.syntax import SUBJECTS, Sentence, Word
from turnkeep_services.language import names, roles

GENDERS = dict.fromkeys(("he", "him", "his"), "male") | dict.fromkeys(("she", "her", "hers"), "female")
NEUTER = frozenset({"it", "its", "they", "them", "their"})
_BETWEEN_NAMES = frozenset({",", ":", "-", "(", ")", ".", "and", "called", "named"})


@dataclass(frozen=True)
class Candidate:
    """Something that a later pronoun could stand for."""

    reference: Reference
    wording: str
    subject: bool
    turn: UUID


@dataclass
class Referents:
    """The references of one sentence. `earlier` yields the candidates of each sentence before it, nearest first."""

    sentence: Sentence
    voice: Reference
    earlier: Callable[[], Iterable[list[Candidate]]]
    given: dict[str, Reference] = field(default_factory=dict)
    """Entities that the caller named, by folded name."""
    settled: dict[Word, Reference] = field(default_factory=dict)
    antecedents: dict[Word, Candidate] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, title in self.titles():
            if owner := self.of(title.possessor):
                self.in_role(name, title.role, owner)
        for name, role in _list_named_holders(self.sentence.words):
            self.in_role(name, role, self.voice)

    def titles(self) -> Iterator[tuple[Word, Phrase]]:
        """Each name with the role that stands beside it, before or after."""
        yield from ((phrase.name, phrase) for phrase in self.role_phrases() if phrase.name)
        for word in self.sentence.words:
            if word.is_name and (title := _title_after(self.sentence.words, word)):
                yield word, title

    def role_phrases(self) -> Iterator[Phrase]:
        """Each "my sister", "Anna's dog Rex" or "our new accountant, Tom" in the sentence."""
        words = self.sentence.words
        for index, word in enumerate(words):
            owns = word.is_name and words[index + 1 : index + 2] and words[index + 1].tag == "POS"
            if word.low in POSSESSIVES or owns:
                phrase = Phrase(tuple(words[index : index + 9]))
                if phrase.role and phrase.possessor and not phrase.plural and not _lists_people(phrase, words):
                    yield phrase

    def name(self, word: Word, expected: str | None = None) -> Reference:
        if known := self.given.get(names.fold(word.text)):
            return known
        if word not in self.settled or (expected and not self.settled[word].role):
            self.settled[word] = entity_types.reference(self.sentence, word, expected)
        return self.settled[word]

    def in_role(self, word: Word, role: str, owner: Reference) -> Reference:
        # A client or a landlord can be a firm.
        shown = entity_types.of_name(word.text)
        kind = shown if shown in ("organization", "local_business") else "thing" if role in roles.PETS else "person"
        plain = self.given.get(names.fold(word.text)) or Reference(name=word.text, type=kind, typed=True)
        self.settled[word] = plain.model_copy(update={"role": role, "of": owner})
        return self.settled[word]

    def of(self, phrase: Phrase, expected: str | None = None) -> Reference | None:
        """The entity that the phrase is, if it is one."""
        if not phrase:
            return None
        if pronoun := phrase.pronoun or (
            phrase.words[0].low if len(phrase.words) == 1 and phrase.words[0].low in POSSESSIVES | {"i"} else ""
        ):
            return self._pronoun(phrase.words[0], pronoun)
        owner = self.of(phrase.possessor) if phrase.role and not phrase.plural else None
        if phrase.name:
            return self.in_role(phrase.name, phrase.role, owner) if owner else self.name(phrase.name, expected)
        if phrase.role and not owner and [word.low for word in phrase.attached] in (["of", "mine"], ["of", "ours"]):
            owner = self.voice
        if not owner and len(phrase.words) == 1 and phrase.role in ("mother", "father", "grandmother", "grandfather"):
            owner = self.voice
        if owner:
            # "My older sister" and "my younger sister" are two people.
            marks = [w.low for w in phrase.modifiers if w.tag in ("JJR", "JJS") or w.low in ("other", "little", "big")]
            role = " ".join([*(mark for mark in marks if mark not in phrase.role), phrase.role])
            return Reference(type="thing" if phrase.role in roles.PETS else "person", typed=True, role=role, of=owner)
        return None

    def _pronoun(self, word: Word, pronoun: str) -> Reference | None:
        if pronoun in FIRST_PERSON:
            return self.voice
        if word not in self.antecedents and (found := self._antecedent(word, pronoun)):
            self.antecedents[word] = found
        return self.antecedents[word].reference if word in self.antecedents else None

    def _antecedent(self, word: Word, pronoun: str) -> Candidate | None:
        if pronoun not in GENDERS and (pronoun not in NEUTER or _empty_it(self.sentence, word)):
            return None
        # "Anna called her" is about someone else; "Anna called her bank" is not.
        own = [
            c
            for c in self.candidates(UUID(int=0), before=word)
            if (pronoun in POSSESSIVES and word.dep == "poss") or word.dep in SUBJECTS
        ]
        for distance, candidates in enumerate(_chain(own, self.earlier)):
            fitting = list({c.reference: c for c in reversed(candidates) if _agrees(pronoun, c)}.values())
            subjects = [candidate for candidate in fitting if candidate.subject]
            if fitting:
                best = subjects or fitting
                is_clear = len(best) == 1 and not (distance and _has_a_rival(pronoun, best[0], fitting))
                return _as_person(best[0], pronoun) if is_clear else None
            if _may_be_meant_instead(pronoun, candidates, distance):
                return None
        return None

    def candidates(self, turn: UUID, before: Word | None = None) -> list[Candidate]:
        found = []
        limit = before.index if before else len(self.sentence.words)
        for phrase in self.role_phrases():
            if phrase.noun and phrase.noun.index < limit and not phrase.name and (reference := self.of(phrase)):
                words = phrase.words[: phrase.words.index(phrase.noun) + 1]
                wording = self.sentence.render(words, {words[0]: "my"} if words[0].low == "my" else None)
                found.append(Candidate(reference, wording, phrase.noun.dep in SUBJECTS, turn))
        for word in self.sentence.words[:limit]:
            if word.is_name and _stands_for_itself(self.sentence, word):
                subject = word.dep in SUBJECTS or (
                    word.head is not None and word.dep == "appos" and word.head.dep in SUBJECTS
                )
                found.append(Candidate(self.name(word), word.text, subject, turn))
            elif word in self.antecedents and word.dep in SUBJECTS:
                found.append(self.antecedents[word])
        # "My aunt is Margarethe" brings up one person, not two.
        named = {(c.reference.role, c.reference.of) for c in found if c.reference.name}
        return [c for c in found if c.reference.name or (c.reference.role, c.reference.of) not in named]


def is_in_subject(word: Word) -> bool:
    owns_the_subject = word.dep == "poss" and word.head is not None and word.head.dep in SUBJECTS
    return word.index == 0 or word.dep in SUBJECTS or owns_the_subject


def _chain(own: list[Candidate], earlier: Callable[[], Iterable[list[Candidate]]]) -> Iterator[list[Candidate]]:
    yield own
    yield from earlier()


def _may_be_meant_instead(pronoun: str, passed_over: list[Candidate], distance: int) -> bool:
    """Whether to look no further back. A wrong subject is worse than none."""
    if pronoun in NEUTER:
        # "It" can stand for any noun, so it is only followed into the clause before.
        return distance > 0
    return any(candidate.reference.name and not candidate.reference.typed for candidate in passed_over)


def _has_a_rival(pronoun: str, subject: Candidate, fitting: list[Candidate]) -> bool:
    """After "Emily married Tom", nothing says who "he" is. After "my brother married Kim", the role does."""
    if pronoun not in GENDERS or subject.reference.role.split(" ")[-1] in roles.FEMALE | roles.MALE:
        return False
    others = [candidate.reference for candidate in fitting if candidate is not subject]
    return any(other.type == "person" or other.role for other in others)


def _stands_for_itself(sentence: Sentence, name: Word) -> bool:
    """False of "NBA" in "an NBA game", and of whoever is spoken to."""
    describes_a_noun = name.dep in ("compound", "amod", "nmod") and name.head is not None and not name.head.is_name
    return not (describes_a_noun or _addressed(sentence, name) or entity_types.describes_only(sentence, name))


def _lists_people(phrase: Phrase, words: list[Word]) -> bool:
    """In "my sister, Tom and I", Tom is not the sister."""
    if not phrase.name or words[phrase.name.index - 1].text != ",":
        return False
    return any(word.low == "and" for word in words[phrase.name.index + 1 : phrase.name.index + 2])


def _addressed(sentence: Sentence, word: Word) -> bool:
    before, after = sentence.words[: word.index], sentence.words[word.index + 1 :]
    set_off = (not before or before[-1].text == ",") and (not after or after[0].text == ",")
    return word.dep in ("npadvmod", "intj") or (
        set_off and not (len(before) > 1 and roles.canonical(before[-2].lemma) in roles.KNOWN)
    )


def _agrees(pronoun: str, candidate: Candidate) -> bool:
    reference = candidate.reference
    animal = reference.role in roles.PETS
    if pronoun in NEUTER:
        plural = pronoun.startswith("th")
        firm = reference.type in ("organization", "local_business")
        stands_out = candidate.subject or firm or reference.typed
        return bool(reference.name) and stands_out and (firm if plural else reference.type not in ("person", "place"))
    if reference.type != "person" and not animal and (reference.typed or reference.type != "thing"):
        return False
    role, title = reference.role.split(" ")[-1], names.parse(reference.name, True).title
    if GENDERS[pronoun] == "male":
        return role not in roles.FEMALE and title not in names.FEMALE_TITLES
    return role not in roles.MALE and title not in names.MALE_TITLES


def _as_person(candidate: Candidate, pronoun: str) -> Candidate:
    """A name that is called "she" is a person's, whatever was guessed."""
    if pronoun in GENDERS and not candidate.reference.typed:
        return replace(candidate, reference=candidate.reference.model_copy(update={"type": "person"}))
    return candidate


def _empty_it(sentence: Sentence, word: Word) -> bool:
    """In "it's great to be back", "it" stands for nothing. In "it's a bakery" or "it is based in Hull" it does."""
    rest = [after for after in sentence.words[word.index + 1 :] if after.pos != "ADV"]
    if word.low != "it" or len(rest) < 2 or rest[0].lemma != "be":
        return False
    return not (
        rest[1].low in ("a", "an", "in", "on", "at", "open") or (rest[1].tag == "VBN" and rest[1].lemma != "be")
    )


def _title_after(words: list[Word], name: Word) -> Phrase:
    """The "my cousin" of "Amara, my cousin, ..."."""
    rest = words[name.index + 1 : name.index + 8]
    if len(rest) < 3 or rest[0].text != "," or rest[1].low not in ("my", "our"):
        return Phrase()
    end = next((index for index, word in enumerate(rest) if index and word.text == ","), len(rest))
    title = Phrase(tuple(rest[1:end]))
    alone = not title.attached and not title.name and not title.plural and (end < len(rest) or rest[-1] is words[-1])
    return title if title.role and alone else Phrase()


def _list_named_holders(words: list[Word]) -> Iterator[tuple[Word, str]]:
    """Each name of "We have two cats, Miso and Pickle", with its role."""
    if len(words) < 2 or words[0].low not in FIRST_PERSON or words[1].lemma != "have":
        return
    noun = next((word for word in words[2:6] if word.tag == "NNS"), None)
    if noun and (role := roles.canonical(noun.lemma)) in roles.KNOWN:
        listed = [word for word in words[noun.index + 1 :] if word.low not in _BETWEEN_NAMES]
        if len(listed) > 1 and all(word.is_name for word in listed):
            yield from ((name, role) for name in listed)
