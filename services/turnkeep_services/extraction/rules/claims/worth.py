"""Tells a claim that is useful on its own from chatter."""

from turnkeep_services.extraction.rules.frames.base import Frame, Scene
from turnkeep_services.extraction.rules.grammar.phrases import SECOND_PERSON, terms
from turnkeep_services.extraction.rules.grammar.references import GENDERS, NEUTER
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.language import roles, wordlists

_CHAT_VERBS, _POLITE_VERBS = wordlists.words("worth", "chat_verbs"), wordlists.words("worth", "polite_verbs")
_MOODS, _VAGUE = wordlists.words("worth", "moods"), wordlists.words("worth", "vague")
_REQUESTS = wordlists.words("worth", "requests")
_UNSAID = ("something", "there", "here", "ones", "such")
_POINTING = ("this", "that", "these", "those")
_MOST_WORDS = 45
_LEAST_SUBSTANCE = 2


def objection(scene: Scene, frame: Frame, words: list[Word]) -> str | None:
    """Why the claim should not be kept, if there is a reason."""
    s = scene.statement
    if s.modal in ("would", "could", "should"):
        return "it is not said to be so"
    if (
        not s.sentence.parser.base_form(s.head.lemma.split("-")[-1], "verb")
        and frame.open
        and scene.voice != frame.subject
    ):
        return "its verb is not an English word"
    loose = [w for w in words if (w.low in GENDERS or w.low in NEUTER) and w not in scene.referents.antecedents]
    # In "they moved the deadline to May", who did it is beside the point.
    if any(word in s.subject.words for word in loose) and (frame.open or frame.cue != "change"):
        return "it is unclear who is meant"
    if not frame.open:
        return "it is unclear what is meant" if s.object.pronoun and s.object.words[0] in loose else None
    if why := _leans_on_context(scene, frame, words, loose) or _small_talk(scene, frame, words):
        return why
    # People tell an assistant what it needs to know; with each other, most of what they say is rapport.
    thin = scene.among_people and _substance(scene, frame, loose) < _LEAST_SUBSTANCE
    return "it says too little to be of use alone" if thin else None


def _leans_on_context(scene: Scene, frame: Frame, words: list[Word], loose: list[Word]) -> str | None:
    s = scene.statement
    if any(word.low in SECOND_PERSON for word in words) and not (
        frame.slot.attribute == "prefer"
        or (frame.kind == "preference" and s.has("when", "to") and s.verb in ("like", "hate"))
    ):
        return "it is about the listener"
    first_noun = next(
        (word.index for word in s.complements if word.is_noun and word.lemma not in _VAGUE), len(s.sentence.words)
    )
    pointing = [
        w
        for w in words
        if w.low in _POINTING
        and w.pos in ("DET", "PRON")
        and w.tag != "WDT"
        and w not in s.when_words
        and not (w.head and w.head.low == "days")
    ]
    unanchored = [
        w
        for w in (
            *loose,
            *pointing,
            *(w for w in words if w.low in ("one", "ones", "there", "here") and w.dep != "nummod"),
        )
        if w.index < first_noun
    ]
    nouns = [word for word in s.complements if word.is_noun and word.lemma not in _VAGUE]
    unanchored += [word for word in loose if word is words[-1] and len(nouns) < 2 and s.phrases and word.low in NEUTER]
    if frame.kind == "preference" and s.object.determiner == "the" and len(s.complements) == 2 and not s.object.name:
        return "it needs the conversation to be understood"
    dated = s.when is not None and all(word.pos == "DET" for word in unanchored)
    return "it needs the conversation to be understood" if unanchored and not dated else None


def _small_talk(scene: Scene, frame: Frame, words: list[Word]) -> str | None:
    s = scene.statement
    named = any(word.is_name or word.kind in ("code", "url", "email", "phone") for word in s.complements)
    concrete = [
        t
        for t in terms([w for w in s.complements if w.is_noun or w.number or w.is_verb or w.pos == "ADJ"])
        if t not in _VAGUE and t not in _MOODS
    ]
    specific_verb = s.verb not in _VAGUE and s.verb not in _CHAT_VERBS
    if len(words) > _MOST_WORDS:
        return "it is too long to be one claim"
    if s.verb in _CHAT_VERBS and not (
        s.verb in ("see", "talk", "look", "show", "share")
        and (named or s.when)
        and s.tense != "future"
        and not s.after("for")
    ):
        return "it is about the conversation"
    if s.modal == "will" and s.verb in _POLITE_VERBS and not s.when:
        return "it only closes a topic"
    if s.modal == "will" and words[-1].low == "now" and not (named or s.when):
        return "it is over in a moment"
    if s.modal == "can" and not s.negated and s.verb in _VAGUE:
        return "it is about the conversation"
    if s.verb in ("need", "want", "have", "get", "seek") and s.object.noun and s.object.noun.lemma in _REQUESTS:
        return "it is part of a request"
    if s.verb in ("want", "hope") and s.tense == "past":
        return "it is only what was once wished"
    if _sweeping(scene, named):
        return "it is a remark on people in general"
    if (
        s.verb in ("hit", "press", "click", "type", "paste", "send")
        and s.complements
        and s.complements[0].low in ("enter", "send", "return")
    ):
        return "it is about the conversation"
    mood = _predicate(scene)
    if (
        mood
        and (mood.low in _MOODS or mood.lemma in _MOODS)
        and not (frame.subject.type != "person" and (s.phrases or mood.low == "open"))
    ):
        return "it is a passing mood or praise"
    if not (
        named
        or concrete
        or (specific_verb and frame.subject.name and not frame.subject.speaker)
        or (
            specific_verb
            and not s.complements
            and (s.passive or s.ended or s.when or not frame.subject.speaker or (frame.state and not s.progressive))
        )
        or (specific_verb and s.when)
    ):
        return "it says nothing in particular"
    return None


def _predicate(scene: Scene) -> Word | None:
    """The adjective in "I'm glad we met", "I stay motivated" or "I was amazed"."""
    s = scene.statement
    if s.verb in ("be", "get", "stay", "keep", "become", "have") and s.object:
        first, second = [*s.object.words, None][:2]
        if (
            first
            and first.pos in ("ADJ", "VERB")
            and not (second and second.dep in ("attr", "dobj", "compound", "amod"))
        ):
            return first
        return s.object.words[-1] if s.verb != "have" else None
    acts_on_something = s.head.tag in ("VB", "VBP") and s.object.noun  # "open a shop" is not "I'm open"
    return s.head if s.passive or (s.head.low in _MOODS and not acts_on_something) else None


def _sweeping(scene: Scene, named: bool) -> bool:
    """Between two people, a timeless "we" means the two of them, or everyone."""
    s = scene.statement
    habit = (
        s.verb in ("have", "like", "love", "enjoy", "own", "live")
        or s.has("usually", "often", "every")
        or s.progressive
    )
    return (
        scene.among_people
        and s.subject.pronoun == "we"
        and s.tense != "past"
        and not (named or habit or s.when or s.perfect)
    )


def _substance(scene: Scene, frame: Frame, loose: list[Word]) -> float:
    """Names, dates and concrete words count for a claim; words that point at the conversation count against it."""
    s = scene.statement
    own = s.subject.pronoun == "i" and frame.state and not s.progressive
    score = (
        (s.verb not in _VAGUE or frame.kind == "preference" or own)
        + 0.5 * own
        + bool(s.when)
        + 0.5 * (not frame.subject.speaker)
    )
    for word in s.complements:
        if word.is_name or (roles.canonical(word.lemma) in roles.KNOWN and word.dep == "dobj"):
            score += 2
        elif (
            word in loose
            or word.low in _UNSAID
            or (word.low in _POINTING and word.pos in ("DET", "PRON") and word.tag != "WDT")
        ):
            score -= 1
        elif word.lemma in _VAGUE or word.low in _MOODS:
            continue
        elif word.is_noun or word.number or (word.tag == "VBG" and word.head is s.head):
            score += 0.5 if any(child.low == "the" for child in word.children) else 1
        elif word.pos in ("ADJ", "VERB"):
            score += 0.25
    return score
