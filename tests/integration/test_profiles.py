import pytest

LIFE = (
    "My sister Anna Lindqvist works at Norvik Labs.",
    "Anna's phone number is +47 912 34 567.",
    "Anna's email is anna@example.org.",
    "I owe Anna 50 euros.",
    "Anna's birthday is on 12 March.",
    "I promised Anna I would send the slides by Monday.",
    "Anna lives in Bergen.",
    "Anna moved to Tromsø last week.",
    "Anna loves sailing.",
    "My dentist is Lind.",
    "Norvik Labs's website is https://norvik.example/about.",
)


@pytest.fixture(scope="module")
def life(make_lasting_memory):
    memory = make_lasting_memory()
    memory.say(*LIFE)
    memory.say("Anna Lindqvist is leaving Norvik Labs in June.", channel="secret")
    return memory


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        ("Anna Lindqvist", "Anna Lindqvist"),
        ("ana lindquist", "Anna Lindqvist"),
        ("Anna Lind", "Anna Lindqvist"),
        ("Lind", "Lind"),
        ("my sister", "Anna Lindqvist"),
        ("Norvk", "Norvik Labs"),
        ("tromso", "Tromsø"),
    ],
)
def test_a_name_is_found_though_misspelt_or_partial(life, asked, meant):
    assert life.call("GET", "/profile", name=asked)["entity"]["name"] == meant


def test_other_matches_are_listed_and_a_stranger_is_not_found(life):
    assert [match["name"] for match in life.call("GET", "/profile", name="Anna Lind")["other_matches"]] == ["Lind"]
    assert life.request("GET", "/profile", name="Bartholomew").status_code == 404


def test_a_profile_has_every_part_that_is_known_and_no_empty_one(life):
    anna = life.call("GET", "/profile", name="Anna")
    values = {part: [detail["value"] for detail in anna[part]] for part in ("phones", "emails", "amounts")}
    assert values == {"phones": ["+47 912 34 567"], "emails": ["anna@example.org"], "amounts": ["50 euros"]}
    assert "links" not in anna and "reading" not in anna and "leaving" not in str(anna)
    assert {"Norvik Labs", "Tromsø"} <= {relation["name"] for relation in anna["relations"]} and "Bergen" not in str(
        anna["relations"]
    )
    assert ("Anna lives in Bergen.", "superseded") in [
        (moment["text"], moment["status"]) for moment in anna["timeline"]
    ]
    assert [line["text"] for line in anna["facts_by_kind"]["preference"]] == ["Anna loves sailing."]
    assert [task["text"] for task in anna["open_tasks"]] == [LIFE[5]]
    assert (anna["counts"]["superseded_facts"], anna["counts"]["open_tasks"]) == (1, 1)
    assert life.call("GET", "/profile", name="Norvik")["links"][0]["value"] == "https://norvik.example/about"
    assert "leaving" in str(life.call("GET", "/profile", name="Anna", channel="secret")["facts"])


def test_a_dossier_puts_money_dates_and_promises_first_and_fits_the_relationship(life):
    card = life.call("GET", "/dossier", name="Anna")
    sections = {section["title"]: [line["text"] for line in section["lines"]] for section in card["sections"]}
    assert (card["relationship"], card["author"], list(sections)[:3]) == (
        "family",
        "rules",
        ["Money", "Dates", "Promises"],
    )
    assert sections["Money"] == ["I owe Anna 50 euros."] and sections["Likes and dislikes"] == ["Anna loves sailing."]
    assert life.call("GET", "/dossier", name="Lind")["relationship"] == "provider"


def test_a_dossier_is_cached_until_a_fact_or_the_reading_changes(memory):
    memory.say("My sister Anna plays chess.")
    first = memory.call("GET", "/dossier", name="Anna")
    assert memory.call("GET", "/dossier", name="Anna") == first
    (key,) = memory.runtime.redis.keys(f"turnkeep:memory:{memory.id}:cache:*")
    assert 86_000 < memory.runtime.redis.ttl(key) <= 86_400
    memory.say("Anna loves sailing.")
    assert "sailing" in str(memory.call("GET", "/dossier", name="Anna"))
    memory.call("PUT", f"/entities/{first['entity']}/reading", {"text": "Steadier than she seems."})
    assert memory.call("GET", "/dossier", name="Anna")["sections"][-1]["lines"][0]["text"] == "Steadier than she seems."
    memory.call("DELETE", f"/entities/{first['entity']}/reading")
    assert "reading" not in memory.call("GET", "/profile", name="Anna")


def test_the_llm_composes_the_card_unless_it_strays_from_the_facts(make_memory, llm):
    plain = make_memory()
    plain.say("I owe Anna 50 euros.")
    memory = make_memory(plain.name, llm_url=llm.url)
    about = {"title": "About", "topic": "other", "lines": [{"text": "A lender.", "facts": [1]}]}
    debts = {"title": "Debts", "topic": "money", "lines": [{"text": "50 euros are owed.", "facts": [1]}]}
    invented = {"title": "X", "topic": "other", "lines": [{"text": "She is a spy.", "facts": [7]}]}
    llm.script["dossier"] = [{"sections": [about, debts]}, {"sections": [invented]}, {"cards": 3}]
    card = memory.call("GET", "/dossier", name="Anna")
    assert (card["author"], [section["title"] for section in card["sections"]]) == ("llm", ["Debts", "About"])
    assert card["sections"][0]["lines"][0]["facts"] == [memory.fact("owe")["id"]]
    assert [memory.call("GET", "/dossier", name="Anna", limit=limit)["author"] for limit in (5, 6)] == [
        "rules",
        "rules",
    ]
