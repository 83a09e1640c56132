"""Stores as providers offer them: behind a pooler, shared with an application, older, or only over TLS."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import redis
import trustme
from kombu.exceptions import OperationalError

from tests.support import servers
from turnkeep_infra import redis_advice
from turnkeep_infra.postgres import dumps
from turnkeep_infra.postgres.migrate import migrate
from turnkeep_infra.queues import celery_app
from turnkeep_infra.stack import local_postgres
from turnkeep_services.jobs import schedule


def run(url, query):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(query)
        return [row[0] for row in cursor] if cursor.description else None


def assert_works(memory):
    memory.say("I live in Lund.", "I moved to Oslo.")
    assert memory.recalled("Where do I live?")[0] == "I moved to Oslo."
    assert memory.call("GET", "/export")["facts"][0]["status"] == "superseded"
    memory.call("DELETE", "/turns/t2", permanent=True)
    assert memory.statuses() == {"I live in Lund.": "current"}


@pytest.mark.skipif(not servers.PGBOUNCER, reason="PgBouncer is not installed")
def test_everything_works_through_pgbouncer_and_leaves_nothing_on_its_connections(empty_database, make_memory):
    with servers.pgbouncer(empty_database) as url:
        migrate(url)
        memory = make_memory(postgres_url=url)
        assert_works(memory)
        with ThreadPoolExecutor(8) as threads:
            replies = list(threads.map(lambda number: memory.publish(f"Note {number}", role="assistant"), range(80)))
        assert sum(reply["accepted"] for reply in replies) == 80
        assert all(schedule.run_job(memory.runtime, job).ok for job in ("audit-partitions", "decay", "decay"))
        assert {run(url, "SHOW enable_seqscan")[0] for _ in range(10)} == {"on"}
        assert run(url, "SELECT pid FROM pg_locks WHERE locktype = 'advisory'") == []


def test_an_applications_tables_are_left_alone_also_by_a_backup(stores, empty_database, make_memory, tmp_path):
    run(empty_database, "CREATE TABLE users (email text); CREATE TABLE migrations (version int)")
    run(empty_database, "CREATE SCHEMA extensions; CREATE EXTENSION vector SCHEMA extensions")
    migrate(empty_database, "memory of agents")
    assert_works(make_memory(postgres_url=empty_database, postgres_schema="memory of agents"))
    public = "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' ORDER BY 1"
    assert run(empty_database, public) == ["migrations", "users"]
    dumps.dump(local_postgres.installed(stores, print) / "bin", empty_database, tmp_path / "dump", "memory of agents")
    assert b"email" not in (tmp_path / "dump").read_bytes()


def test_tables_stay_in_the_schema_that_they_are_in(empty_database):
    migrate(empty_database, for_new_tables="public")
    assert migrate(empty_database) == []
    assert run(empty_database, "SELECT schemaname::text FROM pg_tables WHERE tablename = 'turns'") == ["public"]


def test_a_backup_is_restored_and_used_on_postgres_16(stores, empty_database, make_memory, tmp_path):
    programs = local_postgres.installed(stores, print) / "bin"
    migrate(empty_database)
    make_memory("ana", postgres_url=empty_database).say("I keep bees.")
    dumps.dump(programs, empty_database, tmp_path / "dump")
    with servers.old_postgres(stores, 16) as url:
        dumps.restore(programs, url, tmp_path / "dump")
        assert migrate(url) == [] and make_memory("ana", postgres_url=url).fact("bees")
        assert migrate(url, "second")
        assert_works(make_memory(postgres_url=url, postgres_schema="second", recall_held_turns=1))


def test_celery_checks_the_certificate_of_redis(stores, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")

    def connect(url):
        with celery_app(url) as app, app.connection_for_write() as broker:
            return broker.ensure_connection(max_retries=0).default_channel.client.ping()

    files = ["--tls-cert-file", "server.pem", "--tls-key-file", "server.pem"]
    with servers.redis_server(stores, tmp_path, *files, tls=True) as port:
        assert connect(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={tmp_path}/ca.pem")
        for untrusted in (f"127.0.0.1:{port}/0", f"localhost:{port}/0?ssl_ca_certs={tmp_path}/ca.pem"):
            with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
                connect(f"rediss://{untrusted}")


def test_settings_of_redis_that_can_lose_turns_are_named(stores, tmp_path, memory):
    assert redis_advice.find_risks(memory.runtime.redis) == []
    with servers.redis_server(stores, tmp_path, "--maxmemory-policy", "allkeys-lru", "--appendonly", "yes") as port:
        evicts, syncs = redis_advice.find_risks(redis.Redis("127.0.0.1", port))
    assert "noeviction" in evicts and "appendfsync everysec" in syncs
