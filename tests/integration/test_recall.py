from importlib.util import find_spec

import pytest


def test_the_current_fact_comes_before_the_one_it_replaced(memory):
    memory.say("I live in Lisbon.", "My brother lives in Tartu.", "I moved to Oslo.")
    items = memory.recall("Where do I live?")["items"]
    assert items[0]["text"] == "I moved to Oslo."
    assert [item["status"] for item in items if "Lisbon" in item["text"]] == ["superseded"]


def test_as_of_answers_for_a_time_in_the_world(memory):
    memory.say("I live in Lisbon.", "I moved to Oslo.")
    answer = memory.recall("Where do I live?", as_of="2024-02-20")
    assert [(item["text"], item["status"]) for item in answer["items"]] == [("I live in Lisbon.", "current")]


def test_known_at_answers_with_what_the_system_believed_then(memory, clock):
    memory.say("I live in Lisbon.")
    then = clock().isoformat()
    memory.say("I moved to Oslo.")
    answer = memory.recall("Where do I live?", known_at=then, as_of="2025-01-01")
    assert [(item["text"], item["status"]) for item in answer["items"]] == [("I live in Lisbon.", "current")]
    assert memory.recalled("Where do I live?", as_of="2025-01-01", kinds=["fact"]) == ["I moved to Oslo."]


def test_a_corrected_fact_was_never_true(memory):
    memory.say("I live in Lisbon.", "Correction: I live in Porto.")
    assert memory.recalled("Where do I live?", as_of="2024-02-20", kinds=["fact"]) == []


def test_a_hop_through_the_graph_reaches_a_neighbours_fact(memory):
    memory.say(
        "Ewan Sorley works at Kestrel Dynamics.", "Kestrel Dynamics makes turbines.", "Birch Paints makes varnish."
    )
    items = memory.recall("What does Ewan's firm produce?", kinds=["fact"], explain=True)["items"]
    reached = {item["text"] for item in items if item["signals"].get("graph")}
    assert reached == {"Ewan Sorley works at Kestrel Dynamics.", "Kestrel Dynamics makes turbines."}
    assert items[0]["score"] == pytest.approx(sum(items[0]["signals"].values()), abs=0.01)


def test_a_channel_sees_itself_and_the_global_one(memory):
    memory.say("Cormac plays chess.")
    memory.say("Cormac plays poker.", channel="private")
    memory.say("Cormac plays golf.", channel="work")
    assert set(memory.recalled("What does Cormac play?", channel="work", kinds=["fact", "turn"])) == {
        "Cormac plays chess.",
        "Cormac plays golf.",
    }
    assert len(memory.recalled("What does Cormac play?", channel="*", kinds=["fact"])) == 3
    assert "poker" not in memory.entity("Cormac", channel="work")["summary"]


def test_in_its_channel_a_fact_outranks_a_global_one(memory):
    memory.say("My editor is Vim.")
    memory.say("My editor is Emacs.", channel="work")
    assert memory.recalled("Which editor do I use?", channel="work", kinds=["fact"]) == ["My editor is Emacs."]
    assert memory.recalled("Which editor do I use?", kinds=["fact"]) == ["My editor is Vim."]


@pytest.mark.parametrize(
    ("query", "turn"), [("C++", "t1"), ("C#", "t2"), ("图书馆", "t3"), ("The Who", "t4"), ("zurich", "t5")]
)
def test_keyword_search_copes_with_symbols_scripts_and_stop_words(memory, query, turn):
    memory.publish("Mostly C++ here.", "Mostly C# here.", "我在图书馆工作。", "Saw The Who live.", "Grüsse aus Zürich")
    memory.drain()
    assert memory.recall(query)["items"][0]["turns"] == [turn]


def test_one_user_never_recalls_anothers_memory(make_memory):
    make_memory().say("I keep a python called Monty.")
    other = make_memory()
    other.say("I play the oboe.")
    assert "Monty" not in str(other.recall("python called Monty"))


@pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs the sentence-transformers extra")
def test_any_sentence_transformers_model_can_embed(make_memory):
    memory = make_memory(embedder="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    memory.say("I play the violin.", "أختي تعمل طبيبة في المستشفى")
    assert memory.recall("¿Qué instrumento toco?")["items"][0]["turns"] == ["t1"]
    assert memory.recall("Which relative is a doctor?")["items"][0]["turns"] == ["t2"]
