"""The Python client. Each operation is written once, as steps that the sync and the async client both carry out."""
