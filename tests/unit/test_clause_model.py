"""The shipped clause model, on the corpus's lines that it was neither trained nor tuned on."""

import pytest

from training import evaluate_clauses
from turnkeep_infra.models.clause_model import ClauseModel
from turnkeep_infra.models.onnx_files import WEIGHTS


@pytest.fixture(scope="module")
def labelled():
    return evaluate_clauses.label_parts(ClauseModel(), "test")


@pytest.mark.parametrize(
    ("question", "least_found", "most_wrong"), [("keep", 0.95, 0.07), ("passing", 0.6, 0.03), ("public", 0.7, 0.1)]
)
def test_it_answers_most_held_back_clauses_rightly(labelled, question, least_found, most_wrong):
    score = evaluate_clauses.score_question(labelled, question, evaluate_clauses.THRESHOLDS[question])
    assert score.found >= least_found * score.wanted > 0
    assert score.wrongly_found <= most_wrong * score.unwanted


def test_it_lets_pasted_and_made_up_words_go(labelled):
    kept = [label.is_kept for part, label in labelled if part.label == "other"]
    assert sum(kept) <= 0.05 * len(kept)


def test_all_shipped_weights_stay_under_50_mb():
    assert 0 < sum(file.stat().st_size for file in WEIGHTS.iterdir()) < 50_000_000


def test_a_long_row_of_marks_costs_a_few_tokens_and_moves_no_offset():
    text = f"{'=' * 5000} I keep bees"
    offsets = ClauseModel().tag(text).offsets
    assert len(offsets) < 15 and text[slice(*offsets[-1])] == "bees"
