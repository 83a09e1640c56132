"""The commands in the README and the manual, run as they are written."""

import re
import subprocess
import sys

import pytest

from tests.support.generated import ROOT

SHELLS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


@pytest.fixture
def follow(system, tmp_path):
    """Run a page's snippets from a heading on, in a folder that looks like an installed checkout."""
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = {"PATH": f"{tmp_path / '.venv' / 'bin'}:{system.environment['PATH']}"}

    def run(page, heading, until="\0"):
        text = (ROOT / page).read_text("utf-8").partition(heading)[2].partition(until)[0]
        snippets = re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL)
        options = {"cwd": tmp_path, "env": system.environment | path, "text": True, "input": "y\n"}
        return [subprocess.check_output([*SHELLS[language], code], **options) for language, code in snippets]

    return run


def test_the_readme(follow):
    shell, python = follow("README.md", "## Use it")
    assert "I moved to Oslo last week." in shell and "allergic to peanuts" in python


def test_the_quickstart(follow):
    _, told, asked, block, chat, _ = follow("docs/quickstart.md", "## 2.", "## 7.")
    assert '"accepted":2' in told and re.search("Oslo.*superseded.*Lisbon", asked, re.DOTALL)
    assert "allergic to peanuts" in block and "Bruno" in chat


def test_deleting_a_persons_data(follow, client):
    client.publish("ivo", ["I keep bees.", "My neighbour Emily Johnson owes me money."], wait=True)
    follow("docs/how-to/delete-a-persons-data.md", "# ")
    assert client.export_memory("ivo")["turns"] == []


def test_moving_from_mem0(follow, client, tmp_path):
    (tmp_path / "mem0.json").write_bytes((ROOT / "tests" / "fixtures" / "mem0.json").read_bytes())
    (printed,) = follow("docs/how-to/move-from-mem0.md", "## 2.", "## 3.")
    assert "5 accepted" in printed and "Lives in Oslo" in printed
    (found,) = client.recall("mia", "What am I allergic to?", kinds=["fact"], metadata={"agent_id": "chef"}).items
    assert (found.text, found.subject, found.metadata["topic"]) == ("User is allergic to peanuts", "mia", "food")
    assert "satay" not in str(client.list_facts("mia")) and len(client.list_facts("noor").items) == 1


def test_several_files_are_ingested_and_one_that_cannot_be_read_is_named(system, client, user, tmp_path):
    (good := tmp_path / "memory.jsonl").write_text(
        '{"type": "entity", "name": "Ivo_Lind", "entityType": "person", "observations": ["Lives in Split"]}'
    )
    (bad := tmp_path / "notes.txt").write_text("Dear diary")
    result = system.run("ingest", bad, good, good, "--user", user, "--wait")
    assert result.returncode == 1 and "notes.txt" in result.stderr and "1 accepted, 1 duplicates" in result.stdout
    assert [(fact.subject, fact.attribute) for fact in client.list_facts(user).items] == [("Ivo Lind", "home")]


def test_the_commands_correct_filter_and_follow(system, client, user):
    fact = client.remember(user, "I live in Lisbon.", run_id="7", wait=True).fact
    assert "Porto" in system.run("correct", fact.id, "I live in Porto.", "--user", user).stdout
    for run, is_found in (("7", True), ("8", False)):
        found = system.run("recall", "Where do I live?", "--user", user, "--metadata", f'{{"run_id": "{run}"}}').stdout
        assert ("Porto" in found) is is_found
    assert "superseded" in system.run("changes", fact.id, "--user", user).stdout
