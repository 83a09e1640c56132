import pytest

from benchmarks.scripted_llm import Reply
from tests.support.extras import needs_sentence_transformers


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
    assert memory.recall(query, kinds=["turn"])["items"][0]["turns"] == [turn]


def test_one_user_never_recalls_anothers_memory(make_memory):
    make_memory().say("I keep a python called Monty.")
    other = make_memory()
    other.say("I play the oboe.")
    assert "Monty" not in str(other.recall("python called Monty"))


def signals(memory, query, **options):
    return {name for item in memory.recall(query, explain=True, **options)["items"] for name in item["signals"]}


def test_with_nothing_relevant_stored_nothing_is_returned(memory):
    memory.say("I play the oboe.", "My sister Maud lives in Ghent.")
    assert memory.recall("Explain quantum chromodynamics")["context"] == ""
    assert memory.recall("Good morning!") | {"reading": None} == {
        "class": "none",
        "items": [],
        "context": "",
        "degraded": [],
        "reading": None,
    }


@pytest.mark.parametrize(
    ("technique", "signal"),
    [
        ("keywords", "keywords"),
        ("vectors", "vector"),
        ("surroundings", "substance"),
        ("graph", "graph"),
        ("filters", "date"),
    ],
)
def test_each_technique_can_be_switched_off(make_memory, technique, signal):
    memory, query = make_memory(), "Where did Ewan sail in February 2024?"
    memory.say("Ewan Sorley sailed to Skye.", "I play the oboe.")
    assert signal in signals(memory, query)
    assert signal not in signals(memory, query, techniques={technique: False})
    by_setting = make_memory(memory.name, recall_techniques={technique: False})
    assert signal not in signals(by_setting, query)
    assert signal in signals(by_setting, query, techniques={technique: True})


def test_one_way_of_matching_must_stay_on(memory):
    reply = memory.request("POST", "/recall", {"query": "x", "techniques": {"keywords": False, "vectors": False}})
    assert (reply.status_code, reply.json()["errors"][0]["field"]) == (422, "techniques")


@pytest.mark.parametrize("fusion", ["scores", "ranks"])
def test_both_fusions_put_the_current_fact_first_unless_the_past_is_asked_for(memory, fusion):
    memory.say("I live in Lisbon.", "I play the oboe.", "I moved to Oslo.")
    assert memory.recalled("Where do I live now?", fusion=fusion)[0] == "I moved to Oslo."
    assert memory.recalled("Where did I live before?", fusion=fusion)[0] == "I live in Lisbon."


def test_a_second_hop_reaches_further_and_no_hop_crosses_a_channel(memory):
    memory.say(
        "Ewan Sorley works at Kestrel Dynamics.", "Maud Ferrand works at Kestrel Dynamics.", "Maud Ferrand keeps bees."
    )
    memory.say("Ewan Sorley works with Tobias Wren.", channel="private")
    memory.say("Tobias Wren collects stamps.")

    def reached(**options):
        items = memory.recall("Ewan", kinds=["fact"], explain=True, **options)["items"]
        return " ".join(item["text"] for item in items if "graph" in item["signals"])

    assert ("bees" in reached(hops=1), "bees" in reached(hops=2)) == (False, True)
    assert "stamps" not in reached(hops=2)


def test_a_misspelt_name_is_found(memory):
    memory.say("Cormac Delahunt plays chess.")
    assert memory.recall("Who is Delahnut?", explain=True)["reading"]["entities"] == ["Cormac Delahunt"]


def test_plain_words_ask_for_a_domain_or_a_type(memory):
    memory.say("I have asthma.", "I play the oboe.", "I work at Kestrel Dynamics.")
    assert memory.recalled("What do you know about my health?")[0] == "I have asthma."
    assert memory.recalled("Which companies do you know of?")[0] == "I work at Kestrel Dynamics."


def test_a_channel_in_plain_words_narrows_and_never_widens(memory):
    memory.say("Cormac plays golf.", channel="work")
    memory.say("Cormac plays poker.", channel="private")
    query = "What does Cormac play, in the private channel?"
    assert memory.recalled(query, channel="*", kinds=["fact"]) == ["Cormac plays poker."]
    assert "poker" not in str(memory.recall(query, channel="work"))
    assert memory.actions(action="recall") == ["recall"]


def test_a_fact_comes_with_its_sources_and_the_links_that_its_channel_may_see(memory):
    memory.say("I keep bees.", "Maud sells jars.")
    memory.say("Tobias owes me rent.", channel="private")
    bees = memory.fact("bees")["id"]
    for word in ("jars", "rent"):
        memory.call("PUT", f"/facts/{bees}/links/{memory.fact(word)['id']}")
    item = memory.recall("Do I keep bees?")["items"][0]
    assert [source["turn"] for source in item["sources"]] == ["t1"]
    assert [link["text"] for link in item["linked"]] == ["Maud sells jars."]


def test_the_context_says_a_fact_once_even_beside_its_summary(memory):
    memory.say("Cormac plays chess.", "Cormac keeps bees.")
    assert memory.recall("Tell me about Cormac")["context"].count("chess") == 1


def test_hyde_searches_for_an_imagined_answer_and_never_shows_it(make_memory, llm):
    plain = make_memory()
    plain.say("I play the oboe.", "I keep bees.")
    llm.script["hyde"] = [{"answer": "I keep bees in three hives behind the shed."}]
    answer = make_memory(plain.name, llm_url=llm.url).recall("Any sweet sideline?", techniques={"hyde": True})
    assert (answer["items"][0]["text"], answer["degraded"]) == ("I keep bees.", [])
    assert "shed" not in str(answer)


@pytest.mark.parametrize("reply", [Reply(status=401), Reply({"answer": "late"}, delay=2), Reply("not JSON")])
def test_recall_goes_on_without_the_llm(make_memory, llm, reply):
    plain = make_memory()
    plain.say("I keep bees.")
    llm.script["hyde"] = [reply]
    hasty = make_memory(plain.name, llm_url=llm.url, recall_model_seconds=0.3)
    answer = hasty.recall("Do I keep bees?", techniques={"hyde": True})
    assert (answer["items"][0]["text"], answer["degraded"]) == ("I keep bees.", ["llm"])


@pytest.mark.parametrize(("store", "scheme"), [("neo4j", "bolt"), ("redis", "redis")])
@pytest.mark.parametrize("query", ["What does Cormac keep?", "Who keeps bees?"])
def test_recall_goes_on_without_a_store_and_names_it(make_memory, closed_port, store, scheme, query):
    whole = make_memory()
    whole.say("Cormac keeps bees.")
    answer = make_memory(whole.name, **{f"{store}_url": f"{scheme}://127.0.0.1:{closed_port}"}).recall(query)
    assert (answer["items"][0]["text"], answer["degraded"]) == ("Cormac keeps bees.", [store])


@needs_sentence_transformers
def test_the_reranker_adds_its_signal_and_keeps_the_current_fact_first(memory):
    memory.say("I live in Lisbon.", "My brother lives in Tartu.", "I moved to Oslo.")
    first, *_ = memory.recall("Where do I live?", techniques={"rerank": True}, explain=True)["items"]
    assert (first["text"], first["signals"]["rerank"] > 0) == ("I moved to Oslo.", True)


def test_a_fact_and_its_turn_take_one_place(memory):
    memory.say("Thanks, that helps. By the way, I keep bees.")
    assert memory.recalled("Do I keep bees?") == ["I keep bees."]


def test_the_turn_takes_the_place_if_it_holds_what_the_fact_does_not(memory):
    memory.say("I keep bees. Which smoker fuel burns longest?")
    assert [item["kind"] for item in memory.recall("What did I ask about smoker fuel for bees?")["items"]] == ["turn"]


@pytest.mark.parametrize("how", ["trash", "retract"])
def test_a_trashed_or_retracted_fact_does_not_come_back_through_its_turn(memory, how):
    memory.say("I live in Lisbon. Which smoker fuel burns longest?")
    fact = memory.fact("Lisbon")["id"]
    if how == "trash":
        memory.call("DELETE", f"/facts/{fact}")
    else:
        memory.call("POST", f"/facts/{fact}/retire", {"retracted": True})
    assert memory.recalled("Where do I live?") == []
    (turn,) = memory.recalled("smoker fuel")
    assert "smoker fuel" in turn and "Lisbon" not in turn


def test_relevance_is_the_same_whatever_else_is_stored_and_the_caller_sets_the_bar(memory):
    def relevance(query, **options):
        return [item["relevance"] for item in memory.recall(query, **options)["items"] if "sesame" in item["text"]]

    memory.say("I'm allergic to sesame.")
    alone = relevance("What am I allergic to?")
    memory.say("I play the oboe.", "I keep bees.", "I'm allergic to cats.")
    assert relevance("What am I allergic to?") == alone and alone[0] > 0.9
    assert relevance("What is the capital of Mongolia?") == []
    assert relevance("What is the capital of Mongolia?", min_relevance=0)[0] < 0.2


def test_what_the_assistant_said_is_found_when_it_is_asked_for(memory):
    memory.say("My sourdough is too dense.")
    memory.say("Let the dough rise for two more hours.", role="assistant")
    assert memory.recalled("What did you suggest for my bread?")[0] == "Let the dough rise for two more hours."


def test_a_request_for_advice_brings_a_constraint_that_shares_no_word_with_it(memory):
    memory.say("I'm allergic to cat hair.", "The roof leaks.")
    assert memory.recalled("thinking of getting a kitten")[0] == "I'm allergic to cat hair."


def test_the_day_in_a_request_for_advice_is_not_the_day_on_which_something_was_said(memory):
    memory.say("I grow basil and tomatoes.")
    memory.say("The printer is jammed again.", at=memory.runtime.clock().isoformat())
    items = memory.recall("What should I cook tonight?", explain=True, min_relevance=0)["items"]
    assert len(items) > 1 and not any("date" in item["signals"] for item in items)
