import pytest

from tests.support.reading import chat, months_apart, validity


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I live in Lund.", "We relocated to Aalborg."),
        ("I work for Ostby Marine.", "I got a new job at Tollan Labs."),
        ("I work for Ostby Marine.", "I no longer work at Ostby Marine."),
        ("I'm a welder.", "I'm a teacher now."),
        ("My locker code is 4471.", "My locker code is 9902."),
        ("My favourite tree is the birch.", "The oak is my favourite tree now."),
        ("I earn $90,000 a year.", "I earn 95,000 dollars a year now."),
        ("I weigh 80 kilos.", "I weigh 76 kg."),
        ("I have 2 goats.", "I have three goats."),
        ("I have two cats.", "I adopted another cat."),
        ("The audit is on 3 December.", "The audit has been postponed to 9 December."),
        ("I like olives.", "I hate olives."),
        ("I drink coffee.", "I stopped drinking coffee."),
        ("I smoke.", "I quit smoking."),
        ("I have a piano.", "We got rid of the piano."),
        ("Ivo is our treasurer.", "Runa is our treasurer now."),
        ("I'm dating Ivo.", "I'm single now."),
        ("I'm vegan.", "I eat fish now."),
        ("I'm unemployed.", "I work at Tollan Labs now."),
        ("I have a Pixel 6.", "I upgraded to a Pixel 9."),
        ("My email is a@example.com.", "Please update my email to b@example.com."),
        ("I'm single.", "I got engaged yesterday."),
        ("I sing in a folk choir.", "I don't sing anymore."),
        ("Ivo parks in the yard.", "Ivo parks in the garage now."),
        ("The review is on Jan 8.", "They pushed the review to Jan 15."),
    ],
)
def test_a_later_claim_ends_the_earlier(parser, old, new):
    facts = validity(parser, months_apart(old, new))
    assert (facts[0], facts[-1][1]) == ((old, "ended"), "holds")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I live in Lund.", "I live in Sweden."),
        ("I live in Lund.", "I live in a small flat."),
        ("I live in Lund.", "I might move to Aalborg."),
        ("I work at Ostby Marine.", "I joined the Lund Chamber Choir."),
        ("I work at Ostby Marine.", "I also work at Tollan Labs."),
        ("I'm a welder.", "I'm a painter."),
        ("My car is a Saab.", "My car is a mess now."),
        ("My hobby is chess.", "My hobby is rowing."),
        ("I have 2 cousins in Spain.", "I have 3 cousins in Peru."),
        ("I've written 2 books.", "I've read 30 books."),
        ("I own a coffee grinder.", "I gave up coffee."),
        ("I love wine.", "I gave up wine."),
        ("I eat meat.", "I don't eat red meat."),
        ("I take a walk every morning.", "I take a walk every evening."),
        ("My flight is on Friday.", "My flight is on Monday."),
        ("I have a piano.", "I sold a piano."),
        ("I earn $90,000 a year.", "I earn $300 a month from rent."),
        ("I earn $90,000 a year.", "I earn 500 points a week."),
        ("My salary is $90,000.", "I earned $420 at the market."),
        ("I'm 41.", "I turned 3 pages."),
        ("I have a piano.", "I nearly sold the piano."),
        ("I work at Tollan Labs.", "I left Tollan Labs at 6pm."),
        ("My friend lives in Lund.", "A friend of mine lives in Visby."),
    ],
)
def test_claims_that_can_both_be_true_both_hold(parser, old, new):
    assert {state for _, state in validity(parser, months_apart(old, new))} == {"holds"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I was born in Lund.", "I was born in Visby."),
        ("Ivo lives in Lund.", "I think Ivo lives in Visby."),
        ("My wife is Runa.", "My wife is Edda."),
    ],
)
def test_an_unclear_clash_is_a_dispute(parser, old, new):
    assert [state for _, state in validity(parser, months_apart(old, new))] == ["disputed", "disputed"]


@pytest.mark.parametrize(
    "turns",
    [
        ["I have two goats.", "Make that three."],
        ["I work at Acme.", "AI:Noted.", "sorry, Apex, not Acme"],
        ["My sister is called Mia.", "*Maya"],
        ["My aunt is called Runa.", "typo, her name is Rune"],
        ["The exam is in May.", "Not May, April."],
        ["I'm allergic to eggs.", "I misspoke, it's milk I'm allergic to, not eggs."],
        ["I am allergic to latex.", "I am allergic to sesame, not latex."],
        ["I am allergic to latex.", "I am allergic to sesame. Not latex."],
        ["I speak Danish.", "Sorry, I meant I speak Dutch."],
        ["I bought a canoe in 2019.", "no wait, 2018"],
    ],
)
def test_a_correction_retracts(parser, turns):
    assert [state for _, state in validity(parser, chat(*turns))] == ["retracted", "holds"]


def test_a_corrected_move_leaves_the_home_before_it_ended_by_the_right_one(parser):
    turns = months_apart("I live in Lund.") + chat("I moved to Visby.", "I meant Malmo", at=months_apart("", "")[1].at)
    assert [state for _, state in validity(parser, turns)] == ["ended", "retracted", "holds"]


def test_the_same_thing_said_again_is_one_fact(parser):
    assert validity(parser, months_apart("I have two kids.", "I have 2 children.")) == [("I have two kids.", "holds")]


def test_a_recent_move_outranks_what_was_said_a_moment_before(parser):
    facts = validity(parser, chat("I live in Lund.", "I moved to Visby last month."))
    assert [state for _, state in facts] == ["ended", "holds"]


def test_a_move_from_long_ago_is_history(parser):
    facts = validity(parser, chat("I live in Lund.", "I moved to Visby in 2009."))
    assert [state for _, state in facts] == ["holds", "ended"]
