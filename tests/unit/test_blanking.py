import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnkeep_services.forgetting.blanking import blanked
from turnkeep_services.forgetting.erased_names import Names
from turnkeep_services.forgetting.name_parts import split_name
from turnkeep_services.forgetting.sentences import find_passage
from turnkeep_services.forgetting.spelling import fold_spelling, map_offsets
from turnkeep_services.forgetting.wording import Phrases


def find(finder, text):
    return [text[start:end] for start, end in finder.spans(text)]


def decompose(text):
    return unicodedata.normalize("NFD", text)


def follow(text):
    passage = find_passage(text, Phrases(["Johnson"]).spans(text))
    return [text[start:end].strip() for start, end in passage.following]


def test_another_facts_span_inside_an_erased_one_is_spared():
    assert blanked("my aunt Runa has gout", [(0, 21)], kept=[(0, 12)]) == "my aunt Runa█████████"


def test_a_phrase_matches_whole_words_in_any_case_and_script():
    phrases = Phrases(["art", "C++", "书店", "Mark", "Google"])
    found = find(phrases, "Party ARTS, c++ 在书店里 marks 私はGoogleで google9")
    assert found == ["ARTS", "c++", "书店", "Google", "google"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("O’Brien", "o'brien"),
        ("OʼBrien", "O`Brien"),
        ("O´Brien", "O‘Brien"),
        ("Müller", decompose("MÜLLER")),
        ("Việt", "Vie\u0302\u0323t"),
        ("Strauß", "STRAUSS"),
        ("İpek Işık", "ipek IŞIK"),
        ("Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"),
        ("Griffin", "Griﬃn"),
        ("Acme", "Ａｃｍｅ"),
        ("Smith-Jones", "Smith‑Jones"),
        ("Anna Berg", "Anna\u00a0\n Berg"),
        ("Johnson", "John\u00adson"),
        ("김민수", decompose("김민수")),
        ("محمد", "مُحَمَّد"),
    ],
)
def test_each_way_of_typing_a_name_finds_the_other(one, other):
    for wanted, typed in ((one, other), (other, one)):
        text = f"ﬁrst  ß, {typed}’s turn"
        assert find(Phrases([wanted]), text) == [typed]


@pytest.mark.parametrize(
    ("wanted", "text"),
    [("Jose", decompose("José")), ("ller", decompose("Müller")), ("má", "mà"), ("가", decompose("각")), ("42", "1420")],
)
def test_a_phrase_is_not_found_in_another_word(wanted, text):
    assert not Phrases([wanted]).search(text)


@given(st.text())
def test_the_offsets_account_for_the_whole_folded_text(text):
    assert max(map_offsets(text).ends, default=0) == len(fold_spelling(text))


def test_a_name_is_not_the_ordinary_word_nor_part_of_a_longer_name():
    names = Names(["Tim", "Target"], spared=["Tim Horton"])
    assert names.spans("Tim met Tim Horton three times at my target weight") == [(0, 3)]
    assert names.spans("saw tim today") == [(4, 7)]


def test_the_parts_of_a_name_are_its_given_names_and_surnames():
    assert split_name("Dr. Anna K. van Quuxley-Berg Jr.") == {"anna", "quuxley-berg"}
    assert split_name("Anna's sister") == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Quuxley's dog bit me. Ask Quuxley.", ["Quuxley", "Quuxley"]),
        ("walked quuxley’s dog", ["quuxley"]),
        ("I met Brown, and Dr. May, and saw Brown's car.", ["Brown", "May", "Brown"]),
        ("Brown rice is brown. May I go in May?", []),
        ("Tom Quuxley is at Brown University, and drives a Quuxley.", []),
    ],
)
def test_a_part_of_a_name_counts_only_where_it_means_the_person(text, expected):
    assert find(Names([], parts=["Quuxley", "Brown", "May"]), text) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "No orders until the $4,200 is paid",
        "Only cash from now on",
        "They never pay on time",
        "So I told him to stop",
        "Called her twice",
        "The outstanding balance is huge",
        "That was a mistake",
        "Balance: $4,200",
        "Don't ship to them",
    ],
)
def test_a_sentence_that_points_back_or_has_no_subject_goes_on(sentence):
    assert follow(f"The Johnson account is frozen. {sentence}.") == [sentence]


@pytest.mark.parametrize(
    "sentence",
    [
        "I play the oboe",
        "I keep bees and they sting",
        "My sister lost her keys",
        "Maria said she would come",
        "The kids start school on Monday",
        "It's raining",
        "This weekend we go hiking",
        "By the way, it is my birthday",
        "Not that I care",
        "\n\nThey never pay on time",
        "Ich wohne in Bonn",
    ],
)
def test_a_sentence_with_a_subject_of_its_own_ends_the_passage(sentence):
    assert follow(f"The Johnson account is frozen. {sentence}. It is a pity.") == []


def test_an_abbreviation_does_not_end_the_sentence():
    text = "I said no. Dr. Johnson of Acme Inc. owes money. I hum."
    ((start, end),) = find_passage(text, Phrases(["Johnson"]).spans(text)).holding
    assert text[start:end] == " Dr. Johnson of Acme Inc. owes money"


def test_each_of_many_phrases_and_many_hits_is_found():
    turns = [f"On day {number} I walked along the river and thought about item {number}" for number in range(10_000)]
    assert all(map(Phrases(turns).search, turns))
    text = "Johnson and Emily Johnson. " * 10_000
    hits = Phrases(["Johnson"], spared=["Emily Johnson"]).spans(text)
    assert "and" not in blanked(text, find_passage(text, hits).holding, kept=hits)
