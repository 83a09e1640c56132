"""Running the system: health, metrics, status, backups, API keys and live settings."""
