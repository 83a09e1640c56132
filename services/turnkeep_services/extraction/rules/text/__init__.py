"""Before the parser: what the speaker says, cut into pieces."""
