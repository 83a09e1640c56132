"""Made-up conversations, the same for the same seed, in which people move, change jobs and correct themselves."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random

from benchmarks.data import Record

_WORDS = {
    "city": ["Oslo", "Lisbon", "Porto", "Leeds", "Nairobi", "Denver", "Osaka", "Lyon"],
    "person": ["Priya Nair", "Tomas Berg", "Amara Okafor", "Lena Fischer", "Diego Ruiz", "Priya Shah"],
    "relative": ["sister", "brother", "friend", "dentist", "manager"],
    "firm": ["Norvik Labs", "Acme Corp", "Bluefin Media", "Halden Bank"],
    "pastime": ["chess", "tennis", "the oboe", "squash", "the guitar"],
    "food": ["sushi", "olives", "rye bread", "mangoes", "liquorice"],
    "day": ["Monday", "Tuesday", "Thursday", "Friday"],
    "number": ["two", "three", "four", "five"],
}
_EXCHANGES = (
    ("I live in {city}.",),
    ("I moved to {city} last week.", "AI:How do you like it so far?"),
    ("I work at {firm}.",),
    ("I just started a new job at {firm}.", "AI:Congratulations!"),
    ("My {relative} {person} lives in {city}.", "She works at {firm}."),
    ("I had lunch with {person} yesterday.",),
    ("I play {pastime}.",),
    ("I stopped playing {pastime}.",),
    ("I love {food}.", "AI:Shall I look for a recipe?", "Not today, thanks."),
    ("I don't like {food} anymore.",),
    ("I have {number} cats.",),
    ("My review is on {day}.", "Sorry, I meant Wednesday."),
    ("AI:Where do you live?", "{city}"),
    ("{firm} is a company in {city}.",),
    ("What is the weather like?", "AI:I cannot look that up."),
)
_START = datetime(2023, 1, 2, 9, tzinfo=UTC)


def conversations(seed: int, users: int) -> Iterator[list[Record]]:
    """Without end, and in no order of time. Users are numbered, and a conversation is in one channel."""
    dice = Random(seed)
    for number in count():
        words = {name: dice.choice(choices) for name, choices in _WORDS.items()}
        texts = [text.format(**words) for exchange in dice.sample(_EXCHANGES, 4) for text in exchange]
        start = _START + timedelta(days=dice.randrange(900), seconds=number)
        shared = {"user": str(dice.randrange(users)), "channel": dice.choice(["_global", "_global", "work"])}
        yield [
            {
                **shared,
                "id": f"{number}.{place}",
                "conversation": str(number),
                "role": "assistant" if text.startswith("AI:") else "user",
                "content": text.removeprefix("AI:"),
                "at": (start + timedelta(minutes=place)).isoformat(),
            }
            for place, text in enumerate(texts)
        ]
