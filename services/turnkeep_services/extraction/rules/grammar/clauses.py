"""Splits a parsed sentence into the clauses that it asserts, each with its subject."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from turnkeep_services.extraction.rules.grammar.syntax import SUBJECTS, Sentence, Word
from turnkeep_services.language import roles, wordlists

_REPORTING = wordlists.words("slots", "reporting")
_LISTING = wordlists.words("slots", "listing")
_FIXED_PAIRS = wordlists.words("slots", "fixed_pairs")
_GIVEN = ("since", "because", "as", "although", "though", "that", "cause", "whereas")
_CONDITIONAL = ("if", "unless", "whether")
_RELATIVES = ("who", "which", "that")
_AUXILIARIES = ("aux", "auxpass", "neg")


@dataclass(frozen=True)
class Clause:
    verb: Word
    subject: list[Word]
    own: list[Word]
    """Its words in order, without those that it shares with a clause before it."""
    shared: list[Word]
    hedged: bool = False
    embedded: bool = False
    """It is taken for granted inside a question, a request or another clause."""

    @property
    def words(self) -> list[Word]:
        return self.shared + self.own


def asserted(sentence: Sentence, question: bool) -> list[Clause]:
    found: list[Clause] = []
    for root in (word for word in sentence.words if word.dep == "ROOT"):
        found += _walk(sentence, root, not question, None, False)
    found += _relatives(sentence)
    listed = [item for clause in found for item in _items(sentence, clause)]
    return sorted(listed, key=lambda clause: clause.verb.index)


def _ordered(words: Iterator[Word] | set[Word]) -> list[Word]:
    return sorted(words, key=lambda word: word.index)


def _mark(verb: Word) -> str:
    return next((child.low for child in verb.children if child.dep == "mark"), "")


def _is_perfect(verb: Word) -> bool:
    return any(child.dep == "aux" and child.lemma == "have" for child in verb.children)


def _set_off(sentence: Sentence, verb: Word) -> bool:
    first = min(word.index for word in verb.subtree())
    return first > 0 and sentence.words[first - 1].text in (",", "(", "-")


def _separable(sentence: Sentence, verb: Word, child: Word) -> bool:
    if not child.is_verb:
        return False
    if child.dep == "conj":
        return True
    if not child.child(*SUBJECTS):
        return False
    if child.dep == "advcl":
        if _mark(child) == "as" and child.index == len(sentence.words) - 1:
            return False
        # After a perfect, "since I moved" tells a time and no reason.
        return _mark(child) in _GIVEN and not (
            _mark(child) in ("since", "as") and (_is_perfect(verb) or child.tag == "VBD")
        )
    if child.dep == "ccomp":
        return (
            child.index < verb.index or verb.lemma in _REPORTING or _confided(verb, child) or _set_off(sentence, child)
        )
    return child.dep in ("parataxis", "dep")


def _confided(verb: Word, child: Word) -> bool:
    """ "How do I tell my boss that I'm pregnant?" takes it for granted."""
    speakers = [word.child(*SUBJECTS) for word in (verb, child)]
    own = all(word and word.low == "i" for word in speakers)
    return own and verb.lemma in ("tell", "explain") and verb.tag == "VB" and _mark(child) == "that"


def _asides(sentence: Sentence, words: set[Word]) -> set[Word]:
    """Relative clauses that add a thought of their own, interjections, and the name of whoever is addressed."""
    left_out: set[Word] = set()
    for word in words:
        relative = (
            word.dep in ("relcl", "advcl", "ccomp")
            and word.is_verb
            and (_antecedent(sentence, word) or _comments(sentence, word))
        )
        last = word.index == len(sentence.words) - 1
        addressed = word.is_name and word.dep in ("npadvmod", "dep", "intj") and (last or not word.index)
        joined = not last and sentence.words[word.index + 1].low == "and"
        if relative or ((addressed or word.dep == "intj") and not joined):
            left_out.update(word.subtree())
    return left_out


def _comments(sentence: Sentence, verb: Word) -> bool:
    return _set_off(sentence, verb) and min(verb.subtree(), key=lambda word: word.index).low in (
        "which",
        "who",
        "where",
        "whose",
    )


def _trim(words: list[Word]) -> list[Word]:
    """No punctuation or conjunction at either end, nor beside a gap."""

    def loose(word: Word) -> bool:
        return word.text in (",", ";", ":", "-", "–", ".") or word.pos == "CCONJ" or word.dep == "mark"

    present = {word.index for word in words}
    kept = [
        w for w in words if not (w.text in (",", "(", ")") and {w.index - 1, w.index + 1} - present and w.text != ")")
    ]
    while kept and (loose(kept[0]) or _opens_with_a_linker(kept)):
        del kept[0]
    while kept and loose(kept[-1]):
        del kept[-1]
    return kept


def _opens_with_a_linker(words: list[Word]) -> bool:
    """The "so" of "so far" and "so many" links nothing."""
    first, following = words[0].low, words[1].low if len(words) > 1 else ""
    return first == "then" or (first == "so" and following not in ("far", "much", "many", "few", "long", "-"))


def _walk(
    sentence: Sentence, verb: Word, meant: bool, before: Clause | None, hedged: bool, embedded: bool = False
) -> Iterator[Clause]:
    if any(_mark(word) in _CONDITIONAL for word in (verb, *verb.children) if word.dep != "ccomp" or word is verb):
        return
    apart = [child for child in verb.children if _separable(sentence, verb, child)]
    words = set(verb.subtree()) - {word for child in apart for word in child.subtree()}
    words -= _asides(sentence, words - {verb}) - {verb}
    subject = _ordered({word for child in verb.children if child.dep in SUBJECTS for word in child.subtree()} & words)
    clause = Clause(verb, _trim(subject), _trim(_ordered(words)), [], hedged, embedded)
    if not subject and before:
        finite = verb.tag in ("VBZ", "VBD") or verb.child("aux", "auxpass")
        helpers = [] if finite else [w for w in before.words if w.dep in _AUXILIARIES and w.head is before.verb]
        if verb.tag in ("VBP", "VB") and not any(word.tag == "MD" for word in helpers):
            helpers = []
        clause = replace(clause, subject=before.subject, shared=before.subject + helpers)
    reported = [
        child for child in apart if child.dep == "ccomp" and child.index > verb.index and verb.lemma in _REPORTING
    ]
    if meant and clause.subject and verb.is_verb and not reported:
        yield clause
    for child in apart:
        if child in reported:
            doubted = verb.child("neg") is not None or any(word.low == "you" for word in clause.subject)
            hearsay = verb.lemma in ("think", "believe", "guess", "suppose", "reckon", "hear", "say", "feel")
            yield from _walk(sentence, child, meant and not doubted and bool(clause.subject), None, hedged or hearsay)
        elif (child.dep == "advcl" and _mark(child) != "that") or _confided(verb, child):
            yield from _walk(sentence, child, True, None, False, not meant)
        else:
            spliced = child.index < verb.index and child.dep == "ccomp"
            yield from _walk(sentence, child, meant or spliced, clause if child.dep == "conj" else None, hedged)


def _antecedent(sentence: Sentence, verb: Word) -> list[Word]:
    """For "my brother Emeka, who lives in Calgary": the phrase that `who` stands for, if it is someone."""
    pronoun, noun = verb.child(*SUBJECTS), verb.head
    if verb.dep not in ("relcl", "advcl", "ccomp") or not pronoun or not noun or pronoun.low not in _RELATIVES:
        return []
    before = [word for word in sentence.words[: pronoun.index] if word.text != ","][-1:]
    if pronoun.low == "who" and before and before[0].is_name:
        noun = before[0]
    # "Fenwick is a law firm that handles my divorce": what it is, apart from what it is to the speaker.
    root = next(word for word in sentence.words if word.dep == "ROOT" or word is sentence.words[-1])
    defined = root.child(*SUBJECTS) if root.lemma == "be" and root.index < verb.index else None
    if defined and defined.is_name and any(word.low in ("my", "me", "our", "us") for word in verb.subtree()):
        return [defined]
    if noun.is_name:
        # "Which" may as well stand for the whole clause, and "who" for all of "Ava and Lily".
        is_clear = noun.dep != "conj" if pronoun.low == "who" else pronoun.low == "which" and noun.dep in SUBJECTS
        return [noun] if is_clear else []
    if roles.canonical(noun.lemma) in roles.KNOWN and noun.child("poss"):
        return _trim([word for word in _ordered(noun.subtree()) if word.index < pronoun.index])
    return []


def _relatives(sentence: Sentence) -> Iterator[Clause]:
    for verb in sentence.words:
        if subject := _antecedent(sentence, verb):
            for clause in _walk(sentence, verb, True, None, False, True):
                if clause.subject[0].low in _RELATIVES:
                    pronoun = clause.subject[0]
                    shared = subject + [word for word in clause.shared if word is not pronoun]
                    clause = replace(
                        clause, subject=subject, own=[w for w in clause.own if w is not pronoun], shared=shared
                    )
                yield clause


def _items(sentence: Sentence, clause: Clause) -> Iterator[Clause]:
    """ "I like sushi and pizza" is two claims, of which one may end without the other."""
    adjective = clause.verb.child("acomp")
    listing = adjective if adjective and adjective.lemma in _LISTING else clause.verb
    holder = listing.child("prep") if listing is adjective else listing
    first = holder.child("dobj", "pobj") if holder and listing.lemma in _LISTING else None
    items = [first] if first and first in clause.own else []
    while items and (following := items[-1].child("conj")) and following.is_noun and following in clause.own:
        items.append(following)
    whole = _ordered(items[0].subtree()) if items else []
    paired = any(pair in sentence.text.lower() for pair in (*_FIXED_PAIRS, " nor "))
    # In "reptiles and animals with fur", the parser may give the ending to the first item.
    tangled = len(items) > 1 and whole[-1] not in items[-1].subtree()
    # In "two cats, Miso and Pickle", the names are the cats'.
    names_the_first = len(items) > 2 and items[0].tag == "NNS" and all(item.is_name for item in items[1:])
    if (
        len(items) < 2
        or names_the_first
        or paired
        or tangled
        or whole[-1].index < clause.own[-1].index
        or items[-1].child("acl", "relcl", "appos")
    ):
        yield clause
        return
    lead = [word for word in clause.own if word.index < whole[0].index]
    for item, following in zip(items, [*items[1:], None], strict=True):
        words = _trim(_ordered(set(item.subtree()) - set(following.subtree() if following else ())))
        yield (
            replace(clause, own=lead + words)
            if item is first
            else replace(clause, own=words, shared=clause.shared + lead)
        )
