"""A question as the statement that would answer it, which lies nearer to what people said. Pure."""

import re

from turnkeep_services.language import search_terms, wordlists

_FRAME = re.compile(rf"^\W*(?:(?:{wordlists.pattern('questions', 'frames').pattern})\b\W*)+", re.IGNORECASE)
_ASKING = wordlists.pattern("questions", "asking")
_DO = "do|does|did"
_AUXILIARY = rf"{_DO}|am|is|are|was|were|have|has|had|will|would|can|could|should|might"
_PRONOUN = re.compile(r"(?i)(?:i|we|you|he|she|it|they|there)\b")
# "How many cats do I have": the question word, what it asks for, the auxiliary, the rest.
_INVERTED = re.compile(
    r"(?:(?:(?:in|at|on|for|to|with|from|since) )?"
    r"(?:what|which|whose|whom?|where|when|why|how(?: many| much| long| often)?)\b(?: (?:kinds?|types?|sorts?) of)?"
    rf"(?P<asked>(?: [^\s,.?]+){{0,5}}?))? ?\b(?P<auxiliary>{_AUXILIARY}) (?P<rest>.+)",
    re.IGNORECASE,
)
_ASKS_FOR_THE_SUBJECT = re.compile(r"(?i)(?:who|what|which) ")
_CONTRACTED = re.compile(r"(?i)\b(what|where|who|when|how)['’]s\b")


def keywords(question: str) -> str:
    """Without the words that only ask."""
    kept = _ASKING.sub(" ", _FRAME.sub("", question))
    return kept if set(search_terms.split(kept)) - search_terms.STOP_WORDS else question


def as_statement(question: str) -> str:
    """ "How many cats do I have?" becomes "I have cats". What is not a question stays as it is."""
    text = _CONTRACTED.sub(r"\1 is", " ".join(question.split()))
    sentences = (_statement(sentence.rstrip("?.! ")) for sentence in re.split(r"(?<=[?.!]) (?=[A-Z])", text))
    return ". ".join(filter(None, sentences)) or question


def _statement(sentence: str) -> str:
    sentence = _FRAME.sub("", sentence)
    if not (found := _INVERTED.fullmatch(sentence)):
        return sentence[subject.end() :] if (subject := _ASKS_FOR_THE_SUBJECT.match(sentence)) else sentence
    asked, auxiliary, rest = (found["asked"] or "").strip(), found["auxiliary"].lower(), found["rest"]
    if auxiliary in _DO.split("|"):
        parts = [rest, asked]
    elif pronoun := _PRONOUN.match(rest):
        parts = [pronoun[0], auxiliary, rest[pronoun.end() :].strip(), asked]
    else:
        parts = [asked, auxiliary, rest] if asked else [rest]
    return " ".join(filter(None, parts))
