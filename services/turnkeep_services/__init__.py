"""What Turnkeep does. REST, MCP, the CLI and the tasks all call these functions."""
