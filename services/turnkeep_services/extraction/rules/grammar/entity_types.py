"""What kind of entity a name stands for, from its own words and from its place in the sentence."""

from turnkeep_schemas.claims import Reference
from turnkeep_services.extraction.rules.grammar.syntax import SUBJECTS, Sentence, Word
from turnkeep_services.extraction.rules.text.shielding import STREETS
from turnkeep_services.language import names, roles, wordlists

NOUNS = wordlists.groups("kinds", "nouns")
REGIONS = wordlists.words("kinds", "regions")

_OCCUPATIONS = wordlists.words("kinds", "occupations")
_OCCUPATION_ENDINGS = tuple(wordlists.words("kinds", "occupation_endings"))
_COMPANY_VERBS = wordlists.words("kinds", "company_verbs")
_COMPANY_NOUNS = wordlists.words("kinds", "company_nouns")
_SOCIAL_VERBS = frozenset({"talk", "speak", "meet", "call", "text", "ask", "tell", "invite", "marry"})
_TRAVEL_VERBS = ("go", "travel", "fly", "move", "drive", "return", "relocate", "trip", "flight")
_LABELS = {"PERSON": "person", "ORG": "organization", "GPE": "place", "LOC": "place", "FAC": "place"}
_LABELS |= {"PRODUCT": "product", "WORK_OF_ART": "product", "EVENT": "event"}


def is_occupation(lemma: str) -> bool:
    return lemma in _OCCUPATIONS or lemma.endswith(_OCCUPATION_ENDINGS)


def of_noun(lemma: str) -> str | None:
    """For "X is a ...": what the noun makes of X."""
    role = roles.canonical(lemma)
    if is_occupation(lemma) or role in (roles.KNOWN - roles.PETS) | roles.OFFICES:
        return "person"
    return NOUNS.get(lemma)


def of_name(name: str) -> str | None:
    """The type that a name shows by itself: a title, a legal form, a telling word."""
    parts = names.fold(name).replace(".", "").split()
    if len(parts) < 2:
        return None
    if parts[0] == "project":
        return "project"
    if names.parse(name, False).legal_form and parts[-1] not in NOUNS:
        return "organization"
    if parts[0].isdigit() or (parts[-1] in STREETS and not names.is_given_name(parts[0])):
        return "place"
    telling = [parts[parts.index("of") - 1]] if "of" in parts[1:] else [parts[-1]]
    telling += [parts[0]] if parts[0] in ("lake", "cafe", "hotel", "studio", "university") else []
    kind = next((NOUNS[part] for part in telling if part in NOUNS), None)
    return kind or ("person" if parts[0] in names.TITLES else None)


def describes_only(sentence: Sentence, word: Word) -> bool:
    """ "Thai" in "Thai food", "Italian" in "I'm learning Italian": capitalised, but no entity."""
    if word.kind != "name" or word.dep in (*SUBJECTS, "poss", "appos") or of_name(word.text):
        return False
    return word.pos == "ADJ" or sentence.label(word) in ("NORP", "LANGUAGE", "DATE")


def reference(sentence: Sentence, word: Word, expected: str | None = None) -> Reference:
    """`expected` is the type that the wording around the name calls for."""
    name = word.text.strip("\"“”'") if word.kind == "title" else word.text
    shown = of_name(name)
    narrower = expected == "organization" and shown in ("local_business", "person")
    if shown and (not expected or narrower):
        return Reference(name=name, type=shown, typed=True)
    if expected:
        return Reference(name=name, type=expected, typed=expected != "thing")
    kind, certain = _guess(sentence, word, name)
    return Reference(name=name, type=kind, typed=certain)


def _guess(sentence: Sentence, word: Word, name: str) -> tuple[str, bool]:
    if word.kind == "title":
        return "product", False
    if word.dep == "dobj" and word.head and word.head.lemma == "speak":
        return "thing", False
    parts = names.fold(name).split()
    given = names.is_given_name(parts[0])
    label = _LABELS.get(sentence.label(word))
    governor = word.head.low if word.head and word.dep == "pobj" else ""
    travelled = (
        governor in ("to", "from")
        and word.head is not None
        and word.head.head is not None
        and word.head.head.lemma in _TRAVEL_VERBS
    )
    region = " ".join(parts) in REGIONS
    if (governor in ("in", "near", "around") or travelled) and (region or label in ("place", "person")):
        return "place", region or label == "place"
    if region and not given:
        return "place", False
    common = [sentence.parser.is_word(part) for part in parts]
    verb = word.head.lemma if word.head and word.dep in SUBJECTS else ""
    staffed = verb == "have" and any(w.lemma in _COMPANY_NOUNS and w.dep == "dobj" for w in sentence.words)
    # People repair and sell things too, and one mistaken for a firm would get a public summary.
    personal = label == "person" and (len(parts) == 1 or not any(common))
    if (
        "&" in parts
        or (name.isupper() and len(parts) == 1)
        or (staffed and not given)
        or (verb in _COMPANY_VERBS and not given and not personal)
    ):
        return "organization", False
    if any(child.low in ("a", "an") or child.dep == "poss" for child in word.children):
        return "product", False
    if given and (len(parts) > 1 or label != "place" or verb):
        return "person", False
    if len(parts) > 1 and verb and label != "place":
        trade = common[-1] and (label != "person" or parts[-1].endswith(("ing", "s")))
        return "organization" if trade else "person", False
    if verb and not common[0]:
        return "person", False
    social = word.head is not None and _SOCIAL_VERBS.intersection(w.lemma for w in (word.head, word.head.head) if w)
    return label or ("person" if governor == "with" or word.dep == "poss" or social else "thing"), False
