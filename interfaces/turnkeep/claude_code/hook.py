"""What Turnkeep does when Claude Code starts a session, or is given a prompt."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

from turnkeep.client.clients import Client
from turnkeep_schemas.turns import DEFAULT_CONVERSATION, MAX_CONTENT_CHARS
from turnkeep_services.transfer.chat_history.claude_code import remove_wrappers

_SECONDS = 3
# Claude Code cuts a hook's output at 10,000 characters.
_MOST_TOKENS = 2000
_SLASH_COMMAND = re.compile(r"/[\w:-]+(?:\s|$)")


def name_channel(project: Path) -> str:
    """The digest tells two projects apart whose folders have the same name."""
    project = project.resolve()
    return f"{project.name[:100]}-{hashlib.sha256(os.fsencode(project)).hexdigest()[:6]}"


def answer_event(event: dict[str, Any], user: str) -> str:
    """Return what the hook prints."""
    channel = name_channel(Path(os.environ.get("CLAUDE_PROJECT_DIR") or event["cwd"]))
    conversation = event.get("session_id") or DEFAULT_CONVERSATION
    with Client(timeout=_SECONDS, retries=0) as client:
        if event["hook_event_name"] == "SessionStart":
            block = client.get_context(
                user, channel=channel, conversation=conversation, max_tokens=_MOST_TOKENS
            ).context
            advice = (
                f"This project's Turnkeep channel is {json.dumps(channel)}. Pass it as `channel` to Turnkeep's tools."
            )
            output = {"hookEventName": "SessionStart", "additionalContext": f"{block}\n{advice}".strip()}
            return json.dumps({"hookSpecificOutput": output})
        prompt = remove_wrappers(event["prompt"])[:MAX_CONTENT_CHARS]
        if prompt and not _SLASH_COMMAND.match(prompt):
            client.publish(user, prompt, channel=channel, conversation=conversation, metadata={"source": "claude-code"})
    return ""
