"""Makes whole sentences of fragments: a short answer, a plain yes or no, a bare correction."""

import re
from collections.abc import Iterator

from turnkeep_services.extraction.rules.text.shielding import FUNCTION_WORDS, shields
from turnkeep_services.language import date_parsing, numerals, wordlists

_NON_ANSWERS = wordlists.words("discourse", "non_answers")
_PERSON = re.compile(r"\b(?:i|im|we|he|she|they|you)\b", re.IGNORECASE)


def is_fragment(text: str) -> bool:
    words = text.lower().split()
    return (
        0 < len(words) <= 8
        and not _PERSON.search(text)
        and not re.search(r"(?i)\b(?:is|are|was|were|my)\b", text)
        and words[0] not in _NON_ANSWERS
    )


def bare_value(text: str) -> str:
    """ "It's Porto" and "Porto" are the same answer."""
    return re.sub(
        r"(?i)^(?:it'?s|it is|it was|that's|that is|that'd be|that would be|just|only"
        r"|(?:his|her|its|their|the) name is)\s+",
        "",
        text,
    )


_THEIRS = r"(?P<thing>your [\w' -]+?)"
_QUESTIONS = [
    (r"what do you do(?: for (?:work|a living))?", "I work as {answer}"),
    (r"how old are you", "I'm {answer}"),
    (rf"how old is {_THEIRS}", "{thing} is {answer}"),
    (r"how tall are you", "I'm {answer} tall"),
    (r"how much do you (?P<verb>weigh|earn)", "I {verb} {answer}"),
    (r"how many (?P<thing>[\w -]+?) (?:do you|have you) (?P<verb>have|own|got)", "I have {answer} {thing}"),
    (r"how often do you (?P<verb>[\w' -]+)", "I {verb} {answer}"),
    (rf"(?:what|who)(?:'s| is) {_THEIRS}(?: called| named)", "{thing} is called {answer}"),
    (rf"(?:what|who|which|when|how much)(?:'s| is) {_THEIRS}", "{thing} is {answer}"),
    (rf"(?:what|who) are {_THEIRS}", "{thing} are {answer}"),
    (rf"where(?:'s| is) {_THEIRS}", "{thing} is {in}{answer}"),
    (r"(?:what|how) (?:should|shall|can|do) i call you", "I go by {answer}"),
    (r"where (?:are|were) you from", "I'm from {answer}"),
    (r"(?:where|when) were you born", "I was born {in}{answer}"),
    (r"where are you (?P<verb>based|located|living|staying|moving|working|studying)", "I'm {verb} {in}{answer}"),
    (r"where do you (?P<verb>work|study|teach|train|bank)", "I {verb} {at}{answer}"),
    (r"where do you (?P<verb>[a-z]+)", "I {verb} {in}{answer}"),
    (rf"where does {_THEIRS} work", "{thing} works {at}{answer}"),
    (rf"where does {_THEIRS} (?P<verb>live)", "{thing} {verb}s {in}{answer}"),
    (r"(?:what time|when) do you (?P<verb>[\w' -]+)", "I {verb} {at}{answer}"),
    (r"(?:in )(?:what|which) [\w -]+? do you (?P<verb>[a-z]+)", "I {verb} in {answer}"),
    (
        r"(?:what|which|who)(?: [\w -]+?)? do you (?P<verb>(?!want|need|mean|think|say"
        r"|have in)[a-z]+(?: (?:in|at|for|to|with|as|on))?)(?: most| best)?(?P<rest> (?:for|at|in) [\w' -]+)?",
        "I {verb} {answer}{rest}",
    ),
    (
        r"(?:what|which|who)(?: [\w -]+?)? are you (?P<verb>(?!looking|trying|asking"
        r"|referring)[a-z]+(?: (?:in|at|for|to|with|on|from))?)",
        "I'm {verb} {answer}",
    ),
    (r"(?:do you have )?any (?:\w+ )?allergies", "I'm allergic to {answer}"),
]
_YES_OR_NO = [
    (
        r"do you (?!want|need|mean|think|mind|understand|know|see"
        r"|have (?:any )?(?:other|more|further))(?P<rest>[\w' -]+)",
        "I {rest}",
        "I don't {rest}",
    ),
    (r"are you (?!sure|ready|ok|okay|there|looking|asking|able)(?P<rest>[\w' -]+)", "I'm {rest}", "I'm not {rest}"),
    (r"you (?P<rest>(?!are|want|need|mean|said)[\w' -]+?),? (?:right|correct|don't you)", "I {rest}", ""),
    (r"you(?:'re| are) (?P<rest>[\w' -]+?),? (?:right|correct|aren't you)", "I'm {rest}", ""),
]
_PADDING = re.compile(
    r"(?i)(?<!\s)\s+(?:currently|usually|normally|still|exactly|again|now|these days|at the moment|right now)\b"
)
_PREPOSITION = re.compile(r"(?i)(?:in|at|on|near|for|from|to|with|around|as) ")


def _own(text: str) -> str:
    return re.sub(r"(?i)\byour\b", "my", text)


def answer(question: str, value: str) -> str | None:
    """The statement that a short answer makes, given the question before it."""
    question = _PADDING.sub("", question)
    for rule, template in _QUESTIONS:
        if found := re.fullmatch(rule, question, re.IGNORECASE):
            parts = {name: _own(text or "") for name, text in found.groupdict().items()}
            led = bool(_PREPOSITION.match(value))
            if led and _PREPOSITION.match(
                template.format(**parts, answer="\0", **{"in": "", "at": ""}).split("\0")[0].split()[-1] + " "
            ):
                value = value.split(" ", 1)[1]
            elif (value.istitle() and value.split()[0].lower() in FUNCTION_WORDS - {"the"}) or value.split()[0] in (
                "A",
                "An",
                "In",
                "At",
                "On",
            ):
                value = value[0].lower() + value[1:]
            return template.format(**parts, answer=value, **{"in": "" if led else "in ", "at": "" if led else "at "})
    return None


def confirmation(question: str, reply: str) -> str | None:
    """The statement that a plain yes or no makes."""
    agreed = re.fullmatch(
        r"(?i)\W*(?:yes|yeah|yep|yup|correct|that's right|i do|i am)(?:,? (?:i do|i am|that's right))?\W*", reply
    )
    if not agreed and not re.fullmatch(r"(?i)\W*(?:no|nope)(?:,? (?:i don't|i'm not))?\W*", reply):
        return None
    for rule, yes, no in _YES_OR_NO:
        if found := re.fullmatch(rule, _PADDING.sub("", question), re.IGNORECASE):
            rest = _own(found["rest"])
            return (yes.format(rest=rest.replace("any ", "")) if agreed else no.format(rest=rest)) or None
    return None


def kind_of(value: str) -> str:
    """What sort of value a fragment is, so that it replaces one of its own sort."""
    return next(
        (kind for kind, start, end in values(value, whole=True) if end - start >= len(value) / 2 or kind == "number"),
        "words",
    )


_DAYS = re.compile(
    rf"(?i)\b(?:(?:the )?\d{{1,2}}(?:st|nd|rd|th)?(?: of)? {wordlists.any_of(date_parsing.MONTHS)}"
    rf"|{wordlists.any_of(date_parsing.MONTHS)}(?: \d{{1,2}}(?:st|nd|rd|th)?\b)?"
    rf"|(?:(?:next|last|this) )?{wordlists.any_of(date_parsing.WEEKDAYS)}s?|tomorrow|today|yesterday"
    rf"|(?:next|last|this) (?:week|month|year)|the \d{{1,2}}(?:st|nd|rd|th))\b"
)
_NUMBERS = re.compile(rf"(?i)[$€£]?\b(?:\d+(?:[.,]\d+)*(?:st|nd|rd|th|k)?|{wordlists.any_of(numerals.CARDINALS)})\b")


def values(text: str, whole: bool = False) -> Iterator[tuple[str, int, int]]:
    """The kind and span of each value in a sentence. In a fragment, a capital at the start makes a name too."""
    taken: list[tuple[int, int]] = []
    found = [(s.kind, s.start, s.end) for s in shields(text) if s.kind not in ("compound", "month", "contraction")]
    found += [("day", *match.span()) for match in _DAYS.finditer(text)]
    found += [("number", *match.span()) for match in _NUMBERS.finditer(text)]
    found += [
        ("name", *m.span())
        for m in re.finditer(r"\b[^\W\d_a-z][\w-]+", text)
        if m[0][0].isupper() and m[0].lower() not in FUNCTION_WORDS and (whole or m.start())
    ]
    for kind, start, end in found:
        if all(end <= first or last <= start for first, last in taken):
            taken.append((start, end))
            yield ({"title": "name", "address": "name", "date": "day", "range": "number"}.get(kind, kind), start, end)


def corrected(sentence: str, old_object: str, value: str, wrong: str = "") -> str | None:
    """The sentence with `value` in place of what it corrects: `wrong` if that was named, else the last of its sort."""
    kind = kind_of(value)
    if wrong:
        spans = [match.span() for match in re.finditer(rf"(?i)(?<!\w){re.escape(wrong)}(?!\w)", sentence)]
    elif kind == "words":
        spans = []
    else:
        spans = sorted((start, end) for found, start, end in values(sentence) if found == kind)
    if not spans and not wrong and kind in ("words", "name"):
        # "Cashews" for "peanuts": the last noun phrase of the claim's object.
        last = re.split(r"(?i)\b(?:to|in|at|for|with|on|as|an?|the)\s+", old_object)[-1]
        plain = last and not any(sort != "name" for sort, _, _ in values(last))
        spans = [match.span() for match in re.finditer(re.escape(last), sentence)] if plain else []
    if not spans:
        return None
    start, end = spans[-1]
    before, after = sentence[:start], sentence[end:]
    # The fragment may repeat the words on either side of the value: "on Wednesday", "9 years old".
    words = value.split()
    while len(words) > 1 and (
        before.lower().endswith(f" {words[0].lower()} ")
        or (_PREPOSITION.match(words[0] + " ") and _PREPOSITION.match("".join(before.split()[-1:]) + " "))
    ):
        del words[0]
    if len(words) > 1 and words[0].lower() in ("a", "an"):
        before = re.sub(r"(?i)\ban? $", "", before)
    for count in range(len(words) - 1, 0, -1):
        if after.lower().startswith(" " + " ".join(words[-count:]).lower()):
            del words[-count:]
            break
    return (before + " ".join(words) + after).rstrip(".")
