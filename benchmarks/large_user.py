"""Makes a user with very many turns, in minutes where the pipeline would take an hour."""

import json
import re
from uuid import UUID, uuid5

import psycopg

from benchmarks.data import Record
from benchmarks.system import System
from turnkeep_schemas import ids

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_YEAR = re.compile(r'(?<=")20\d\d(?=-\d\d-\d\dT)')

_COPY_VECTORS = """
    WITH texts AS MATERIALIZED (
        SELECT id, id AS turn_id, user_id, md5(content) AS digest FROM turns WHERE user_id IN (%(seed)s, %(user)s)
        UNION ALL SELECT id, turn_id, user_id, md5(body ->> 'text') FROM claims WHERE user_id IN (%(seed)s, %(user)s)
    ), known AS MATERIALIZED (
        SELECT DISTINCT ON (digest, chunk) digest, model, chunk, vector
        FROM texts JOIN embeddings ON item_id = id WHERE texts.user_id = %(seed)s
    )
    INSERT INTO embeddings (item_id, model, chunk, turn_id, user_id, vector)
    SELECT id, model, chunk, turn_id, user_id, vector FROM texts JOIN known USING (digest) WHERE user_id = %(user)s
    ON CONFLICT DO NOTHING
"""


def multiply_export(export: Record, laps: int) -> bytes:
    """An export that holds these turns and their facts again and again, each lap a few years earlier."""
    sections: dict[str, list[Record]] = {"turns": [], "claims": [], "facts": []}
    for lap in range(laps):
        for name, records in _make_lap({name: export[name] for name in sections}, lap).items():
            sections[name] += records
    return json.dumps({"format": "turnkeep", "version": 1, "user": export["user"], **sections}).encode()


def _make_lap(sections: dict[str, list[Record]], lap: int) -> dict[str, list[Record]]:
    text = _UUID.sub(lambda found: str(uuid5(UUID(found[0]), str(lap))), json.dumps(sections))
    # By fours, so that a 29 February stays one.
    copy: dict[str, list[Record]] = json.loads(_YEAR.sub(lambda found: str(int(found[0]) - 4 * (lap % 28)), text))
    for turn in copy["turns"]:
        turn |= {"id": f"{lap}/{turn['id']}", "conversation": f"{lap}/{turn['conversation']}"}
    for claim in copy["claims"]:
        claim |= {"turn": f"{lap}/{claim['turn']}", "borrows": [f"{lap}/{turn}" for turn in claim["borrows"]]}
    for fact in copy["facts"]:
        fact["sources"] = []
    return copy


def copy_vectors(running: System, seed: str, user: str) -> None:
    """Give the large user the vectors that the seed user has for the same texts."""
    with psycopg.connect(running.settings.postgres_url or "") as connection:
        connection.execute(_COPY_VECTORS, {"seed": ids.user_id(seed), "user": ids.user_id(user)})
