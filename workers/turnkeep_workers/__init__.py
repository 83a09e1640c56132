"""The Celery app, its tasks and schedule, and the stream consumer. They only call services."""
