"""A whole Turnkeep in processes of its own, driven through its command line."""

import json
import os
import shlex
import subprocess
import sys
import time

from turnkeep import Client
from turnkeep.transport import Transport, user_path


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)
    return result


class System:
    def __init__(self, home, **settings):
        chosen = {f"TURNKEEP_{name.upper()}": str(value) for name, value in {"home": home, **settings}.items()}
        self.home = home
        self.environment = os.environ | chosen | {"COLUMNS": "200"}
        self.exports = {}

    def command(self, *arguments):
        return [sys.executable, "-m", "turnkeep", *map(str, arguments)]

    def run(self, *arguments, input=None):
        return subprocess.run(
            self.command(*arguments), env=self.environment, capture_output=True, text=True, timeout=900, input=input
        )

    def up(self):
        result = self.run("up", "--detach")
        assert result.returncode == 0, result.stderr
        self.read_exports()
        return result

    def read_exports(self):
        self.exports = dict(shlex.split(line)[1].split("=", 1) for line in self.run("env").stdout.splitlines())
        self.api = Transport(self.exports["TURNKEEP_URL"], self.exports["TURNKEEP_API_KEY"])

    def client(self, kind=Client, **options):
        return kind(self.exports["TURNKEEP_URL"], self.exports["TURNKEEP_API_KEY"], **options)

    def status(self):
        return json.loads(self.run("status", "--json").stdout)

    def pids(self):
        return {process["name"]: process["pid"] for process in self.status()["processes"]}

    def drain(self, user):
        def done():
            backlog = self.api.call("GET", user_path(user, "/backlog"))
            return not backlog["pending"] and not backlog["graph_pending"]

        eventually(done, 120)
