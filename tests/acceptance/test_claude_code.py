import json
import subprocess

import pytest

THEIRS = {"model": "opus", "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "date"}]}]}}


@pytest.fixture
def folder(system, tmp_path, monkeypatch):
    """Claude Code's settings."""
    monkeypatch.setitem(system.environment, "CLAUDE_CONFIG_DIR", str(tmp_path))
    (tmp_path / "settings.json").write_text(json.dumps(THEIRS))
    (tmp_path / ".claude.json").write_text(json.dumps({"token": "a secret", "mcpServers": {"other": {}}}))
    return tmp_path


def read_settings(folder):
    return [json.loads((folder / name).read_text()) for name in ("settings.json", ".claude.json")]


def fire(folder, event, project, environment=None, **fields):
    """Run our hook as Claude Code does: in a shell, with the event on standard input."""
    command = read_settings(folder)[0]["hooks"][event][-1]["hooks"][0]["command"]
    sent = json.dumps({"hook_event_name": event, "session_id": "s", "cwd": project, **fields})
    return subprocess.run(command, shell=True, input=sent, text=True, capture_output=True, env=environment, check=True)


def test_setup_merges_shows_its_changes_and_can_be_undone(system, folder):
    before = read_settings(folder)
    shown = system.run("setup", "claude-code", "--user", "ana", "--dry-run").stdout
    assert "UserPromptSubmit" in shown and "a secret" not in shown and read_settings(folder) == before
    for user in ("ivo", "ana"):
        assert system.run("setup", "claude-code", "--user", user).returncode == 0
    assert "nothing to change" in system.run("setup", "claude-code", "--user", "ana").stdout
    hooks, servers = read_settings(folder)
    assert len(hooks["hooks"]["SessionStart"]) == 2 and servers["mcpServers"]["turnkeep"]["args"][-1] == "--user=ana"
    system.run("setup", "claude-code", "--undo")
    assert read_settings(folder) == before


def test_settings_that_cannot_be_read_are_left_alone(system, folder):
    (folder / ".claude.json").write_text("{broken")
    assert "not valid JSON" in system.run("setup", "claude-code", "--user", "ana").stderr
    assert json.loads((folder / "settings.json").read_text()) == THEIRS


def test_the_hooks_keep_a_channel_for_each_project_and_never_fail(system, folder, user, closed_port):
    system.run("setup", "claude-code", "--user", (user := f"{user}'s $(name)"))
    assert fire(folder, "UserPromptSubmit", "/a/shop", prompt="The staging DB lives on port 5433.").stdout == ""
    system.drain(user)
    for project, is_known in (("/a/shop", True), ("/b/shop", False)):
        output = json.loads(fire(folder, "SessionStart", project).stdout)["hookSpecificOutput"]
        assert ("port 5433" in output["additionalContext"]) is is_known
    away = {"TURNKEEP_URL": f"http://127.0.0.1:{closed_port}", "TURNKEEP_API_KEY": "key"}
    for failed in (fire(folder, "SessionStart", "/a/shop", away), fire(folder, "UserPromptSubmit", "/a/shop")):
        assert failed.stdout == "" and "without memory" in failed.stderr
