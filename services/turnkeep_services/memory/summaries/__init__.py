"""Private and public summaries of entities."""
