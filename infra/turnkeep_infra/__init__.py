"""Postgres, Neo4j, Redis, the models and the local stack."""

import os

# These libraries report to their makers by default, and read the switch when they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# Parallelism comes from worker processes; thread pools inside them only burn CPU.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
