import json

import pytest

from benchmarks.scripted_llm import Reply


def fact(quote, text=None, turn="t1", **fields):
    return {"turn": turn, "quote": quote, "text": text or quote, "english": text or quote, **fields}


BEES = {"facts": [fact("keep bees", "I am keeping bees.")]}


@pytest.fixture
def memory(make_memory, llm):
    return make_memory(llm_url=llm.url, llm_seconds=0.5)


def texts(memory):
    return [found["text"] for found in memory.facts()]


def test_one_call_reads_a_window_in_any_language_into_the_usual_slots(memory, llm):
    moved = fact("nach Graz gezogen", "Ich bin nach Graz gezogen.", "t2", entities=[{"name": "Graz", "type": "place"}])
    llm.script["extract"] = [{"facts": [fact("I live in Lund."), moved | {"english": "I moved to Graz."}]}]
    memory.publish("I live in Lund.", "Ich bin übrigens nach Graz gezogen!", conversation="c")
    memory.drain()
    assert memory.statuses() == {"I live in Lund.": "superseded", "Ich bin nach Graz gezogen.": "current"}
    assert memory.fact("Graz")["sources"] == [{"turn": "t2", "start": 17, "end": 34}]
    ((_, request),) = [entry for entry in llm.requests if entry[0] == "extract"]
    assert (request["model"], request["response_format"]["json_schema"]["strict"]) == ("scripted", True)
    usage = next(row for row in memory.http.get("/v1/llm-usage").json()["items"] if row["purpose"] == "extract")
    assert usage["calls"] >= 1 and usage["prompt_tokens"] >= 10


def test_a_fact_must_quote_its_turn_and_name_one_that_was_offered(memory, llm):
    invented = [fact("I own a yacht"), fact("keep bees", "I keep wasps.", "t9"), fact("I am a pilot")]
    llm.script["extract"] = [{"facts": BEES["facts"] + invented}]
    memory.say("I keep bees.\n```\nI am a pilot\n```")
    assert texts(memory) == ["I am keeping bees."]


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("I keep bees", "I keep honey bees in Hull."),
        ("I don't keep bees", "I keep bees."),
        ("I think Ivo keeps bees", "Ivo keeps bees."),
        ("I keep 12 bees", "I keep bees."),
    ],
)
def test_a_text_that_says_more_or_less_than_its_quote_gives_way_to_the_quote(memory, llm, said, written):
    llm.script["extract"] = [{"facts": [fact(said, written)]}]
    memory.say(f"{said}.")
    assert texts(memory) == [f"{said}."]


@pytest.mark.parametrize(
    "replies",
    [
        [f"```json\n{json.dumps(BEES)}\n```"],
        [f'<think>Maybe {{"facts": []}}</think>Here it is: {json.dumps(BEES)} Done.'],
        [Reply(BEES, delay=1), BEES],
        [Reply(status=429, headers={"Retry-After": "0.1"}), BEES],
        [Reply("response_format json_schema is not supported", status=400), BEES],
    ],
)
def test_an_untidy_or_busy_server_still_gives_its_answer(memory, llm, replies):
    llm.script["extract"] = list(replies)
    memory.say("I keep bees.")
    assert texts(memory) == ["I am keeping bees."]


def test_a_cut_off_reply_is_asked_again_in_halves(memory, llm):
    llm.script["extract"] = [Reply('{"facts": [{"tu', finish="length"), BEES, {"facts": []}]
    memory.publish("I keep bees.", "I play the oboe.", conversation="c")
    memory.drain()
    assert texts(memory) == ["I am keeping bees."]


@pytest.mark.parametrize(
    "reply",
    [
        Reply("no idea"),
        Reply({"facts": [fact("not there")]}),
        Reply(status=429, headers={"Retry-After": "600"}),
    ],
)
def test_when_it_fails_the_local_path_runs_and_the_turn_is_retried_later(memory, make_memory, llm, reply):
    llm.script["extract"] = [reply, BEES]
    memory.say("I keep bees.")
    local = memory.fact("I keep bees.")
    later = make_memory(memory.name, llm_url=llm.url)
    assert later.run_job("llm-retry") == {"turns": 1}
    later.drain()
    assert later.fact("I am keeping bees.")["id"] == local["id"]
    assert later.run_job("llm-retry") == {"turns": 0}


def test_it_judges_only_what_the_rules_leave_open(memory, llm):
    rulings = [{"id": "c1", "decision": "keep_new"}, {"id": "c7", "decision": "keep_old"}]
    llm.script["judge"] = [{"rulings": rulings}]
    memory.say("I live in Lund.", "I live in Visby.", "My partner is Runa.", "My partner is Edda.")
    (asked,) = llm.asked("judge")
    assert "Runa" in asked and "Lund" not in asked
    assert memory.items("/audit", fact=memory.fact("Runa")["id"])[-1]["reason"] == "judged by llm"
    assert (memory.fact("Runa")["status"], memory.fact("Edda")["status"]) == ("superseded", "current")


def test_what_it_is_unsure_of_stays_for_a_person(memory, llm):
    llm.script["judge"] = [{"rulings": [{"id": "c1", "decision": "unsure"}]}]
    memory.say("Julia Soby plays chess.", "Julio Soby plays golf.", "I keep bees.")
    assert (len(memory.items("/reviews")), len(llm.asked("judge"))) == (1, 1)
