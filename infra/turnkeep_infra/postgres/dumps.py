"""Dumping the database and restoring it, with Postgres's own programs."""

import os
import subprocess
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from turnkeep_infra.postgres.database import outages
from turnkeep_schemas.errors import Conflict, InvalidInput, SetupError

_MAGIC = b"PGDMP"


def _run(program: Path, url: str, *arguments: str) -> None:
    parts = {name: str(value) for name, value in conninfo_to_dict(url).items()}
    # In the environment, since anyone on the machine can read a command line.
    secret = {"PGPASSWORD": parts.pop("password")} if "password" in parts else {}
    command = [str(program), "--no-password", "--no-owner", "--no-privileges", f"--dbname={make_conninfo(**parts)}"]
    result = subprocess.run([*command, *arguments], env=os.environ | secret, capture_output=True, text=True)
    if result.returncode:
        raise SetupError(next(iter(result.stderr.splitlines()), f"{program.name} failed."))


def dump(programs: Path, url: str, file: Path) -> None:
    """One moment's state, while work goes on. The file is whole or absent, and only its owner can read it."""
    draft = file.with_name(f"{file.name}.new")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        _run(programs / "pg_dump", url, "--format=custom", f"--file={draft}")
        draft.replace(file)
    except OSError as error:
        raise InvalidInput(f"Cannot write {file}: {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()


def check(file: Path) -> None:
    try:
        with file.open("rb") as opened:
            if opened.read(len(_MAGIC)) != _MAGIC:
                raise InvalidInput(f"{file} is not a backup made by `turnkeep backup`.")
    except OSError as error:
        raise InvalidInput(f"Cannot read {file}: {error.strerror}.") from None


def restore(programs: Path, url: str, file: Path) -> None:
    """All of it or nothing, and only into a database that Turnkeep has never used."""
    with outages(), psycopg.connect(url, connect_timeout=5) as connection:
        if connection.execute("SELECT FROM pg_class WHERE oid = to_regclass('migrations')").rowcount:
            raise Conflict("This database is in use. Restore into a new TURNKEEP_HOME, or an empty database.")
    _run(programs / "pg_restore", url, "--single-transaction", "--no-comments", "--", str(file))
