"""Postgres with pgvector, installed and initialised for one home."""

import os
import pwd
import shutil
import stat
import subprocess
import sys
from pathlib import Path

from turnkeep_infra.stack import installs, unprivileged
from turnkeep_infra.stack.home import LOOPBACK, Home, State, cache_folder
from turnkeep_infra.stack.programs import Program
from turnkeep_schemas.errors import SetupError
from turnkeep_schemas.settings import Settings

_SHARED_CACHE = Path("/var/cache/turnkeep")
_OPTIONS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "max_connections": "200",
    "max_wal_size": "256MB",
    # A failed statement and an error's detail can quote remembered text.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
    "io_method": "sync",
}


def installed(settings: Settings, report: installs.Report) -> Path:
    prefix = _cache(settings) / "postgres-18"
    installs.once(prefix, "Postgres", report, lambda to: installs.conda(settings, to, installs.POSTGRES))
    return prefix


def prepare(settings: Settings, home: Home, state: State, report: installs.Report) -> Program:
    prefix = installed(settings, report)
    data = home.path / "postgres"
    password = state.password("postgres")
    if not (data / "PG_VERSION").exists():
        report("Creating the database")
        _initialise(prefix, home, password).rename(data)
    port = state.port("postgres")
    options = [f"--{name}={value}" for name, value in {**_OPTIONS, "port": port}.items()]
    return Program(
        "postgres",
        _command(data, prefix / "bin" / "postgres", *options),
        store=True,
        stop_signal="INT",
        addresses={"postgres_url": f"postgresql://turnkeep:{password}@{LOOPBACK}:{port}/postgres"},
    )


def _cache(settings: Settings) -> Path:
    """Under root the server runs as another user, who cannot look into /root."""
    cache = cache_folder(settings)
    closed = any(path.exists() and not path.stat().st_mode & stat.S_IXOTH for path in (cache, *cache.parents))
    return _SHARED_CACHE if os.geteuid() == 0 and closed else cache


def _command(data: Path, program: Path, *arguments: str) -> list[str]:
    return [sys.executable, "-I", unprivileged.__file__, str(data), str(program), *arguments]


def _initialise(prefix: Path, home: Home, password: str) -> Path:
    """In a folder of its own, so that an interrupted run is never taken for a database."""
    shutil.rmtree(home.path / "postgres.new", ignore_errors=True)
    draft = home.folder("postgres.new")
    # A pipe, so that the password is in no file and on no command line.
    secret, sending = os.pipe()
    os.write(sending, f"{password}\n".encode())
    os.close(sending)
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        os.chown(draft, nobody.pw_uid, nobody.pw_gid)
        os.fchown(secret, nobody.pw_uid, nobody.pw_gid)
    options = ["--username=turnkeep", "--auth=scram-sha-256", f"--pwfile=/dev/fd/{secret}", "--encoding=UTF8"]
    options += ["--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    command = _command(draft, prefix / "bin" / "initdb", *options)
    result = subprocess.run(command, capture_output=True, text=True, pass_fds=[secret])
    os.close(secret)
    if result.returncode:
        raise SetupError(f"Postgres could not create its data folder: {result.stderr.strip()}")
    return draft
