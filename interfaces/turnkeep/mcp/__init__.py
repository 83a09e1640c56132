"""The MCP server. Its tools go through the REST API, so keys, limits and the audit trail hold for them too."""
