import os
import sys

from tests.support.system import eventually
from turnkeep_infra.stack.home import Home, State
from turnkeep_infra.stack.programs import Program
from turnkeep_infra.stack.supervisor import NAME, Supervisor
from turnkeep_schemas.settings import Settings


def test_a_home_with_a_percent_sign_starts_and_is_stopped_after_the_clock_has_stepped(tmp_path):
    home, state = Home(Settings(home=tmp_path / "100% (mine)")), State()
    state.port(NAME), state.password(NAME)
    supervisor, sleep = Supervisor(home), [sys.executable, "-c", "import time; time.sleep(60)"]
    programs = [Program("store", sleep, store=True), Program("other", sleep)]
    supervisor.start(state, programs, dict(os.environ, TURNKEEP_HOME=str(home.path)))
    try:
        store = eventually(lambda: supervisor.process("store"), 20)
        # With the clock set forward, every process seems younger than its file.
        for file in (home.path / "run").glob("*.pid"):
            os.utime(file, (0, 0))
    finally:
        assert supervisor.stop()
    eventually(lambda: not store.is_running() or store.status() == "zombie", 5)
