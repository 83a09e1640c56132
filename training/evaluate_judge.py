"""Measures the shipped judge on corpus pairs that it was not trained on.

`python -m training.evaluate_judge` prints the tuning lines' figures at several thresholds, and the test lines' at
the thresholds in use.
"""

from training.corpus import Pair, Split, read_pairs
from training.evaluate_clauses import Score
from turnkeep_infra.models.judge_model import JudgeModel
from turnkeep_services.language.quantities import has_changed_amount
from turnkeep_services.memory.judging.decision import choose_thresholds

Scored = list[tuple[Pair, float]]


def score_pairs(model: JudgeModel, split: Split) -> Scored:
    return [(pair, model.score(pair.earlier, pair.later)) for pair in read_pairs(split)]


def count_verdicts(scored: Scored) -> tuple[Score, Score]:
    """The pairs that are superseded, and those that are superseded or marked, at the thresholds in use."""
    superseded, noticed = [], []
    for pair, score in scored:
        thresholds = choose_thresholds(has_changed_amount(pair.earlier, pair.later))
        superseded.append((pair.outdated, score >= thresholds.outdated))
        noticed.append((pair.outdated, score >= thresholds.maybe_outdated))
    return Score.count(superseded), Score.count(noticed)


def main() -> None:
    model = JudgeModel()
    tuning = score_pairs(model, "tune")
    for changed, heading in ((True, "with a changed amount"), (False, "without one")):
        print(f"tuning pairs {heading}")
        own = [(pair, score) for pair, score in tuning if has_changed_amount(pair.earlier, pair.later) == changed]
        for threshold in (0.01, 0.05, 0.1, 0.3, 0.5, 0.9, 0.93, 0.98, 0.99, 0.995):
            print(f"  at {threshold}: {Score.count([(pair.outdated, score >= threshold) for pair, score in own])}")
    test = score_pairs(model, "test")
    superseded, noticed = count_verdicts(test)
    print(f"test pairs, superseded: {superseded}\ntest pairs, superseded or marked: {noticed}")
    print(f"test pairs, let go at a glance: {Score.count([(pair.outdated, score == 0) for pair, score in test])}")


if __name__ == "__main__":
    main()
