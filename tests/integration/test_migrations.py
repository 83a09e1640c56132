import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest

from turnkeep_infra.postgres import dumps
from turnkeep_infra.postgres.migrate import MIGRATIONS, migrate
from turnkeep_infra.stack import local_postgres
from turnkeep_schemas.errors import SetupError

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_processes_that_start_together_migrate_once(empty_database):
    with ThreadPoolExecutor(4) as pool:
        applied = sorted(pool.map(migrate, [empty_database] * 4))
    assert applied == [[], [], [], [file.stem for file in MIGRATIONS]]


def test_a_database_from_a_newer_version_is_refused(empty_database):
    migrate(empty_database)
    with psycopg.connect(empty_database) as connection:
        connection.execute("INSERT INTO migrations (name) VALUES ('9999_future')")
    with pytest.raises(SetupError, match="newer Turnkeep"):
        migrate(empty_database)


@pytest.mark.parametrize("backup", sorted(FIXTURES.glob("backup-*.dump")), ids=lambda path: path.stem)
def test_every_released_backup_opens_whole(empty_database, make_memory, stores, backup):
    envelope = json.loads(backup.with_name(f"{backup.stem.replace('backup', 'envelope')}.json").read_text("utf-8"))
    dumps.restore(local_postgres.installed(stores, print) / "bin", empty_database, backup)
    migrate(empty_database)
    memory = make_memory(envelope["user"], postgres_url=empty_database)
    memory.assert_holds(envelope)
    assert memory.recalled("Where do I live?")[0] == "I moved to Oslo."
    assert memory.items("/audit", action="fact.superseded")
