"""Scheduled jobs that keep memory healthy."""
