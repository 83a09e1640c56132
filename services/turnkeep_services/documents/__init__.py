"""Documents: read, split into sections, and kept as the turns of a conversation of their own."""
