"""Whether any regular expression in the product takes more than linear time on a repetitive text."""

import gc
import importlib
import pkgutil
import re
import time

from benchmarks import report

_PACKAGES = ("turnkeep_schemas", "turnkeep_infra", "turnkeep_services")
_UNITS = (
    *".!?,-_=*#>`'\"(<[{/\\@:|~ \t\n\raA1",
    *("a ", "A ", "1 ", "a.", "1.", "1,", "a-", "1-", "a'", "a@", "a/", "a=", "a:", ". ", "\n ", "> ", "\n>", "Aa "),
    *("<a>", "<a ", "<think>", "</", "[a](", "```", "i ", "my ", "one ", "password ", "not ", "the ", "\ue200", "【"),
)
_SMALL, _GROWTH = 1500, 8
# Below this, a pattern is quick enough whatever its growth.
_NOTABLE_SECONDS = 0.02


def _collect_patterns() -> set[re.Pattern[str]]:
    """All that the modules hold, also inside lists and tables."""
    modules = [
        importlib.import_module(found.name)
        for package in _PACKAGES
        for found in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}.")
        if not found.name.endswith(("converting", "unprivileged"))
    ]
    values = [value for module in modules for name, value in vars(module).items() if name.lstrip("_").isupper()]
    for _ in range(3):
        values += gc.get_referents(*(value for value in values if isinstance(value, list | tuple | dict)))
    return {value for value in values if isinstance(value, re.Pattern) and isinstance(value.pattern, str)}


def _time_search(pattern: re.Pattern[str], unit: str, size: int) -> float:
    text, started = f"{unit * (size // len(unit))}F", time.process_time()
    pattern.findall(text)
    return time.process_time() - started


def main() -> int:
    patterns, slow = _collect_patterns(), []
    for pattern in patterns:
        small, unit = max((_time_search(pattern, unit, _SMALL), unit) for unit in _UNITS)
        large = _time_search(pattern, unit, _GROWTH * _SMALL)
        if large > _NOTABLE_SECONDS and large > 3 * _GROWTH * small:
            slow.append((repr(pattern.pattern[:90]), repr(unit), f"{large / small:.0f}"))
    print(f"{len(slow)} of {len(patterns)} patterns grow faster than their text.")
    if slow:
        report.table(("pattern", "on a run of", f"time for {_GROWTH} times the text"), slow)
    return bool(slow)


if __name__ == "__main__":
    raise SystemExit(main())
