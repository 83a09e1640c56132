from benchmarks import chaos
from benchmarks.system import System
from tests.support.system import eventually
from turnkeep_infra.stack.lifecycle import Stack
from turnkeep_schemas.settings import Settings


def test_a_run_amid_every_fault_ends_like_a_calm_one(system):
    result = chaos.run(System(Stack(Settings(home=system.home))), seed=7, rounds=3, users=6, conversations_a_round=16)
    assert len(set(result.faults)) == 13 and result.compared > 1000
    assert result.differences == [] and result.audited_twice == []
    eventually(lambda: system.status()["ok"])
