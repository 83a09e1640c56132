"""How claims become entities, facts and summaries."""
