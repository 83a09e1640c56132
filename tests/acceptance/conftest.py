import pytest

from tests.support.system import System


@pytest.fixture(scope="package")
def system(tmp_path_factory):
    """The whole system, started as a user starts it."""
    running = System(tmp_path_factory.mktemp("a home with spaces"))
    try:
        running.up()
        yield running
    finally:
        running.run("down")
