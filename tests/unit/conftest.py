import json

import pytest

from turnkeep_services.transfer.chat_history import reading


@pytest.fixture
def read(tmp_path):
    """Read a file of chats that has this content."""

    def records(content, name="file", **options):
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(reading.read(tmp_path / name, reading.Options(**options)))

    return records
