"""What beat runs, hourly and daily."""
