"""Memory for Claude Code: its settings, and the hook that they call."""
