"""A memory with something of every kind in it."""

import json

from turnkeep_services.intake import from_stream


def furnish(memory):
    """Returns an id for each kind of thing that a route can name."""
    memory.say("I live in Lisbon.", "I moved to Oslo.", "My sister Anna works at Norvik Labs.", "I keep bees.")
    memory.say("I was born in 1990.", "I was born in 1991.", "I met Katherine Holm.", "Kate Holm plays chess.")
    memory.say("Our shop's website runs on WordPress.", "We dropped WordPress and the shop is on Shopify now.")
    memory.say("I use Rust at work.", channel="work")
    memory.say("I collect stamps.", "Norvik Labs is a company in Bergen.")
    memory.call("DELETE", f"/facts/{memory.fact('stamps')['id']}")
    memory.call("POST", f"/facts/{memory.fact('bees')['id']}/retire")
    fact, other, entity = memory.fact("Oslo")["id"], memory.fact("works at")["id"], memory.entity("Norvik Labs")["id"]
    memory.call("PUT", f"/facts/{fact}/links/{other}")
    memory.call("PUT", f"/entities/{entity}/summaries/private/pin", {"text": "Where Anna works."})
    memory.call("PUT", "/vocabulary/entity-types/patient", {"base_type": "person"})
    memory.call("PUT", "/vocabulary/attributes/ward", {"single": True})
    memory.call("PUT", "/conversations/c1/scratch/note", {"text": "Look up ferries."})
    memory.call("POST", "/conversations/c1/feedback", {"used": [fact]})
    memory.call("POST", "/outcomes", {"task": "Book a ferry", "tools": ["search"], "outcome": "success"})
    insight = memory.call("POST", "/insights", {"text": "Moves north.", "facts": [fact]})
    memory.say("I met Bo Lind.", "I met Bosse Lind.", "I met Jon Dahl.", "I met John Dahl.", "I own a kayak.")
    memory.call(
        "POST", f"/entities/{memory.entity('Bosse Lind')['id']}/merge", {"into": memory.entity("Bo Lind")["id"]}
    )
    memory.call("DELETE", "/turns/t18", permanent=True)
    document = memory.upload("trip.md", b"# Trip\n\nMy cousin Ivo lives in Split.\n")
    memory.call("PUT", "/notes/values", {"text": "Candour."})
    memory.call("PUT", f"/entities/{entity}/reading", {"text": "Steady."})
    memory.call("PUT", "/working-style/tone", {"value": "Casual."})
    memory.call("PUT", "/checkpoints/Skylark", {"state": "The timetable of ferries is parsed."})
    goal, task = (
        memory.call("POST", path, {"text": "Learn to sail", "due_at": "2030-01-01"}) for path in ("/goals", "/tasks")
    )
    memory.call("PATCH", f"/goals/{goal['id']}", {"status": "blocked"})
    memory.call("POST", "/emerge", {"members": [fact, other], "decision": "approve", "name": "Norway"})
    memory.runtime.stream.publish([json.dumps({"user": memory.name, "content": 5})])
    from_stream.consume(memory.runtime)
    memory.drain()
    memory.run_job("patterns")
    return {
        "turns": "t2",
        "goals": goal["id"],
        "tasks": task["id"],
        "notes": "values",
        "working-style": "tone",
        "checkpoints": "Skylark",
        "documents": document["id"],
        "conversations": "c1",
        "channels": "work",
        "facts": fact,
        "links": other,
        "nodes": entity,
        "entities": entity,
        "summaries": "private",
        "insights": insight["id"],
        "reviews": memory.items("/reviews")[0]["id"],
        "dead-letters": memory.items("/dead-letters")[0]["id"],
        "entity-types": "patient",
        "attributes": "ward",
        "scratch": "note",
    }
