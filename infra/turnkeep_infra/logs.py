"""JSON logs that never hold remembered text or secrets."""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import Path

from turnkeep_schemas.errors import TurnkeepError


def describe(error: BaseException) -> str:
    """What failed and where. A library's own message is left out, since it may quote a turn."""
    if isinstance(error, TurnkeepError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    where = f" at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    state = f" ({code})" if (code := getattr(error, "sqlstate", None)) else ""
    return f"{type(error).__name__}{state}{where}"


class JsonFormatter(logging.Formatter):
    """One object a line. Fields passed as `extra={"fields": {...}}` become its keys."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            line["error"] = describe(error)
            line["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(line, default=str)


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=level, handlers=[handler], force=True)
    # These log URLs, query parameters or a line for every task.
    for name in ("httpx", "httpx2", "httpcore", "httpcore2", "mcp", "openai"):
        logging.getLogger(name).setLevel(logging.WARNING)
    for name in ("celery.app.trace", "celery.worker.strategy"):
        logging.getLogger(name).setLevel(logging.WARNING)
    for name in ("neo4j", "psycopg"):
        logging.getLogger(name).setLevel(logging.ERROR)
