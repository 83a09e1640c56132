from turnkeep_services.forgetting.blanking import blanked
from turnkeep_services.forgetting.wording import Names, phrases


def test_another_facts_span_inside_an_erased_one_is_spared():
    assert blanked("my aunt Runa has gout", [(0, 21)], kept=[(0, 12)]) == "my aunt Runa█████████"


def test_a_phrase_matches_whole_words_in_any_case_and_script():
    found = phrases(["art", "C++", "书店", "Mark", "Google"]).findall(
        "Party ARTS, c++ 在书店里 marks 私はGoogleで google9"
    )
    assert found == ["ARTS", "c++", "书店", "Google", "google"]


def test_a_name_is_not_the_ordinary_word_nor_part_of_a_longer_name():
    names = Names(["Tim", "Target"], spared=["Tim Horton"])
    assert names.spans("Tim met Tim Horton three times at my target weight") == [(0, 3)]
    assert names.spans("saw tim today") == [(4, 7)]
