import pytest

START = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}},
}


@pytest.fixture(scope="module")
def http(make_lasting_memory):
    with make_lasting_memory(mcp_origins=["https://chat.example.com"]).http as started:
        yield started


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        (None, 200),
        ("http://localhost:6274", 200),
        ("https://chat.example.com", 200),
        ("https://other.example.com", 403),
        ("http://localhost.example.com", 403),
        ("null", 403),
    ],
)
def test_only_a_page_on_this_machine_or_on_the_list_may_call(http, origin, status):
    headers = {"Accept": "application/json, text/event-stream"}
    if origin:
        headers["Origin"] = origin
    assert http.post("/mcp", json=START, headers=headers).status_code == status
