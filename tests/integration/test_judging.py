"""What the judge's verdicts do. Its scores are scripted here; tests/unit/test_judge_model.py holds the model itself."""

import itertools
from datetime import timedelta

import pytest

from tests.support.memory import START
from turnkeep_infra.models.judge_model import find_version
from turnkeep_services.pipeline.consolidate import consolidate
from turnkeep_services.pipeline.extract import extract

HEROKU = "Our backend is hosted on Heroku."
FLY = "All of our services run on Fly.io."
SURE, UNSURE = 0.999, 0.8


class ScriptedJudge:
    """Gives `scores[word of the earlier text, word of the later text]`, and 0 to any other pair."""

    def __init__(self):
        self.version, self.scores, self.asked = find_version(), {}, []

    def score(self, earlier, later):
        self.asked.append((earlier, later))
        return next((score for (a, b), score in self.scores.items() if a in earlier and b in later), 0.0)


@pytest.fixture
def judge():
    return ScriptedJudge()


@pytest.fixture
def make_judged_memory(make_memory, judge):
    def make(score, **settings):
        memory = make_memory(**settings)
        memory.runtime.judge_model = judge
        judge.scores["Heroku", "Fly.io"] = score
        return memory

    return make


def test_a_high_score_supersedes_and_the_audit_row_says_who_decided(make_judged_memory):
    memory = make_judged_memory(SURE)
    memory.say(HEROKU, FLY)
    old, new = memory.fact("Heroku"), memory.fact("Fly.io")
    assert (old["status"], old["superseded_by"], old["ended_at"]) == ("superseded", new["id"], new["occurred_at"])
    (row,) = memory.items("/audit", action="fact.superseded")
    assert row["details"] == {
        "superseded_by": new["id"],
        "decided_by": "judge",
        "score": SURE,
        "model": find_version(),
    }
    memory.assert_graph_matches_a_rebuild()


def test_a_sure_slot_rule_decides_without_the_model(make_judged_memory, judge):
    memory = make_judged_memory(0)
    memory.say("I live in Lund.", "I live in Visby.")
    (row,) = memory.items("/audit", action="fact.superseded")
    assert (row["details"]["decided_by"], judge.asked) == ("rules", [])


def test_a_middling_score_retires_nothing_and_the_later_fact_comes_first_everywhere(make_judged_memory):
    memory = make_judged_memory(UNSURE)
    memory.say(HEROKU, FLY)
    old, new = memory.fact("Heroku"), memory.fact("Fly.io")
    assert (old["status"], old["maybe_superseded_by"]) == ("current", new["id"])
    assert "fact.doubted" in memory.actions()

    recalled = memory.recall("Heroku", k=2, kinds=["fact"])
    assert [(item["text"], item["maybe_superseded_by"]) for item in recalled["items"]] == [
        (FLY, None),
        (HEROKU, new["id"]),
    ]
    for text in (recalled["context"], memory.call("GET", "/synopsis")["text"], memory.entity("Heroku")["summary"]):
        assert text.index("Fly.io") < text.index("hosted on Heroku") and "may be outdated" in text
    before_the_change = (START + timedelta(days=45)).isoformat()
    assert memory.recalled("Heroku", kinds=["fact"], as_of=before_the_change) == [HEROKU]


def test_a_turn_brings_the_later_fact_only_if_it_was_found_for_the_doubted_one(make_judged_memory):
    memory = make_judged_memory(UNSURE)
    memory.say(f"{HEROKU} I keep two goats, mostly for fun.", FLY)
    assert memory.fact("Heroku")["maybe_superseded_by"] == memory.fact("Fly.io")["id"]

    def brought_along(query):
        items = memory.recall(query, explain=True, k=3)["items"]
        return [item["text"] for item in items if "later" in item["signals"]]

    assert brought_along("Which animals do I keep for fun?") == []
    assert brought_along("Heroku") == [FLY]
    assert sum("Fly.io" in text for text in memory.recalled("Heroku", kinds=["fact", "turn"])) == 1


@pytest.mark.parametrize(("decision", "status"), [("keep_new", "superseded"), ("keep_both", "current")])
def test_a_person_confirms_or_dismisses_a_doubt_for_good(make_judged_memory, decision, status):
    memory = make_judged_memory(UNSURE)
    memory.say(HEROKU, FLY)
    assert memory.items("/reviews") == []
    (review,) = memory.items("/reviews", kind="outdated")
    memory.call("POST", f"/reviews/{review['id']}", {"decision": decision})
    memory.call("POST", "/reprocess")
    memory.drain()
    assert (memory.fact("Heroku")["status"], memory.fact("Heroku")["maybe_superseded_by"]) == (status, None)
    assert "may be outdated" not in memory.call("GET", "/synopsis")["text"]


@pytest.mark.parametrize("score", [SURE, UNSURE])
def test_reinstating_overrules_the_judge(make_judged_memory, score):
    memory = make_judged_memory(score)
    memory.say(HEROKU, FLY, FLY)
    fact = memory.call("POST", f"/facts/{memory.fact('Heroku')['id']}/reinstate")
    assert (fact["status"], fact["maybe_superseded_by"]) == ("current", None)


@pytest.mark.parametrize(("ruling", "status", "is_open"), [("keep_new", "superseded", 0), ("unsure", "current", 1)])
def test_an_llm_is_asked_once_to_settle_a_doubt(make_judged_memory, llm, ruling, status, is_open):
    memory = make_judged_memory(UNSURE, llm_url=llm.url)
    llm.script["extract"] = [{"facts": [{"turn": "t1", "quote": t, "text": t, "english": t}]} for t in (HEROKU, FLY)]
    llm.script["judge"] = [{"rulings": [{"id": "c1", "decision": ruling}]}]
    memory.say(HEROKU, FLY, "ok")
    assert (memory.fact("Heroku")["status"], len(memory.items("/reviews", kind="outdated"))) == (status, is_open)
    assert [purpose for purpose, _ in llm.requests].count("judge") == 1


@pytest.mark.parametrize("score", [SURE, UNSURE])
@pytest.mark.parametrize("how", ["erase", "trash", "retract"])
def test_the_earlier_fact_is_whole_again_once_the_later_one_is_gone(make_judged_memory, score, how):
    memory = make_judged_memory(score)
    memory.say(HEROKU, FLY)
    if how == "retract":
        memory.call("POST", f"/facts/{memory.fact('Fly.io')['id']}/retire", {"retracted": True})
    else:
        memory.call("DELETE", "/turns/t2", permanent=how == "erase")
    memory.drain()
    old = memory.fact("Heroku")
    assert (old["status"], old["superseded_by"], old["maybe_superseded_by"]) == ("current", None, None)
    assert "Fly.io" not in memory.entity("Heroku")["summary"]


def test_saying_it_again_afterwards_makes_a_new_fact_or_clears_the_doubt(make_judged_memory):
    sure = make_judged_memory(SURE)
    sure.say(HEROKU, FLY, HEROKU)
    assert [fact["status"] for fact in sure.facts() if "Heroku" in fact["text"]] == ["superseded", "current"]
    unsure = make_judged_memory(UNSURE)
    unsure.say(HEROKU, FLY, HEROKU)
    assert unsure.fact("Heroku")["maybe_superseded_by"] is None


def test_the_order_of_arrival_does_not_decide_which_pairs_are_judged(make_judged_memory, judge):
    texts = [HEROKU, "Our backend is written in Go.", "Our services log to Datadog.", FLY]
    turns = [
        {"id": f"t{n}", "conversation": f"c{n}", "content": text, "at": (START + timedelta(30 * n)).isoformat()}
        for n, text in enumerate(texts)
    ]
    judge.scores["Our", "ur"] = UNSURE
    outcomes = set()
    for order in list(itertools.permutations(turns))[::5]:
        memory = make_judged_memory(SURE)
        for turn in order:
            memory.call("POST", "/turns", {"turns": [turn]})
            memory.drain()
        pairs = memory.sql(
            "SELECT e.body ->> 'text', l.body ->> 'text' AS later, verdict FROM judgements j"
            " JOIN claims e ON e.id = earlier_id JOIN claims l ON l.id = later_id WHERE j.user_id = %s ORDER BY 1, 2",
            memory.id,
        )
        outcomes.add(str(pairs))
    assert len(outcomes) == 1 and "outdated" in outcomes.pop()


def test_the_work_for_a_claim_does_not_grow_with_the_memory(make_judged_memory, judge):
    memory = make_judged_memory(0)
    memory.publish(*(f"Our service number {n} is hosted in rack {n + 100}." for n in range(30)))
    memory.drain()
    judge.asked.clear()
    memory.say("Our newest service is hosted in the basement.")
    assert 1 <= len(judge.asked) <= 2


@pytest.mark.parametrize("score", [SURE, UNSURE])
def test_an_export_carries_the_verdicts(make_judged_memory, judge, score):
    memory, copy = make_judged_memory(score), make_judged_memory(score)
    memory.say(HEROKU, FLY)
    judge.asked.clear()
    copy.call("POST", "/import", memory.call("GET", "/export"))
    copy.drain()
    pointer = "superseded_by" if score == SURE else "maybe_superseded_by"
    assert (copy.fact("Heroku")[pointer], judge.asked) == (copy.fact("Fly.io")["id"], [])


def test_a_pair_that_waits_counts_as_pending_work(make_judged_memory):
    memory = make_judged_memory(SURE)
    memory.say(HEROKU)
    memory.publish(FLY)
    memory.drain([extract, consolidate])
    memory.sql("DELETE FROM summary_work WHERE user_id = %s", memory.id)
    assert memory.call("GET", "/backlog")["pending"] == 1


def test_one_speaker_does_not_outdate_what_another_says_of_themselves(make_judged_memory, judge):
    memory = make_judged_memory(SURE)
    memory.say("My blog is hosted on Heroku.", speaker="Ann")
    memory.say("My blog runs on Fly.io.", speaker="Bo")
    assert (memory.fact("Heroku")["status"], judge.asked) == ("current", [])


def test_a_channel_outdates_nothing_outside_it(make_judged_memory):
    memory = make_judged_memory(SURE)
    memory.say(HEROKU)
    memory.say(FLY, channel="work")
    assert memory.fact("Heroku")["status"] == "current"


def test_a_caller_can_name_the_fact_that_a_new_one_replaces(make_judged_memory):
    memory = make_judged_memory(0)
    memory.say(HEROKU)
    new = {"id": "new", "text": "We rent a rack in Hull.", "supersedes": memory.fact("Heroku")["id"]}
    memory.call("POST", "/facts", new)
    memory.drain()
    reply = memory.call("POST", "/facts", new, wait=True)
    assert [(fact["text"], fact["superseded_by"]) for fact in reply["superseded"]] == [(HEROKU, reply["fact"]["id"])]

    memory.call("POST", f"/facts/{new['supersedes']}/reinstate")
    memory.call("POST", "/reprocess")
    memory.drain()
    assert memory.fact("Heroku")["status"] == "current"


def test_naming_another_users_fact_is_refused(make_judged_memory):
    owner, stranger = make_judged_memory(0), make_judged_memory(0)
    owner.say(HEROKU)
    reply = stranger.request("POST", "/facts", {"text": FLY, "supersedes": owner.fact("Heroku")["id"]})
    assert reply.status_code == 422 and "no such fact" in reply.text


def test_the_reply_to_remember_names_what_it_probably_outdates(make_judged_memory):
    memory = make_judged_memory(UNSURE)
    memory.say(HEROKU)
    memory.call("POST", "/facts", {"id": "new", "text": FLY})
    memory.drain()
    reply = memory.call("POST", "/facts", {"id": "new", "text": FLY}, wait=True)
    assert ([fact["text"] for fact in reply["maybe_superseded"]], reply["superseded"]) == ([HEROKU], [])
