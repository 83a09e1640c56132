"""Redis, installed and configured for one home."""

import json

from turnkeep_infra.stack import installs
from turnkeep_infra.stack.home import LOOPBACK, Home, State, cache_folder, write_private
from turnkeep_infra.stack.programs import Program
from turnkeep_schemas.settings import Settings


def prepare(settings: Settings, home: Home, state: State, report: installs.Report) -> Program:
    prefix = cache_folder(settings) / "redis-8"
    installs.once(prefix, "Redis", report, lambda to: installs.conda(settings, to, installs.REDIS))
    data, port, password = home.folder("redis"), state.port("redis"), state.password("redis")
    options = {
        "bind": LOOPBACK,
        "port": port,
        "requirepass": password,
        "dir": json.dumps(str(data), ensure_ascii=False),
        # An XADD counts as accepted, so it must be on disk before Redis answers.
        "appendonly": "yes",
        "appendfsync": "always",
        "save": '""',
        "maxmemory-policy": "noeviction",
        "locale-collate": "C",
    }
    write_private(data / "redis.conf", "".join(f"{name} {value}\n" for name, value in options.items()))
    return Program(
        "redis",
        [str(prefix / "bin" / "redis-server"), str(data / "redis.conf")],
        store=True,
        addresses={"redis_url": f"redis://default:{password}@{LOOPBACK}:{port}/0"},
    )
