import pytest

from turnkeep_services.pipeline.consolidate import consolidate
from turnkeep_services.pipeline.extract import extract
from turnkeep_services.pipeline.summarize import summarize

PUBLIC = "Tollan Labs is a company in Hull. It makes sensors."


@pytest.fixture
def firm(memory):
    memory.say("Tollan Labs is a company in Hull.", "Tollan Labs makes sensors.")
    return memory.entity("Tollan Labs")["id"]


def public(memory):
    return memory.entity("Tollan Labs")["public_summary"]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Note to self: ask Tollan Labs for the refund.", "refund"),
        ("Tollan Labs makes shoddy cables.", "shoddy"),
        ("Tollan Labs is a nightmare.", "nightmare"),
        ("Tollan Labs offers us sensors at 4 euros each.", "euros"),
        ("Tollan Labs employs Dagny Holm.", "Dagny"),
        ("Tollan Labs has a cash problem.", "cash"),
        ("Tollan Labs develops a drone. That's confidential.", "drone"),
        ("Tollan Labs is opening a plant in Graz.", "Graz"),
    ],
)
def test_only_what_describes_is_public(memory, firm, text, word):
    memory.say(text)
    assert word in memory.entity("Tollan Labs")["summary"]
    assert public(memory) == PUBLIC


def test_a_fact_is_marked_public_or_private_by_hand(memory, firm):
    memory.say("Tollan Labs won an award.")
    memory.call("PATCH", f"/facts/{memory.fact('sensors')['id']}", {"privacy": "private"})
    assert public(memory) == "Tollan Labs is a company in Hull."
    memory.call("PATCH", f"/facts/{memory.fact('award')['id']}", {"privacy": "public"})
    memory.drain()
    assert public(memory) == "Tollan Labs is a company in Hull. Tollan Labs won an award."


@pytest.mark.parametrize("aside", ["where my ex works", "my old employer", "run by Dagny Holm"])
def test_an_aside_inside_the_subject_is_not_published(memory, firm, aside):
    memory.say(f"Tollan Labs, {aside}, sells cables.")
    assert public(memory) in (PUBLIC, f"{PUBLIC} It sells cables.")


def test_a_person_never_has_a_public_summary(memory, firm):
    memory.call("PUT", f"/entities/{firm}/summaries/public/pin")
    memory.call("PATCH", f"/entities/{firm}", {"type": "person"})
    assert memory.items("/public-summaries") == []
    memory.drain()
    assert public(memory) is None
    assert memory.request("PUT", f"/entities/{firm}/summaries/public/pin", {"text": "x"}).status_code == 422


def test_wording_set_by_hand_stays_for_seven_days_unless_pinned_again(memory, firm, clock):
    memory.call("PUT", f"/entities/{firm}/summaries/public/pin", {"text": "Sensors since 1990."})
    clock.advance(days=6)
    memory.say("Tollan Labs sells cables.")
    memory.call("PUT", f"/entities/{firm}/summaries/public/pin")
    clock.advance(days=6)
    assert (memory.run_job("summary-pins"), public(memory)) == ({"refreshed": 0}, "Sensors since 1990.")
    clock.advance(days=2)
    memory.run_job("summary-pins")
    memory.drain()
    assert public(memory) == f"{PUBLIC} It sells cables."


def test_a_burst_of_changes_gives_one_revision_that_cites_its_facts(memory, firm):
    def revisions():
        return [r for r in memory.call("GET", f"/entities/{firm}/timeline")["revisions"] if r["audience"] == "private"]

    memory.runtime.settings.batch_turns = 1
    memory.publish("Tollan Labs sells cables.", "Tollan Labs sells plugs.", "Tollan Labs sells fuses.")
    while any([stage(memory.runtime, memory.id) for stage in (extract, consolidate, summarize)]):  # noqa: C419
        pass
    assert [len(revision["cites"]) for revision in revisions()] == [1, 2, 5]
    assert set(revisions()[-1]["cites"]) == {fact["id"] for fact in memory.facts()}


def test_an_llm_is_shown_only_public_facts_for_the_public_summary(memory, firm, make_memory, llm):
    memory.publish("Tollan Labs owes me a refund.")
    memory.drain([extract, consolidate])
    llm.script["summarize"] = [{"summary": "A sensor firm that owes a refund."}, {"summary": "A sensor maker in Hull."}]
    make_memory(memory.name, llm_url=llm.url).drain()
    assert ["refund" in asked for asked in llm.asked("summarize")] == [True, False]
    assert public(memory) == "A sensor maker in Hull."


def test_a_public_key_reads_public_summaries_and_nothing_else(memory, firm):
    issued = memory.http.post("/v1/keys", json={"name": "site", "scope": "public", "user": memory.name}).json()
    root = memory.http.headers["Authorization"]
    memory.http.headers["Authorization"] = f"Bearer {issued['key']}"
    assert memory.items("/public-summaries") == [
        {"id": firm, "name": "Tollan Labs", "type": "organization", "public_summary": PUBLIC}
    ]
    assert memory.request("GET", "/entities").status_code == 403
    assert memory.request("GET", "/public-summaries", channel="legal").status_code == 403
    memory.http.delete(f"/v1/keys/{issued['id']}", headers={"Authorization": root})
    assert memory.request("GET", "/public-summaries").status_code == 401


def test_a_fact_marked_private_stays_so_when_it_is_said_again_elsewhere(memory, firm):
    memory.call("PATCH", f"/facts/{memory.fact('sensors')['id']}", {"privacy": "private"})
    memory.say("Tollan Labs makes sensors.", channel="work")
    assert "sensors" not in memory.entity("Tollan Labs", channel="work")["public_summary"]


def test_a_request_for_secrecy_covers_the_next_turns(memory, firm):
    memory.say("Keep this between us.", "Tollan Labs develops a drone.", conversation="c")
    assert public(memory) == PUBLIC


def test_a_public_pin_outlasts_an_erasure_that_is_nothing_to_do_with_it(memory, firm):
    memory.say("I emailed Tollan Labs.")
    memory.call("PUT", f"/entities/{firm}/summaries/public/pin", {"text": "Tollan Labs, since 1990."})
    memory.call("DELETE", "/turns/t3", permanent=True)
    assert public(memory) == "Tollan Labs, since 1990."


def test_a_disputed_fact_says_so_inside_its_sentence(memory):
    memory.say("I was born in 1990.", "I was born in 1991.")
    assert memory.entity(memory.name)["summary"] == "I was born in 1990 (disputed). I was born in 1991 (disputed)."


WITHDRAWALS = {
    "retracted": (("POST", "/retire", {"retracted": True}), "/reinstate"),
    "trashed": (("DELETE", "", None), "/restore"),
}


def withdraw(memory, word, how):
    """Returns a function that brings the fact back."""
    (method, path, body), way_back = WITHDRAWALS[how]
    fact = memory.fact(word)["id"]
    memory.call(method, f"/facts/{fact}{path}", body)

    def bring_back():
        memory.call("POST", f"/facts/{fact}{way_back}")
        memory.drain()

    return bring_back


@pytest.mark.parametrize("how", WITHDRAWALS)
@pytest.mark.parametrize("wording", [None, "The sensor people."])
def test_a_pin_stands_aside_while_a_fact_that_it_gives_is_withdrawn(memory, firm, how, wording):
    pin = memory.call("PUT", f"/entities/{firm}/summaries/public/pin", {"text": wording})
    bring_back = withdraw(memory, "sensors", how)
    assert public(memory) == "Tollan Labs is a company in Hull."
    bring_back()
    _, back = memory.call("GET", f"/entities/{firm}/summaries")["items"]
    assert (back["text"], back["pinned_until"]) == (pin["text"], pin["pinned_until"])


@pytest.mark.parametrize("how", WITHDRAWALS)
def test_a_hand_written_pin_outlasts_the_withdrawal_of_an_unrelated_fact(memory, firm, how):
    memory.call("PUT", f"/entities/{firm}/summaries/public/pin", {"text": "Tollan Labs makes Hull proud."})
    withdraw(memory, "sensors", how)
    memory.drain()
    assert public(memory) == "Tollan Labs makes Hull proud."


def test_a_pin_also_cites_a_fact_that_it_repeats_and_the_summary_did_not(memory, firm):
    memory.say("Tollan Labs won an award.")
    memory.call("PUT", f"/entities/{firm}/summaries/public/pin", {"text": "We won an award!"})
    withdraw(memory, "award", "retracted")
    assert public(memory) == PUBLIC


@pytest.mark.parametrize("end", ["released", "run out", "replaced"])
def test_a_pin_that_ended_while_it_stood_aside_does_not_return(memory, firm, clock, end):
    path = f"/entities/{firm}/summaries/public/pin"
    memory.call("PUT", path, {"text": "The sensor people."})
    bring_back = withdraw(memory, "sensors", "trashed")
    if end == "run out":
        clock.advance(days=8)
    else:
        if end == "replaced":
            memory.call("PUT", path, {"text": "A fine firm."})
        memory.call("DELETE", path)
    bring_back()
    assert public(memory) == PUBLIC


def test_a_pin_that_stands_aside_is_exported_and_is_erased_with_its_fact(memory, firm, make_memory):
    memory.call("PUT", f"/entities/{firm}/summaries/public/pin", {"text": "The sensor people."})
    withdraw(memory, "sensors", "trashed")
    copy = make_memory()
    copy.call("POST", "/import", memory.call("GET", "/export"))
    copy.call("POST", f"/facts/{copy.fact('sensors')['id']}/restore")
    assert public(copy) == "The sensor people."
    memory.call("DELETE", f"/facts/{memory.fact('sensors')['id']}", permanent=True)
    assert "sensor" not in str(memory.call("GET", "/export"))
