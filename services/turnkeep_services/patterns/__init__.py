"""What the hourly pass learns: strategies from tool use, and insights from recurring themes."""
