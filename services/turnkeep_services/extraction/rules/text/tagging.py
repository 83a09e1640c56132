"""What the clause model makes of a turn: where its clauses start, and what each of them is."""

import re
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from turnkeep_infra.models.clause_model import NOT_KEPT, ClauseModel
from turnkeep_services.language import date_parsing, sensitivity

# `python -m training.evaluate_clauses` shows what other values would do on the corpus's tuning lines.
KEEP_THRESHOLD = 0.2
FOREIGN_KEEP_THRESHOLD = 0.7
"""For a clause that may be pasted or made up: a stranger's fact does more harm than a dull one."""
SURE_THRESHOLD = 0.9
"""Below this, a clause in a chat between people joins the kept clause before it, where there is one."""
DOUBT_THRESHOLD = 0.05
"""Between this and `KEEP_THRESHOLD`, a clause is kept only if it fills a known slot."""
NOTE_THRESHOLD = 0.015
"""For a turn that is one short statement, with no request or frame beside it."""
CONFIDED_THRESHOLD = 0.004
"""In a chat between people, for a long clause about its speaker."""
REMARK_THRESHOLD = 0.001
"""Above this, chatter that goes on about a kept clause stays with it."""
PASSING_THRESHOLD = 0.7
PUBLIC_THRESHOLD = 0.6
PUBLIC_DEFINITION_THRESHOLD = 0.3
"""For a clause that says what kind of thing its subject is."""
SENSITIVE_THRESHOLD = 0.15
"""Low, since a miss can carry a private matter into every channel, and a wrong hit only keeps a fact where it is."""

_WHY_NOT_KEPT = {
    "ask": "a question or a request",
    "chat": "chatter",
    "world": "a remark on the world at large",
    "other": "pasted, quoted or made up, and not the speaker's own word",
}
# Not a part of a link or an email address.
_WORD = re.compile(r"(?<![\w@/])(?<!\w\.)[^\W\d_]++(?:[-'&][^\W\d_]{2,}+)*+(?!@|\.\w)")
_CALENDAR = {*date_parsing.MONTHS, *date_parsing.WEEKDAYS}


@dataclass(frozen=True)
class ClauseLabel:
    """`keep`, `passing`, `public` and `sensitive` are probabilities."""

    keep: float = 1.0
    topic: str = ""
    """The likeliest of the topics, even if the clause is not worth keeping."""
    otherwise: str = "chat"
    """The likeliest of the labels that mean "do not keep"."""
    passing: float = 0.0
    public: float = 0.0
    sensitive: float = 0.0
    """That its topic is any of the sensitive ones, if it is worth keeping."""

    @property
    def is_kept(self) -> bool:
        return self.keep >= (FOREIGN_KEEP_THRESHOLD if self.otherwise == "other" else KEEP_THRESHOLD)

    @property
    def is_sure(self) -> bool:
        return self.keep >= SURE_THRESHOLD

    @property
    def is_foreign(self) -> bool:
        """These are someone else's words, or make-believe."""
        return not self.is_kept and self.otherwise == "other"

    @property
    def is_doubtful(self) -> bool:
        return DOUBT_THRESHOLD <= self.keep < KEEP_THRESHOLD and not self.is_foreign

    @property
    def may_add_something(self) -> bool:
        return self.keep >= REMARK_THRESHOLD and self.otherwise == "chat"

    @property
    def is_passing(self) -> bool:
        return self.passing >= PASSING_THRESHOLD

    @property
    def is_sensitive(self) -> bool:
        return self.sensitive >= SENSITIVE_THRESHOLD

    @property
    def why_not_kept(self) -> str:
        return _WHY_NOT_KEPT[self.otherwise]


class Tagging:
    def __init__(self, model: ClauseModel, text: str) -> None:
        self._text = text
        self._labels = np.array(model.labels)
        self._is_topic = ~np.isin(self._labels, NOT_KEPT)
        self._is_sensitive = np.isin(self._labels, list(sensitivity.TOPICS))
        self._tags = model.tag(text)
        self._starts = [start for start, _ in self._tags.offsets]

    def _tokens(self, start: int, end: int) -> slice:
        return slice(bisect_left(self._starts, start), bisect_left(self._starts, end))

    def label_span(self, start: int, end: int) -> ClauseLabel:
        tokens = self._tokens(start, end)
        if tokens.start >= tokens.stop:
            return ClauseLabel(keep=0.0)
        scores = self._tags.label_scores[tokens].mean(axis=0)
        odds = np.exp(scores - scores.max())
        return ClauseLabel(
            keep=float(odds[self._is_topic].sum() / odds.sum()),
            topic=str(self._labels[np.argmax(odds * self._is_topic)]),
            otherwise=str(self._labels[np.argmax(odds * ~self._is_topic)]),
            passing=self._probability("passing", tokens),
            public=self._probability("public", tokens),
            sensitive=float(odds[self._is_sensitive].sum() / odds[self._is_topic].sum()),
        )

    def _probability(self, flag: str, tokens: slice) -> float:
        return float(1 / (1 + np.exp(-self._tags.flag_scores[flag][tokens].mean())))

    def find_clause_starts(self, start: int, end: int) -> list[int]:
        """Where a new clause begins inside this span. Never inside a word, a number or an address."""
        tokens = self._tokens(start + 1, end)
        scored = zip(self._starts[tokens], self._tags.flag_scores["starts_clause"][tokens], strict=True)
        return [at for at, score in scored if score > 0 and self._text[at - 1].isspace()]

    def find_lower_case_names(self, start: int, end: int) -> list[str]:
        """The names in this span that were typed without capitals, such as "sarah chen"."""
        spans: list[tuple[int, int]] = []
        for word in _WORD.finditer(self._text, start, end):
            tokens = self._tokens(*word.span())
            is_candidate = word[0].islower() and word[0] not in _CALENDAR and tokens.start < tokens.stop
            if not is_candidate or self._probability("name", tokens) < 0.5:
                continue
            if spans and self._text[spans[-1][1] : word.start()] == " ":
                spans[-1] = (spans[-1][0], word.end())
            else:
                spans.append(word.span())
        return [self._text[first:last] for first, last in spans]
