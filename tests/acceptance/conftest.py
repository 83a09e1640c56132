from uuid import uuid4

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


@pytest.fixture
def user(request):
    """A user of this test's own."""
    return f"{request.node.originalname[5:35]}-{uuid4().hex[:4]}"


@pytest.fixture
def client(system):
    with system.client() as made:
        yield made
