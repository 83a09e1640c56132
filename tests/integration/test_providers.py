"""The LLM and the embedding endpoint, against a server that answers as each provider does."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from benchmarks import providers
from benchmarks.scripted_llm import Reply, ScriptedLlm
from turnkeep_infra import troubles
from turnkeep_infra.models import embedders
from turnkeep_infra.models.answers import make_strict
from turnkeep_infra.models.llm import CutOff, Llm, LlmAway, LlmError, Ready
from turnkeep_schemas.errors import Unavailable
from turnkeep_schemas.settings import Settings
from turnkeep_services.extraction.llm import Found
from turnkeep_services.memory.summaries.by_llm import Prose
from turnkeep_services.operations import doctor
from turnkeep_services.pipeline.llm_review import Rulings
from turnkeep_services.recall.hyde import Imagined
from turnkeep_services.views.profiles.dossier import Card

BEES = {"turn": "t1", "quote": "keep bees", "text": "I am keeping bees.", "english": "I am keeping bees."}


@pytest.fixture
def serve():
    servers = []

    def start(provider):
        servers.append(ScriptedLlm(provider=provider()))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


def settings_for(server, **more):
    return {"llm_url": server.url, "llm_model": "scripted", "llm_api_key": providers.KEY, **more}


def connect(server, **more):
    return closing(Llm(Settings(**settings_for(server, **more)), lambda usage: None))


def embedder_on(server, key=providers.KEY):
    return embedders.load(Settings(embedder="counts", embedder_url=server.url, embedder_api_key=key))


@pytest.mark.parametrize("shape", [Found, Prose, Rulings, Imagined, Card])
def test_every_schema_is_one_that_strict_mode_takes_and_keeps_its_fields(shape):
    schema = shape.model_json_schema()
    strict = make_strict(schema)
    assert list(providers.find_schema_faults(strict)) == []
    for name, part in schema.get("$defs", {}).items():
        assert strict["$defs"][name]["properties"].keys() == part["properties"].keys()


@pytest.mark.parametrize("provider", providers.PROVIDERS)
def test_each_provider_extracts_and_embeds(serve, provider):
    server = serve(provider)
    server.script["extract"] = [{"facts": [BEES]}]
    with connect(server) as llm:
        assert llm.ask("extract", "Extract.", "I keep bees.", Found).facts[0].text == "I am keeping bees."
    texts = [f"note {number}" for number in range(120)] + ["a long text " * 3000]
    vectors = embedder_on(server).passages(texts)
    assert len(vectors) == len(texts) and vectors[7] @ embedder_on(server).query("note 7") == pytest.approx(1)


def test_calls_at_the_same_time_all_adapt_to_the_server(serve):
    with connect(server := serve(providers.OpenAiReasoning)) as llm, ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(lambda _: llm.ask("check", "Ready?", "Well?", Ready), range(8)))
    assert all(answer.ready for answer in answers)
    assert {request["response_format"]["type"] for _, request in server.requests} == {"json_schema"}


def test_a_schema_that_is_refused_costs_other_purposes_nothing(serve):
    server = serve(providers.OpenAi)
    server.script = {"hyde": [Reply("Invalid schema for response_format", status=400)], "extract": [{"answer": "x"}]}
    with connect(server) as llm:
        assert llm.ask("hyde", "Imagine.", "Bees?", Imagined).answer == "x"
        llm.ask("check", "Ready?", "Well?", Ready)
    assert server.requests[-1][1]["response_format"]["type"] == "json_schema"


def test_a_bad_key_is_no_turns_fault_and_health_says_what_it_is(make_memory, serve):
    memory = make_memory(**settings_for(serve(providers.Gemini), llm_api_key="wrong"))
    memory.say("I keep bees.")
    for _ in range(5):
        assert memory.run_job("llm-retry") == {"turns": 1}
        memory.drain()
    (check,) = [check for check in memory.http.get("/health").json()["checks"] if check["name"] == "llm"]
    assert not check["ok"] and "API key not valid" in check["detail"]
    assert "API key not valid" in troubles.read_trouble(memory.runtime.redis, "llm")


def test_a_request_that_alone_is_refused_is_no_outage_and_its_words_stay_out_of_the_reason(serve):
    server = serve(providers.OpenAi)
    server.script["hyde"] = [Reply("cannot process 'my private words'", status=400)]
    with connect(server) as llm, pytest.raises(LlmError, match="though it takes others") as raised:
        llm.ask("hyde", "Imagine.", "my private words", Imagined)
    assert not isinstance(raised.value, LlmAway) and "private" not in str(raised.value)


def test_an_error_inside_a_200_is_an_outage(serve):
    server = serve(providers.OpenRouter)
    server.script["hyde"] = [Reply("Provider returned error", status=502)]
    with connect(server) as llm, pytest.raises(LlmAway):
        llm.ask("hyde", "Imagine.", "Bees?", Imagined)


@pytest.mark.parametrize("provider", [providers.Vllm, providers.LlamaCpp])
def test_a_prompt_beyond_the_context_is_cut_off_so_that_it_is_asked_in_halves(serve, provider):
    with connect(serve(provider)) as llm, pytest.raises(CutOff):
        llm.ask("check", "Ready?", "word " * 4000, Ready)


def test_one_value_outside_the_schema_costs_only_itself(make_memory, llm):
    odd = BEES | {"certainty": "sure", "entities": [{"name": "bees", "type": "insect"}]}
    llm.script["extract"] = [{"facts": [odd, {"text": "It names no turn."}, {"turn": "t2", "text": 5}]}]
    memory = make_memory(llm_url=llm.url)
    memory.publish("I keep bees.", "I play the oboe.", conversation="c")
    memory.drain()
    assert list(memory.statuses()) == ["I am keeping bees.", "I play the oboe."]


def test_extra_fields_are_sent_and_a_null_leaves_one_out(serve):
    extra = {"reasoning_effort": "none", "temperature": None}
    with connect(server := serve(providers.Ollama), llm_extra=extra) as llm:
        assert "reasoning" not in llm.try_out()
    assert "temperature" not in server.requests[0][1]


def test_an_llm_is_not_asked_in_a_recall_unless_hyde_is_switched_on(make_memory, llm):
    plain = make_memory()
    plain.say("I keep bees.")
    assert make_memory(plain.name, llm_url=llm.url).recalled("Do I keep bees?") and llm.requests == []


def test_an_embedding_key_that_is_refused_with_400_is_an_outage(serve):
    with pytest.raises(Unavailable, match="API key not valid"):
        embedder_on(serve(providers.Gemini), "wrong").passages(["I keep bees."])


def test_the_doctor_warns_of_thinking_and_a_small_context(stores, serve):
    found = doctor.examine_system(stores.model_copy(update=settings_for(serve(providers.Ollama))))
    warnings = " ".join(finding.detail for finding in found if (finding.part, finding.level) == ("llm", "warning"))
    assert "reasoning_effort" in warnings and "OLLAMA_CONTEXT_LENGTH" in warnings
    assert {finding.level for finding in found if finding.part in ("postgres", "redis", "neo4j", "embedder")} == {"ok"}


def test_the_doctor_names_the_setting_of_each_part_that_fails(closed_port):
    place = f"127.0.0.1:{closed_port}"
    addresses = {"postgres_url": f"postgresql://u:hunter2@{place}/db", "redis_url": f"redis://u:hunter2@{place}"}
    addresses |= {"neo4j_url": f"bolt://{place}"} | dict.fromkeys(("llm_url", "embedder_url", "url"), f"http://{place}")
    found = doctor.examine_system(Settings(**addresses, api_key="hunter2"))
    assert len(found) == 6 and all(f.level == "failure" and "TURNKEEP_" in f.detail for f in found)
    assert "hunter2" not in json.dumps([finding.detail for finding in found])
