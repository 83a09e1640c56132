"""The shipped judge, and the cheaper tests around it."""

import pytest

from tests.support.reading import TUESDAY, claims, load_judge_model
from training import evaluate_judge
from training.corpus import read_pairs
from turnkeep_services.language.quantities import has_changed_amount
from turnkeep_services.memory.judging import decision


def test_it_notices_most_held_back_updates_and_supersedes_few_other_pairs():
    superseded, noticed = evaluate_judge.count_verdicts(evaluate_judge.score_pairs(load_judge_model(), "test"))
    assert superseded.found >= 0.5 * superseded.wanted > 0 and noticed.found >= 0.85 * noticed.wanted
    assert superseded.wrongly_found <= 0.03 * superseded.unwanted and noticed.wrongly_found <= 0.15 * noticed.unwanted


@pytest.mark.parametrize(
    ("earlier", "later", "changed"),
    [
        ("I keep 8 laying hens", "how big a coop do my thirteen hens need", True),
        ("We set aside $18,000", "it has to come in under $24k", True),
        ("We set aside $18,000", "split our $18k into parts", False),
        ("Coverage is 71%", "we reached 80 % coverage", True),
        ("The review is on June 9", "see you on the 12th of June", True),
        ("The review is on June 9", "see you on the 9th of June", False),
        ("Choir starts at 7:00 pm", "choir is at 7pm", False),
        ("Choir starts at 7:00 pm", "choir is at 6pm", True),
        ("I have 8 hens", "I have 3 ducks", False),
        ("I joined in 2019 as a clerk", "I left in 2023 as a manager", False),
    ],
)
def test_an_amount_has_changed_if_the_same_thing_has_another_number(earlier, later, changed):
    assert has_changed_amount(earlier, later) == changed


def pair(parser, earlier, later):
    return decision.Pair(claims(parser, earlier)[0], claims(parser, later)[0], TUESDAY)


@pytest.mark.parametrize(
    ("earlier", "later", "reason"),
    [
        ("I visited Rome with my sister.", "I visited Oslo.", "only a state or a plan can be outdated"),
        ("I play the oboe.", "I played the tuba in 1998.", "the later claim tells of an earlier time"),
        ("I live in Lund.", "I live in Visby.", "the slot rules decide"),
        ("Runa is my cousin.", "Edda is my cousin.", "one can have several of these"),
        ("Ivo is my brother.", "Ivo has moved out.", "a brother or an aunt stays one"),
        ("I have no pets.", "Luna is my dog.", None),
        ("I play the oboe.", "I sold my instruments last week.", None),
    ],
)
def test_a_cheaper_test_rules_out_what_it_can(parser, earlier, later, reason):
    assert decision.rule_out(pair(parser, earlier, later)) == reason


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("My rabbit Pip is a lop.", "My rabbit Moss is an angora."),
        ("My friend Kai lives in Oslo.", "My friend Noor lives in Rome."),
        ("I have a dog called Rex.", "My cat Tofu loves boxes."),
        ("My client Acme pays late.", "My client Bolt pays on time."),
    ],
)
def test_a_second_pet_or_friend_outdates_nothing_that_was_said_of_the_first(parser, earlier, later):
    pairs = [decision.Pair(a, b, TUESDAY) for a in claims(parser, earlier) for b in claims(parser, later)]
    assert pairs and all(decision.rule_out(found) for found in pairs)


@pytest.mark.parametrize(
    ("later", "verdict"),
    [
        ("I play the cello now.", "outdated"),
        ("I might switch to the cello next year.", "maybe_outdated"),
        ("I also play the cello.", "maybe_outdated"),
    ],
)
def test_a_hedge_or_an_addition_never_supersedes(parser, later, verdict):
    assert decision.decide(pair(parser, "I play the oboe.", later), 1.0)[0] == verdict


@pytest.mark.parametrize(
    ("earlier", "later", "verdict"),
    [
        ("I play the oboe. It keeps me sane.", "I play the cello.", "maybe_outdated"),
        ("I see Dr. Imbrie.", "I see Dr. Vale.", "outdated"),
        ("I keep 8 hens. They keep me sane.", "I keep 12 hens.", "outdated"),
    ],
)
def test_among_several_sentences_only_another_amount_supersedes(earlier, later, verdict, parser):
    plain = pair(parser, "I play the oboe.", "I play the cello.")
    worded = [plain.earlier.model_copy(update={"text": earlier}), plain.later.model_copy(update={"text": later})]
    assert decision.decide(decision.Pair(*worded, TUESDAY), 1.0)[0] == verdict


@pytest.mark.parametrize(
    ("later", "verdict"), [("I sold the oboe last week.", "outdated"), ("I love the cello.", "maybe_outdated")]
)
def test_news_supersedes_at_a_score_at_which_an_opinion_only_raises_a_doubt(parser, later, verdict):
    assert decision.decide(pair(parser, "I play the oboe.", later), 0.985)[0] == verdict


@pytest.mark.parametrize(
    ("later", "is_judged"),
    [
        ("I love music. It keeps me sane.", False),
        ("I sold the oboe. It was time.", True),
        ("I own 3 oboes. They keep me sane.", True),
    ],
)
def test_several_sentences_are_judged_only_with_a_sign_of_a_change(parser, later, is_judged):
    plain = pair(parser, "I love the oboe.", "I love music.")
    worded = [
        plain.earlier.model_copy(update={"text": "I own 2 oboes."}),
        plain.later.model_copy(update={"text": later}),
    ]
    assert (decision.rule_out(decision.Pair(*worded, TUESDAY)) is None) == is_judged


def test_a_short_pair_is_always_read_closely():
    assert load_judge_model().score("I keep bees.", "Oslo is cold.") > 0


def test_a_glance_spares_some_unrelated_pairs_the_close_reading():
    statements = sorted({found.earlier for found in read_pairs("test") if len(found.earlier) > 50})[:200]
    scores = [load_judge_model().score(a, b) for a, b in zip(statements, reversed(statements), strict=True)]
    assert scores.count(0) > len(scores) / 10


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("I've read 12 books so far.", "I've read 15 books."),
        ("I swim twice a week.", "I swim four times a week."),
        ("I wake up at 6am.", "I get up at 7:30 am."),
        ("I have a dog called Rex.", "Rex died last week."),
        ("I take 10mg of ramipril.", "My GP raised my ramipril to 20mg."),
        ("Our club has 40 members.", "Our club is up to 55 members now."),
    ],
)
def test_it_supersedes_totals_rates_times_and_doses_which_no_rule_reads(parser, earlier, later):
    found = pair(parser, earlier, later)
    assert decision.rule_out(found) is None
    assert decision.decide(found, load_judge_model().score(earlier, later))[0] == "outdated"
