"""spaCy's English pipeline, behind plain values."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from turnkeep_infra.models.hiding import without_torch
from turnkeep_infra.stack import installs
from turnkeep_schemas.errors import SetupError
from turnkeep_schemas.settings import Settings

with without_torch():
    import spacy
    from spacy.pipeline import Lemmatizer

# spaCy keeps every word that it meets, so it is loaded afresh after this many.
_MOST_NEW_WORDS = 100_000


class Token(NamedTuple):
    start: int
    end: int
    lemma: str
    pos: str
    tag: str
    dep: str
    head: int


class Span(NamedTuple):
    start: int
    end: int
    label: str


class Parser:
    def __init__(self, settings: Settings) -> None:
        self._folder = installs.parser(settings)
        self._load()
        lemmatizer = self._nlp.get_pipe("lemmatizer")
        assert isinstance(lemmatizer, Lemmatizer)
        tables = [lemmatizer.lookups.get_table(f"lemma_{name}") for name in ("index", "exc", "rules")]
        kinds = ("noun", "verb", "adj", "adv")
        self._lemmas = {kind: frozenset(tables[0][kind]) for kind in kinds}
        self._irregular = {kind: dict(tables[1].get(kind, {})) for kind in kinds}
        self._suffixes = {kind: list(tables[2].get(kind, [])) for kind in kinds}
        self.base_form = lru_cache(20_000)(self._base_form)

    def _load(self) -> None:
        try:
            # Most sentences need no named-entity pass, which is a third of the cost, so it runs on request.
            self._nlp = spacy.load(self._folder, disable=["ner"])
        except OSError:
            raise SetupError(
                f"{self._folder} does not hold spaCy's en_core_web_md; check TURNKEEP_PARSER_PATH."
            ) from None
        self._most_words = len(self._nlp.vocab) + _MOST_NEW_WORDS

    def parse(self, texts: Sequence[str]) -> list[list[Token]]:
        if len(self._nlp.vocab) > self._most_words:
            self._load()
        return [
            [Token(t.idx, t.idx + len(t), t.lemma_.lower(), t.pos_, t.tag_, t.dep_, t.head.i) for t in doc]
            for doc in self._nlp.pipe(texts, batch_size=128)
        ]

    def entities(self, text: str) -> list[Span]:
        nlp = self._nlp
        found = nlp.get_pipe("ner")(nlp.make_doc(text)).ents
        return [Span(span.start_char, span.end_char, span.label_) for span in found]

    def _base_form(self, word: str, kind: str) -> str | None:
        """The dictionary's lemma for a lower-case word as a `noun`, `verb`, `adj` or `adv`, if it has one."""
        stems = [word[: -len(old)] + new for old, new in self._suffixes[kind] if word.endswith(old)]
        candidates = (*self._irregular[kind].get(word, ()), word, *stems)
        return next((lemma for lemma in candidates if lemma in self._lemmas[kind]), None)

    def is_word(self, word: str) -> bool:
        """Whether the dictionary has it. It also has well-known places and people, in lower case."""
        return word in self._nlp.Defaults.stop_words or any(self.base_form(word, kind) for kind in self._lemmas)
