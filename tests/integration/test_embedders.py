import pytest

from tests.support.extras import needs_sentence_transformers
from turnkeep_infra.models import embedders
from turnkeep_schemas.errors import Unavailable
from turnkeep_schemas.settings import Settings
from turnkeep_services.memory import vectors


def reembed(memory):
    return memory.http.post("/v1/reembed", params={"user": memory.name}).json()


@needs_sentence_transformers
def test_a_multilingual_model_finds_arabic_and_answers_across_languages(make_memory):
    memory = make_memory(embedder="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    memory.say("I play the violin.", "أختي تعمل طبيبة في المستشفى")
    assert memory.recall("¿Qué instrumento toco?")["items"][0]["turns"] == ["t1"]
    assert memory.recall("Which relative is a doctor?")["items"][0]["turns"] == ["t2"]
    assert memory.recall("ما هي مهنة شقيقتي؟")["items"][0]["turns"] == ["t2"]


@needs_sentence_transformers
def test_e5_gets_its_prefixes_and_its_high_cosines_do_not_make_everything_relevant(make_memory):
    memory = make_memory(embedder="intfloat/e5-small-v2")
    memory.say("I play the violin.", "The roof leaks.")
    model = memory.runtime.embedder._model
    assert memory.runtime.embedder.query("a b") == pytest.approx(model.encode("query: a b"), abs=1e-5)
    assert memory.runtime.embedder.passages(["a b"])[0] == pytest.approx(model.encode("passage: a b"), abs=1e-5)
    assert memory.recalled("Which musical instrument is my own?")[0] == "I play the violin."
    assert memory.recalled("Explain quantum chromodynamics") == []


def test_an_endpoint_is_sent_the_prefixes_and_its_vectors_keep_their_order(llm):
    prefixes = {"embedder_query_prefix": "Q: ", "embedder_passage_prefix": "P: "}
    embedder = embedders.load(Settings(embedder="counts", embedder_url=llm.url, **prefixes))
    bees, oboe = embedder.passages(["honey bees", "an oboe reed"])
    asked = embedder.query("honey bees")
    assert asked @ bees > asked @ oboe
    assert llm.embedded == ["P: honey bees", "P: an oboe reed", "Q: honey bees"]


def test_an_endpoint_that_is_away_costs_no_attempt_and_recall_goes_by_keyword(make_memory, llm):
    memory = make_memory(embedder="counts", embedder_url=llm.url)
    memory.say("I keep bees.")
    llm.embedding_status = 503
    memory.publish("I play the oboe.")
    with pytest.raises(Unavailable):
        memory.drain()
    assert memory.sql("SELECT attempts FROM turn_work WHERE user_id = %s", memory.id) == [{"attempts": 0}]
    answer = memory.recall("Do I keep bees?")
    assert (answer["items"][0]["text"], answer["degraded"]) == ("I keep bees.", ["embedder"])
    llm.embedding_status = 200
    memory.drain()
    assert len(memory.facts()) == 2


def test_a_model_of_another_dimension_takes_over_in_steps_while_recall_works(make_memory, llm):
    before = make_memory()
    before.say("I keep bees.", "I play the oboe.", "I live in Ghent.")
    after = make_memory(before.name, embedder="counts", embedder_url=llm.url)
    after.publish("I own a kayak.", id="new")
    after.drain()

    def asked():
        answer = after.recall("Do I play the oboe?")
        return answer["items"][0]["text"], answer["degraded"]

    assert asked() == ("I play the oboe.", ["vectors"])
    vectors.embed_missing(after.runtime, after.id, vectors.find_missing(after.runtime, after.id, limit=2))
    assert asked() == ("I play the oboe.", ["vectors"])
    assert reembed(after) == {"embedded": 4, "left": 0}
    assert asked() == ("I play the oboe.", [])
    kept = after.sql("SELECT DISTINCT model, vector_dims(vector) FROM embeddings WHERE user_id = %s", after.id)
    assert kept == [{"model": "counts", "vector_dims": 64}]
    assert reembed(after) == {"embedded": 0, "left": 0}
