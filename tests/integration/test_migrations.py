from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import psycopg
import pytest

from turnkeep_infra.postgres.migrate import MIGRATIONS, migrate
from turnkeep_schemas.errors import SetupError


@pytest.fixture
def empty_database(memory, stores):
    name = f"empty_{uuid4().hex}"
    memory.sql(f"CREATE DATABASE {name}")
    return stores.postgres_url.removesuffix("postgres") + name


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
