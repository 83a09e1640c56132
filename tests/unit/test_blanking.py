from turnkeep_services.forgetting.blanking import blanked
from turnkeep_services.forgetting.selection import matcher


def test_another_facts_span_inside_an_erased_one_is_spared():
    assert blanked("my aunt Runa has gout", [(0, 21)], kept=[(0, 12)]) == "my aunt Runa█████████"


def test_a_phrase_matches_whole_words_in_any_case_and_script():
    assert matcher(["art", "C++", "书店"]).findall("Party ARTS, c++ 在书店里") == ["ARTS", "c++", "书店"]
