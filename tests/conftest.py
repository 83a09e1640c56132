import os
import socket

import pytest
from hypothesis import HealthCheck, settings

from turnkeep_infra.models.parser import Parser
from turnkeep_schemas.settings import Settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The tests run on stores of their own, whatever the shell points at. Only where downloads come from is kept.
KEPT = {f"TURNKEEP_{name}" for name in ("CACHE", "PARSER_PATH", "MAVEN_REPOSITORY", "CONDA_CHANNEL")}
for variable in [name for name in os.environ if name.upper().startswith("TURNKEEP_") and name not in KEPT]:
    del os.environ[variable]
# The agent frameworks would otherwise send traces to their makers.
os.environ |= {"OPENAI_AGENTS_DISABLE_TRACING": "1", "LANGSMITH_TRACING": "false"}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as failed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"skipped, which --no-skips forbids: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def parser():
    return Parser(Settings())


@pytest.fixture
def closed_port():
    """A port on this machine that is ours and refuses connections."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Two workers: one for the tests on stores of their own, and one for the whole system and the quick rest."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("stores" if "integration" in item.path.parts else "system"))
