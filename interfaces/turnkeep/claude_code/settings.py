"""Adds Turnkeep to Claude Code's settings, or takes it out. All else in them is left as it is."""

import copy
import difflib
import json
import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from turnkeep_infra.stack.home import write_private
from turnkeep_schemas.errors import SetupError

Json = dict[str, Any]

_SERVER = "turnkeep"
# -P keeps a project's own files from being imported in place of ours.
_MODULE = ["-P", "-m", "turnkeep"]
_HOOK = [*_MODULE, "hook", "claude-code"]
_HOOK_SECONDS = 10


@dataclass(frozen=True)
class Edit:
    file: Path
    old: Json
    new: Json

    def describe(self) -> list[str]:
        """The changed lines and no others, since these files hold tokens."""
        old, new = (_write_json(settings).splitlines() if settings else [] for settings in (self.old, self.new))
        # A line that only gains or loses its comma has not changed.
        matcher = difflib.SequenceMatcher(None, [line.rstrip(",") for line in old], [line.rstrip(",") for line in new])
        changed = []
        for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            if kind != "equal":
                changed += [f"-{line}" for line in old[old_start:old_end]]
                changed += [f"+{line}" for line in new[new_start:new_end]]
        return changed

    def apply(self) -> None:
        # Resolved, so that a link into a folder of dotfiles stays a link.
        file = self.file.resolve()
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            mode = file.stat().st_mode if file.exists() else 0o600
            write_private(file, _write_json(self.new))
            file.chmod(mode)
        except OSError as error:
            raise SetupError(f"Cannot write {self.file}: {error.strerror}.") from None


def plan_edits(user: str | None, home: Path | None) -> list[Edit]:
    """Plan the setup for a user or, with None, its undoing. Both files are read before either is written."""
    folder = os.environ.get("CLAUDE_CONFIG_DIR")
    hooks_file = Path(folder or Path.home() / ".claude") / "settings.json"
    servers_file = Path(folder or Path.home()) / ".claude.json"
    environment = {"TURNKEEP_HOME": str(home.expanduser().resolve())} if home else {}
    edits = []
    for file, change in ((hooks_file, _set_hooks), (servers_file, _set_server)):
        old = _read_json(file)
        try:
            change(new := copy.deepcopy(old), user, environment)
        except (AttributeError, TypeError):
            raise SetupError(
                f"{file} does not have the shape of Claude Code's settings. Nothing was changed."
            ) from None
        edits += [Edit(file, old, new)] if new != old else []
    return edits


def _set_hooks(settings: Json, user: str | None, environment: dict[str, str]) -> None:
    assignments = [f"{name}={shlex.quote(value)}" for name, value in environment.items()]
    # Whatever becomes of this Python, the hook must not fail.
    command = " ".join([*assignments, shlex.join([sys.executable, *_HOOK, f"--user={user}"]), "|| true"])
    hook = {"type": "command", "command": command, "timeout": _HOOK_SECONDS}
    wanted = {"SessionStart": hook, "UserPromptSubmit": hook | {"async": True}}
    events = settings.get("hooks", {})
    for event, own in wanted.items():
        groups = events.get(event, [])
        if user and {"hooks": [own]} in groups:
            continue
        kept = [rest for group in groups if (rest := _without_our_hook(group))] + ([{"hooks": [own]}] if user else [])
        if kept != groups:
            _put(events, event, kept)
            _put(settings, "hooks", events)


def _without_our_hook(group: Json) -> Json | None:
    hooks = group.get("hooks", [])
    others = [hook for hook in hooks if shlex.join(_HOOK) not in hook.get("command", "")]
    if others == hooks:
        return group
    return group | {"hooks": others} if others else None


def _set_server(settings: Json, user: str | None, environment: dict[str, str]) -> None:
    """A server of this name that someone set up by hand is theirs, and stays."""
    servers = settings.get("mcpServers", {})
    is_ours = servers.get(_SERVER, {}).get("args", [])[: len(_MODULE)] == _MODULE
    if is_ours or (user and _SERVER not in servers):
        server = {
            "type": "stdio",
            "command": sys.executable,
            "args": [*_MODULE, "mcp", f"--user={user}"],
            "env": environment,
        }
        _put(servers, _SERVER, server if user else None)
        _put(settings, "mcpServers", servers)


def _put(parent: Json, key: str, value: object) -> None:
    """Set a key, or remove it if the value is empty."""
    if value:
        parent[key] = value
    else:
        parent.pop(key, None)


def _read_json(file: Path) -> Json:
    try:
        settings: Json = json.loads(file.read_bytes().strip() or b"{}") if file.exists() else {}
    except OSError as error:
        raise SetupError(f"Cannot read {file}: {error.strerror}.") from None
    except ValueError as error:
        raise SetupError(f"{file} is not valid JSON ({error}). Nothing was changed.") from None
    return settings


def _write_json(settings: Json) -> str:
    # Half an emoji, which Claude Code's history can hold, keeps its escape.
    return json.dumps(settings, indent=2, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"
