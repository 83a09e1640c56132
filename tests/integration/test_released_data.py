"""Promise 2: what a release stored opens, whole, in this version."""

from datetime import UTC, datetime

import pytest

from tests.promises.record import BUSY_USER, USER
from tests.promises.releases import RELEASES
from tests.support.rereading import read_differently, reprocess
from turnkeep_infra.postgres import dumps
from turnkeep_infra.postgres.migrate import migrate
from turnkeep_infra.stack import local_postgres
from turnkeep_services.pipeline.consolidate import consolidate
from turnkeep_services.pipeline.extract import extract
from turnkeep_services.pipeline.summarize import summarize

STAGES_WITHOUT_GRAPH = (extract, consolidate, summarize)

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


@pytest.fixture
def answers(release, clock):
    """The clock is put back to when they were given, since weights fade and pins expire."""
    recorded = release.read("answers.json")
    clock.skipped = datetime.fromisoformat(recorded["at"]) - datetime.now(UTC)
    return recorded


@pytest.fixture
def restored_database(release, empty_database, stores):
    dumps.restore(local_postgres.installed(stores, print) / "bin", empty_database, release.path("backup.dump"))
    migrate(empty_database)
    return empty_database


def as_released(found, released):
    """`found` without the fields that were added since, and with weights that may have faded for a minute."""
    if isinstance(found, dict) and isinstance(released, dict):
        return {name: as_released(found[name], value) for name, value in released.items() if name in found}
    if isinstance(found, list) and isinstance(released, list) and len(found) == len(released):
        return [as_released(*pair) for pair in zip(found, released, strict=True)]
    return pytest.approx(found, abs=1e-3) if isinstance(found, float) else found


def assert_lists(memory, lists, prefix=""):
    for path, released in lists.items():
        found = memory.http.get(f"{prefix}{path}{'&' if '?' in path else '?'}limit=1000").json()["items"]
        assert as_released(found, released) == released, path


def assert_same_memory(memory, release, answers):
    memory.runtime.refresh_settings()
    memory.assert_holds(release.read("export.json"))
    assert_lists(memory, answers["user_lists"], f"/v1/users/{USER}")
    for recall in answers["recalls"]:
        # Ranking may improve, so what came first need only stay near the top.
        best = [item["id"] for item in memory.recall(**recall["request"])["items"][:2]]
        assert recall["first"] in best, recall["request"]


def test_a_released_backup_migrates_whole(make_memory, release, answers, restored_database):
    memory = make_memory(USER, postgres_url=restored_database)
    assert_lists(memory, answers["system_lists"])
    assert_same_memory(memory, release, answers)
    assert memory.runtime.settings.half_life_days == 120
    caller = memory.http.get("/v1/caller", headers={"Authorization": f"Bearer {answers['read_key']}"}).json()
    assert (caller["scope"], caller["user"]) == ("read", USER)


def test_work_that_a_release_left_unfinished_is_finished(make_memory, answers, restored_database):
    memory = make_memory(BUSY_USER, postgres_url=restored_database)
    memory.drain(STAGES_WITHOUT_GRAPH)
    assert [fact["sources"][0]["turn"] for fact in memory.facts()] == ["t1", "t2", "t3"]
    assert "Tartu" in memory.entity(BUSY_USER)["summary"]


def test_a_released_export_imports_whole(make_memory, release, answers, empty_database):
    migrate(empty_database)
    memory = make_memory(USER, postgres_url=empty_database)
    memory.call("POST", "/import", release.read("export.json"))
    memory.drain(STAGES_WITHOUT_GRAPH)
    assert_same_memory(memory, release, answers)


@pytest.mark.parametrize("extractor", ["present", "rewording", "blind"])
def test_reprocessing_a_release_keeps_ids_pins_and_verdicts(
    make_memory, answers, restored_database, monkeypatch, extractor
):
    memory = make_memory(USER, postgres_url=restored_database)
    memory.call("PATCH", f"/facts/{memory.fact('chess')['id']}", {"pinned": True})
    touched = [memory.fact(word)["id"] for word in ("chess", "stamps", "bees")]

    def read_states():
        facts = {fact["id"]: (fact["status"], fact["validity"], fact["pinned"]) for fact in memory.facts()}
        firm = memory.entity("Norvik Labs")
        return [facts.get(fact) for fact in touched], firm["id"], firm["summary"]

    def read_ids():
        return {item["id"] for item in memory.facts() + memory.items("/entities")}

    states, ids = read_states(), read_ids()
    if extractor == "rewording":
        read_differently(memory, monkeypatch)
    elif extractor == "blind":
        read_differently(memory, monkeypatch, lambda claims: [])
    reprocess(memory, stages=STAGES_WITHOUT_GRAPH)
    assert read_states() == states
    if extractor == "rewording":
        assert read_ids() == ids
