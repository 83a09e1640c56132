"""Dumping the database and restoring it, with Postgres's own programs."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from turnkeep_infra.postgres import sessions
from turnkeep_infra.postgres.database import outages
from turnkeep_schemas.errors import Conflict, InvalidInput, SetupError

_MAGIC = b"PGDMP"
# pg_restore writes this line for any server, and those before 17 refuse it.
_TOO_NEW = b"SET transaction_timeout = 0;\n"
_WITHOUT_ROLES = ("--no-owner", "--no-privileges")


def _address(url: str) -> tuple[list[str], dict[str, str]]:
    """Return a program's arguments and environment. Anyone on the machine can read the first, so it has no password."""
    parts = {name: str(value) for name, value in conninfo_to_dict(url).items()}
    secret = {"PGPASSWORD": parts.pop("password")} if "password" in parts else {}
    return ["--no-password", f"--dbname={make_conninfo(**parts)}"], os.environ | secret


def _describe_failure(complaints: bytes) -> SetupError:
    return SetupError(next(iter(complaints.decode(errors="replace").splitlines()), "A Postgres program failed."))


def _choose_contents(url: str, chosen: str | None) -> list[str]:
    """Return pg_dump's options for our schema, so that an application's tables beside it stay out."""
    with outages(), psycopg.connect(url, connect_timeout=5) as connection:
        schema = sessions.find_schema(connection, chosen)
    if schema == "public":
        return []
    return [f"--schema={sql.Identifier(schema).as_string()}", "--extension=vector"]


def dump(programs: Path, url: str, file: Path, schema: str | None = None) -> None:
    """One moment's state, while work goes on. The file is whole or absent, and only its owner can read it."""
    draft = file.with_name(f"{file.name}.new")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        address, environment = _address(url)
        options = [*_WITHOUT_ROLES, *_choose_contents(url, schema), "--format=custom", f"--file={draft}"]
        result = subprocess.run([programs / "pg_dump", *address, *options], env=environment, capture_output=True)
        if result.returncode:
            raise _describe_failure(result.stderr)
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


def restore(programs: Path, url: str, file: Path, schema: str | None = None) -> None:
    """All of it or nothing, and only into a database that Turnkeep has never used."""
    with outages(), psycopg.connect(url, connect_timeout=5) as connection:
        table = sql.Identifier(sessions.find_schema(connection, schema), "turn_work").as_string()
        if sessions.read_value(connection, "SELECT to_regclass(%s)", table):
            raise Conflict("This database is in use. Restore into a new TURNKEEP_HOME, or an empty database.")
    address, environment = _address(url)
    # The script has its own BEGIN and COMMIT, so one that breaks off changes nothing.
    options = [*_WITHOUT_ROLES, "--single-transaction", "--no-comments", "--file=-", "--", str(file)]
    psql = [str(programs / "psql"), *address, "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"]
    with tempfile.TemporaryFile() as complaints:
        script = subprocess.Popen([programs / "pg_restore", *options], stdout=subprocess.PIPE, stderr=complaints)
        loading = subprocess.Popen(
            psql, env=environment, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=complaints
        )
        with suppress(BrokenPipeError), script, loading:
            assert script.stdout and loading.stdin
            loading.stdin.writelines(_for_any_version(script.stdout))
        if script.returncode or loading.returncode:
            complaints.seek(0)
            raise _describe_failure(complaints.read())


def _for_any_version(script: IO[bytes]) -> Iterator[bytes]:
    # A row of data always has a tab in it, so none is taken for this line.
    return (line for line in script if line != _TOO_NEW)
