"""A home: the folder that holds one local stack's data, ports and passwords."""

import hashlib
import os
import secrets
import socket
from pathlib import Path

import platformdirs
from pydantic import BaseModel, Field, ValidationError

from turnkeep_schemas.errors import InvalidInput, SetupError
from turnkeep_schemas.settings import Settings

LOOPBACK = "127.0.0.1"
DEFAULT_API_PORT = 8765

EXPORTED = ("url", "api_key", "redis_url", "postgres_url", "neo4j_url", "neo4j_user", "neo4j_password", "flower_url")


class State(BaseModel):
    format: int = 1
    ports: dict[str, int] = Field(default_factory=dict)
    passwords: dict[str, str] = Field(default_factory=dict)
    addresses: dict[str, str] = Field(default_factory=dict)
    """The settings named in EXPORTED, as the stack was last started."""
    problems: dict[str, str] = Field(default_factory=dict)
    """Parts that could not be installed, and why."""

    def password(self, name: str) -> str:
        return self.passwords.setdefault(name, secrets.token_hex(24))

    def port(self, name: str, preferred: int = 0) -> int:
        """The port it had before if that is still free, so that addresses stay the same."""
        taken = {port for other, port in self.ports.items() if other != name}
        for wanted in (self.ports.get(name, preferred), *[0] * 100):
            if (port := free_port(wanted)) and port not in taken:
                self.ports[name] = port
                return port
        raise SetupError(f"No free port was found on {LOOPBACK}.")


def free_port(wanted: int) -> int | None:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, wanted))
        except OSError:
            return None
        return int(probe.getsockname()[1])


def write_private(file: Path, text: str) -> None:
    """Whole or not at all, and readable by its owner only."""
    draft = file.with_name(f"{file.name}.new")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="utf-8") as out:
        out.write(text)
        out.flush()
        os.fsync(out.fileno())
    draft.replace(file)


def cache_folder(settings: Settings) -> Path:
    return (settings.cache or platformdirs.user_cache_path("turnkeep")).expanduser().resolve()


class Home:
    def __init__(self, settings: Settings) -> None:
        self.path = (settings.home or platformdirs.user_data_path("turnkeep")).expanduser().resolve()
        self._state_file = self.path / "stack.json"

    def folder(self, name: str) -> Path:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.path / name).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise SetupError(f"Cannot use {self.path} as TURNKEEP_HOME: {error.strerror}.") from None
        return self.path / name

    def log(self, process: str) -> Path:
        return self.folder("logs") / f"{process}.log"

    def load(self) -> State:
        try:
            return State.model_validate_json(self._state_file.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return State()
        except (ValidationError, OSError) as error:
            raise SetupError(
                f"{self._state_file}, which holds the stores' passwords, cannot be read ({type(error).__name__})."
            ) from None

    def save(self, state: State) -> None:
        write_private(self._state_file, state.model_dump_json(indent=2))

    def exports(self) -> dict[str, str]:
        """The variables that reach this stack, with the mark that they are its own."""
        addresses = self.load().addresses
        own = [_digest(name, value) for name, value in addresses.items() if name not in self._outside()]
        values = {"home": str(self.path), **addresses, "exported": ",".join(own)}
        return {f"TURNKEEP_{name.upper()}": value for name, value in values.items()}

    def _outside(self) -> set[str]:
        ports = self.load().ports
        stores = [store for store in ("postgres", "redis", "neo4j") if store not in ports]
        return {name for name in EXPORTED if name.startswith(tuple(stores))}


def _digest(name: str, value: str) -> str:
    return hashlib.sha256(f"{name}={value}".encode()).hexdigest()[:10]


def read_environment() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = [{**e, "loc": [f"TURNKEEP_{e['loc'][0]}".upper()]} for e in error.errors()]
        raise SetupError(str(InvalidInput.from_validation(problems))) from None
    except ValueError as error:
        raise SetupError(f"A TURNKEEP_* setting is not valid JSON: {error}") from None


def chosen(settings: Settings) -> Settings:
    """What the user set, without the values that `turnkeep env` put into the shell."""
    marks = settings.exported.split(",")
    own = [name for name in EXPORTED if _digest(name, str(getattr(settings, name))) in marks]
    return settings.model_copy(update={name: Settings.model_fields[name].default for name in own})


def load_settings() -> Settings:
    """What the user set, then the home's addresses. What `env` printed counts only for a home that has none."""
    settings = read_environment()
    explicit = chosen(settings)
    addresses = Home(settings).load().addresses
    unset = [name for name in addresses if getattr(explicit, name) == Settings.model_fields[name].default]
    return explicit.model_copy(update={name: addresses[name] for name in unset}) if addresses else settings
