"""Postgres, the record: connections, migrations and named SQL."""
