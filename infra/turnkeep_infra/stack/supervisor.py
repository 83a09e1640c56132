"""Runs a home's programs under supervisord, and makes sure that none outlives it."""

import shlex
import signal
import subprocess
import sys
import time
import xmlrpc.client
from contextlib import suppress
from pathlib import Path

import psutil

from turnkeep_infra.stack.home import LOOPBACK, Home, State, write_private
from turnkeep_infra.stack.programs import Program
from turnkeep_schemas.errors import SetupError

NAME = "supervisor"
_STOP_SECONDS = 25

# Paths are relative to the `run` folder, since supervisord would take a "%" in the home's path for a format.
_CONFIGURATION = """\
[supervisord]
directory = .
logfile = ../logs/supervisor.log
logfile_maxbytes = 5MB
logfile_backups = 1
pidfile = supervisor.pid
childlogdir = .
umask = 077

[inet_http_server]
port = {address}
username = turnkeep
password = {password}

[rpcinterface:supervisor]
supervisor.rpcinterface_factory = supervisor.rpcinterface:make_main_rpcinterface

[group:stores]
programs = {stores}
priority = 1

[group:turnkeep]
programs = {others}
priority = 2
"""
_PROGRAM = """
[program:{name}]
command = /bin/sh {name}.sh
autostart = {autostart}
autorestart = true
startsecs = 0
stopsignal = {signal}
stopwaitsecs = {stop_seconds}
killasgroup = true
redirect_stderr = true
stdout_logfile = ../logs/{name}.log
stdout_logfile_maxbytes = 10MB
stdout_logfile_backups = 1
"""


class Supervisor:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._run = home.path / "run"

    def start(self, state: State, programs: list[Program], environment: dict[str, str]) -> None:
        """Start the stores; the rest waits for `start_rest`."""
        run = self._home.folder("run")
        self._home.folder("logs")
        text = _CONFIGURATION.format(
            address=f"{LOOPBACK}:{state.ports[NAME]}",
            password=state.passwords[NAME],
            stores=",".join(program.name for program in programs if program.store),
            others=",".join(program.name for program in programs if not program.store),
        )
        for stale in run.glob("*.sh"):
            stale.unlink()
        for program in programs:
            # Noting its pid lets a program be found even after the supervisor was killed.
            script = f"echo $$ > {program.name}.pid\nexec {shlex.join(program.command)}\n"
            write_private(run / f"{program.name}.sh", script)
            text += _PROGRAM.format(
                name=program.name, autostart=program.store, signal=program.stop_signal, stop_seconds=_STOP_SECONDS
            )
        write_private(run / "supervisord.conf", text)
        # The daemon keeps its streams, so they must not be pipes that anyone waits on.
        with self._home.log(NAME).open("ab") as log:
            command = [sys.executable, "-m", "supervisor.supervisord", "-c", "supervisord.conf"]
            started = subprocess.run(
                command, cwd=run, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        if started.returncode:
            raise SetupError(f"The supervisor did not start; see {self._home.log(NAME)}")

    def start_rest(self) -> None:
        state = self._home.load()
        url = f"http://turnkeep:{state.passwords[NAME]}@{LOOPBACK}:{state.ports[NAME]}/RPC2"
        with xmlrpc.client.ServerProxy(url) as remote:
            remote.supervisor.startProcessGroup("turnkeep", False)

    def noted_pid(self, name: str) -> int | None:
        with suppress(OSError, ValueError):
            return int((self._run / f"{name}.pid").read_text())
        return None

    def process(self, name: str) -> psutil.Process | None:
        """The live process of that name, and not another that has got its number since."""
        if not (pid := self.noted_pid(name)):
            return None
        with suppress(OSError, psutil.Error):
            process = psutil.Process(pid)
            is_as_old = process.create_time() <= (self._run / f"{name}.pid").stat().st_mtime + 2
            # Its age misleads once the clock has been set forward.
            if _alive(process) and (is_as_old or self._works_here(process) or self._works_here(process.parent())):
                return process
        return None

    def _works_here(self, process: psutil.Process | None) -> bool:
        with suppress(psutil.Error):
            return process is not None and Path(process.cwd()).is_relative_to(self._home.path)
        return False

    def processes(self) -> dict[str, psutil.Process | None]:
        names = [NAME, *sorted(script.stem for script in self._run.glob("*.sh"))]
        return {name: self.process(name) for name in names}

    def stop(self) -> bool:
        """Returns whether anything was running."""
        running = [process for process in self.processes().values() if process]
        everything = set(running)
        for process in running:
            with suppress(psutil.Error):
                everything.update(process.children(recursive=True))
        if supervisor := self.process(NAME):
            _end([supervisor], signal.SIGTERM, 2 * _STOP_SECONDS + 5)
        # Postgres takes SIGTERM to mean "when the last client has left".
        _end([process for process in running if process != supervisor], signal.SIGINT, _STOP_SECONDS)
        _end(list(everything), signal.SIGKILL, 5)
        for file in self._run.glob("*.pid"):
            file.unlink(missing_ok=True)
        return bool(running)


def _end(processes: list[psutil.Process], how: signal.Signals, seconds: float) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(how)
    deadline = time.monotonic() + seconds
    while any(map(_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.05)


def _alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
