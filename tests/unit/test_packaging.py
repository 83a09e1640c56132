import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]


def test_windows_is_not_asked_for_uvloop_and_pillow_reads_avif():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    needed = {requirement.name: requirement for requirement in map(Requirement, listed)}
    assert not needed["uvloop"].marker.evaluate({"sys_platform": "win32"})
    assert "11.2" not in needed["pillow"].specifier


def test_compose_bounds_every_log_and_can_back_up_and_reach_the_host():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text("utf-8"))["services"]
    assert services.pop("backup")["command"][0] == "pg_dump"
    assert all(service["logging"]["options"]["max-size"] for service in services.values())
    assert services["worker-extract"]["extra_hosts"] == ["host.docker.internal:host-gateway"]
