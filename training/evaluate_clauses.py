"""Measures the shipped clause model on corpus lines that it was not trained on.

`python -m training.evaluate_clauses` prints the tuning lines' figures at several thresholds, and the test lines' at
the thresholds in use.
"""

from dataclasses import dataclass

from training.corpus import Part, Split, read_messages
from turnkeep_infra.models.clause_model import NOT_KEPT, ClauseModel
from turnkeep_services.extraction.rules.text import tagging
from turnkeep_services.extraction.rules.text.tagging import ClauseLabel, Tagging
from turnkeep_services.language import wordlists

THRESHOLDS = {"keep": tagging.KEEP_THRESHOLD, "passing": tagging.PASSING_THRESHOLD, "public": tagging.PUBLIC_THRESHOLD}

_DOMAINS = wordlists.groups("topics", "domains")

Labelled = list[tuple[Part, ClauseLabel]]


@dataclass(frozen=True)
class Score:
    found: int
    wanted: int
    wrongly_found: int
    unwanted: int

    @classmethod
    def count(cls, outcomes: list[tuple[bool, bool]]) -> "Score":
        """Each outcome is the corpus's answer, then the model's."""
        wanted = [answer for truth, answer in outcomes if truth]
        unwanted = [answer for truth, answer in outcomes if not truth]
        return cls(sum(wanted), len(wanted), sum(unwanted), len(unwanted))

    def __str__(self) -> str:
        return f"finds {self.found} of {self.wanted}, and wrongly {self.wrongly_found} of {self.unwanted}"


def label_parts(model: ClauseModel, split: Split) -> Labelled:
    labelled = []
    for message in read_messages(split):
        tagged = Tagging(model, message.text)
        labelled += [(part, tagged.label_span(start, end)) for part, start, end in message.spans()]
    return labelled


def score_question(labelled: Labelled, question: str, threshold: float) -> Score:
    kept = [(part, label) for part, label in labelled if part.label not in NOT_KEPT]
    outcomes = {
        "keep": [(part.label not in NOT_KEPT, label.keep) for part, label in labelled],
        "passing": [(part.passing, label.passing) for part, label in kept if part.passing is not None],
        "public": [(part.public, label.public) for part, label in kept if part.public is not None],
    }[question]
    return Score.count([(truth, probability >= threshold) for truth, probability in outcomes])


def share_with_right_domain(labelled: Labelled) -> float:
    right = [_DOMAINS[part.label] == _DOMAINS[label.topic] for part, label in labelled if part.label not in NOT_KEPT]
    return sum(right) / len(right)


def main() -> None:
    model = ClauseModel()
    tuning, test = label_parts(model, "tune"), label_parts(model, "test")
    for question, chosen in THRESHOLDS.items():
        print(question)
        for threshold in (0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9):
            print(f"  tuning lines at {threshold}: {score_question(tuning, question, threshold)}")
        print(f"  test lines at {chosen}: {score_question(test, question, chosen)}")
    foreign = [(part, label) for part, label in test if part.label == "other"]
    print(f"pasted or made-up clauses kept: {sum(label.is_kept for _, label in foreign)} of {len(foreign)}")
    print(f"right domain: {share_with_right_domain(test):.0%}")


if __name__ == "__main__":
    main()
