"""Builds `turnkeep_client` from the server's own sources.

It has its own name so that it shares no file with `turnkeep`: installing or removing one never harms the other.
"""

import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_HERE = Path(__file__).parent
_INTERFACES = _HERE.parent.parent / "interfaces" / "turnkeep"
_SCHEMAS = _HERE.parent.parent / "schemas" / "turnkeep_schemas"
# These need Redis, or the server's settings.
_SERVER_ONLY = ("producer.py", "discovery.py", "settings.py")

_EDITS = (
    (r"\bturnkeep_schemas\b", "turnkeep_client.schemas"),
    (r"(from |\")turnkeep(?=\.(?:client|transport|adapters)\b| import )", r"\1turnkeep_client"),
    (r'version\("turnkeep"\)', 'version("turnkeep-client")'),
    (r'(?m)^.*(?:"Producer"|client\.producer).*\n', ""),
)


def list_sources() -> Iterator[tuple[Path, str]]:
    """Yield each file, with its path in the package."""
    for name in ("__init__.py", "transport.py", "py.typed"):
        yield _INTERFACES / name, name
    yield _HERE / "discovery.py", "client/discovery.py"
    folders = {"client": _INTERFACES / "client", "adapters": _INTERFACES / "adapters", "schemas": _SCHEMAS}
    for name, folder in folders.items():
        yield from ((file, f"{name}/{file.name}") for file in folder.glob("*.py") if file.name not in _SERVER_ONLY)


class CopySources(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = Path(tempfile.mkdtemp())
        # A source distribution has the package in it already.
        if (_HERE / "turnkeep_client").is_dir():
            return
        for source, name in list_sources():
            text = source.read_text("utf-8")
            for pattern, replacement in _EDITS:
                text = re.sub(pattern, replacement, text)
            (copy := self._folder / name).parent.mkdir(exist_ok=True)
            copy.write_text(text, "utf-8")
        build_data["force_include"][str(self._folder)] = "turnkeep_client"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._folder)
