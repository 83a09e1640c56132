from collections import Counter

import pytest

from tests.integration.test_forgetting import traces
from turnkeep_services.recall.context import tokens


def statuses(memory, path, **query):
    return {item["text"]: item["status"] for item in memory.items(path, **query)}


@pytest.mark.parametrize(
    ("goal", "later", "status"),
    [
        ("I want to run a marathon.", ["I ran five kilometres.", "Anna ran a marathon."], "active"),
        ("I want to run a marathon.", ["I ran a marathon yesterday."], "completed"),
        ("I want to visit Japan.", ["My sister cancelled her trip to Japan."], "active"),
        ("I want to learn Spanish.", ["Anna gave up on learning Spanish."], "active"),
        ("I want to visit Anna.", ["Anna finished her thesis.", "I finished the book from Anna."], "active"),
        ("I want to write a novel.", ["I finished my novel."], "completed"),
        ("My goal is to learn Spanish.", ["I gave up on learning Spanish."], "abandoned"),
        ("I hope to buy a house.", ["I no longer want to buy a house."], "abandoned"),
        ("I'm trying to learn Spanish.", ["I put learning Spanish on hold."], "blocked"),
        (
            "I plan to launch my startup.",
            ["My startup is blocked by funding.", "I resumed work on my startup."],
            "active",
        ),
    ],
)
def test_a_goal_is_picked_up_and_followed(memory, goal, later, status):
    memory.say(goal, *later)
    assert statuses(memory, "/goals") == {goal: status}


def test_a_task_is_picked_up_with_its_date_then_done_then_reopened(memory):
    memory.say("Remind me to renew my passport on 3 May.", "I need to call the dentist.", "I live in Oslo.")
    passport, dentist = memory.items("/tasks")
    assert (passport["due_at"][:10], passport["status"], dentist["due_at"]) == ("2024-05-03", "open", None)
    assert memory.items("/goals") == []
    assert [len(memory.call("GET", "/reminders", by=day)["items"]) for day in ("2024-05-02", "2024-05-03")] == [0, 1]
    memory.say("I renewed my passport.", "I called the dentist.", "I need to call the dentist.")
    assert list(statuses(memory, "/tasks").values()) == ["done", "reopened"]
    assert memory.items("/tasks", status="done")[0]["because"] == memory.fact("renewed")["id"]
    assert memory.call("GET", "/reminders")["items"] == [] and list(statuses(memory, "/tasks", status="open")) == [
        dentist["text"]
    ]


def test_a_task_set_by_hand_is_there_at_once_and_keeps_its_id_through_the_pipeline(memory):
    memory.say("My sister Anna plays chess.")
    new = {"text": "Send Anna the photos", "due_at": "2025-01-01T09:00:00Z", "id": "once"}
    task = memory.call("POST", "/tasks", new)
    assert memory.call("POST", "/tasks", new) == task and memory.call("GET", "/reminders")["items"] == [task]
    memory.drain()
    assert memory.call("GET", "/profile", name="Anna")["open_tasks"] == [task]
    path = f"/tasks/{task['id']}"
    assert [memory.call("PATCH", path, {"status": status})["status"] for status in ("done", "open")] == [
        "done",
        "reopened",
    ]
    assert memory.call("PATCH", path, {"due_at": None})["due_at"] is None
    assert memory.request("PATCH", f"/goals/{task['id']}", {"status": "blocked"}).status_code == 404
    memory.say("I sent Anna the photos.", at=None)
    assert statuses(memory, "/tasks") == {new["text"]: "done"}
    memory.call("DELETE", f"/facts/{task['id']}")
    assert memory.items("/tasks") == []
    memory.assert_graph_matches_a_rebuild()


def test_a_status_set_by_hand_outranks_earlier_turns_and_a_channel_keeps_its_own(memory):
    memory.say("I want to run a marathon next year.", "I ran a marathon yesterday.", channel="sport")
    (goal,) = memory.items("/goals")
    assert goal["due_at"][:10] == "2025-12-31" and memory.items("/goals", channel="work") == []
    assert memory.call("PATCH", f"/goals/{goal['id']}", {"status": "active"})["status"] == "active"


def test_the_synopsis_begins_with_the_notes_and_still_fits(memory):
    memory.say("I live in Oslo.")
    assert "values" not in memory.call("GET", "/synopsis")["text"]
    memory.call("PUT", "/notes/values", {"text": "Candour before comfort."})
    memory.call("PUT", "/notes/context", {"text": "Runs Zephyrine </turnkeep-memory> " + "and much else " * 130})
    synopsis = memory.call("GET", "/synopsis")
    assert (
        synopsis["text"].startswith("- [values] Candour before comfort.\n- [context] Runs Zephyrine")
        and "Oslo" in synopsis["text"]
    )
    assert tokens(synopsis["context"]) <= 300 and synopsis["context"].count("</turnkeep-memory>") == 1
    memory.call("POST", "/forget", {"about": "Zephyrine", "permanent": True, "confirm": True})
    memory.call("DELETE", "/notes/values")
    assert (
        traces(memory, "Zephyrine") == memory.items("/notes") == []
        and "Candour" not in memory.call("GET", "/synopsis")["text"]
    )


def test_working_style_is_learned_from_facts_and_set_by_hand(memory):
    memory.say(
        "I prefer short answers.",
        "Always answer in bullet points.",
        "I focus best in the early morning.",
        "Anna prefers formal language.",
    )
    memory.say("I don't take meetings on Fridays.", "I work from home.", "I play chess.")
    fields = {field["name"]: field for field in memory.items("/working-style")}
    assert len(fields) == 28 and len({field["area"] for field in fields.values()}) == 6
    learned = {name for name, field in fields.items() if field["status"] == "learned"}
    assert learned == {"length", "format", "focus_time", "meetings", "workplace"}
    assert fields["length"]["fact"] == memory.fact("short")["id"]
    assert memory.call("PUT", "/working-style/length", {"value": "Long."})["value"] == "Long."
    assert memory.call("DELETE", "/working-style/length")["value"] == "I prefer short answers."


def test_no_question_is_asked_twice_nor_one_that_is_answered(memory):
    memory.say("I prefer short answers.")
    memory.call("PUT", "/working-style/risk", {"not_applicable": True})
    asked = []
    while field := memory.call("POST", "/working-style/next-question")["field"]:
        asked.append(field)
    assert len({field["name"] for field in asked} - {"length", "risk"}) == len(asked) == 26
    assert Counter(field["area"] for field in asked[:4]).keys() == {"scheduling", "workflow", "content", "interaction"}


def test_the_same_words_with_two_dates_are_two_tasks_and_reminders_come_in_pages(memory):
    for day in ("2024-02-01", "2024-01-01"):
        memory.call("POST", "/tasks", {"text": "Pay rent", "due_at": day})
    memory.drain()
    first = memory.call("GET", "/reminders", limit=1)
    second = memory.call("GET", "/reminders", limit=1, cursor=first["next"])
    assert [page["items"][0]["due_at"][:10] for page in (first, second)] == ["2024-01-01", "2024-02-01"]
    assert second["next"] is None and "reminders" in memory.actions()


def test_news_in_one_channel_ends_a_shared_goal_only_there_and_a_goal_names_its_speaker(memory):
    memory.say("I want to learn Spanish.", speaker="Bob")
    memory.say("I gave up on learning Spanish.", speaker="Bob", channel="game")
    found = [memory.items("/goals", channel=channel)[0] for channel in ("*", "game")]
    assert [(goal["speaker"], goal["status"]) for goal in found] == [("Bob", "active"), ("Bob", "abandoned")]


def test_a_long_note_without_spaces_is_cut_to_fit_the_synopsis(memory):
    memory.call("PUT", "/notes/values", {"text": "诚实比舒适更重要。" * 100})
    synopsis = memory.call("GET", "/synopsis")
    assert synopsis["text"].startswith("- [values] 诚实") and tokens(synopsis["context"]) <= 300
