"""Stated names: "my name is Ana", "everyone calls her Pip", "Pellam is now called Ardentia"."""

from turnkeep_schemas.claims import Reference, Slot
from turnkeep_services.extraction.rules.frames.base import Frame, Scene, heads
from turnkeep_services.extraction.rules.frames.holders import role_frame
from turnkeep_services.extraction.rules.grammar.phrases import Phrase, terms
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.language import names


def alias(scene: Scene) -> list[Frame]:
    s = scene.statement
    if s.negated or s.tense == "future":
        return []
    subject, last = s.subject, _last_name(s.complements)
    if not last:
        return []
    owns_a_name = bool(subject.possessor) and subject.noun is not None and subject.noun.lemma in ("name", "nickname")
    if (
        s.verb == "be"
        and owns_a_name
        and not any(w.low in ("last", "family", "middle", "maiden") for w in subject.modifiers)
    ):
        formal = subject.noun is not None and subject.noun.lemma == "name"
        return _named(scene, subject.possessor, last, preferred=formal)
    if (
        s.verb == "be"
        and subject.pronoun == "i"
        and s.complements == [last]
        and names.is_given_name(last.low.split()[0])
    ):
        return _named(scene, subject, last, preferred=True)
    renamed = s.verb in ("rename", "rebrand") or (s.verb == "change" and s.object.terms == ("name",))
    if renamed:
        owned = s.object.possessor if s.verb == "change" else Phrase(tuple(w for w in s.object.words if w is not last))
        return _named(
            scene,
            owned if owned and owned.words[0].low not in ("its", "their", "his", "her") else subject,
            last,
            preferred=True,
        )
    if s.passive and (s.verb in ("call", "name", "nickname") or (s.verb == "know" and s.after("as"))):
        return _named(scene, subject, last, preferred=s.cue == "change")
    if s.verb == "go" and s.after("by").name:
        return _named(scene, subject, last)
    calls = s.verb == "call" and s.tense == "current" and len(s.complements) > 1 and s.complements[-2:][1] is last
    if calls and not s.phrases and (called := Phrase(tuple(s.complements[:-1]))) and (called.pronoun or called.name):
        return _named(scene, called, last)
    return []


def _last_name(words: list[Word]) -> Word | None:
    content = [word for word in words if word.pos not in ("ADV", "PUNCT") or word.is_name]
    return content[-1] if content and content[-1].is_name else None


def _named(scene: Scene, who: Phrase, name: Word, preferred: bool = False) -> list[Frame]:
    if not (known := scene.referents.of(who)):
        return []
    if known.role and not known.name and known.of:
        return [role_frame(scene, name, known.role, known.of, "one")]
    text = name.text.strip("\"“”'")
    other = Reference(name=text, type=known.type, same_as=known, preferred=preferred)
    scene.referents.settled[name] = other
    slot = Slot(
        owner=known,
        attribute="name" if preferred else "alias",
        holds="cued" if preferred else "many",
        value=terms([name]),
    )
    return [Frame("a stated name", known, slot, "known as", [name], heads=heads(Phrase((name,))))]
