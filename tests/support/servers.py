"""Servers of the kinds that hosted stores put in front of Turnkeep, each for the length of a test."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from tests.support.system import eventually
from turnkeep_infra.stack import installs, local_postgres
from turnkeep_infra.stack.home import cache_folder, free_port

# Neither Postgres nor PgBouncer runs as root.
UNPRIVILEGED = {"user": "nobody"} if os.geteuid() == 0 else {}
PGBOUNCER = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")


def install(settings, name, *specs):
    prefix = local_postgres.installed(settings, print).with_name(name)
    return installs.once(prefix, name, print, lambda to: installs.conda(settings, to, specs)) / "bin"


@contextmanager
def open_folder():
    with tempfile.TemporaryDirectory() as folder:
        if UNPRIVILEGED:
            subprocess.run(["chown", "nobody", folder], check=True)
        yield Path(folder)


@contextmanager
def listening(port, command, **options):
    def answers():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as server:
        try:
            eventually(answers, 20)
            yield
        finally:
            server.kill()


@contextmanager
def pgbouncer(url):
    """In transaction mode, with few server connections that are taken in turn."""
    parts, port = conninfo_to_dict(url), free_port(0)
    with open_folder() as folder:
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n{parts['dbname']} = {make_conninfo(**parts)}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {port}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\n"
            "default_pool_size = 5\nserver_round_robin = 1\n"
        )
        with listening(port, [PGBOUNCER, "--quiet", folder / "pgbouncer.ini"], **UNPRIVILEGED):
            yield make_conninfo(url, port=port)


@contextmanager
def old_postgres(settings, version):
    programs, port = install(settings, f"postgres-{version}", f"postgresql {version}.*", "pgvector >=0.6"), free_port(0)
    with open_folder() as folder:
        options = ["--username=turnkeep", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run([programs / "initdb", *options, folder / "data"], check=True, cwd=folder, **UNPRIVILEGED)
        command = [programs / "postgres", "-D", folder / "data", "-p", str(port), "-k", "", "-h", "127.0.0.1"]
        with listening(port, command, cwd=folder, **UNPRIVILEGED):
            eventually(lambda: subprocess.run([programs / "pg_isready", "-qh127.0.0.1", f"-p{port}"]).returncode == 0)
            yield f"postgresql://turnkeep@127.0.0.1:{port}/postgres"


@contextmanager
def redis_server(settings, folder, *options, tls=False):
    port = free_port(0)
    ports = ["--port", "0", "--tls-port", str(port), "--tls-auth-clients", "no"] if tls else ["--port", str(port)]
    program = cache_folder(settings) / "redis-8" / "bin" / "redis-server"
    with listening(port, [program, "--bind", "127.0.0.1", "--locale-collate", "C", *ports, *options], cwd=folder):
        yield port
