"""Reads the Redis stream, and sweeps for stranded work every few seconds, whether or not beat runs."""

import logging
import signal
import threading
import time

from turnkeep_schemas.errors import Unavailable
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.intake import from_stream
from turnkeep_services.pipeline import progress

_BLOCK_SECONDS = 1.0
_SWEEP_SECONDS = 2.0

log = logging.getLogger(__name__)


def run(runtime: Runtime) -> None:
    """Until SIGTERM or SIGINT, which let the batch in hand finish."""
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    swept_at, problem, held = 0.0, "", from_stream.Held()
    while not stopping.is_set():
        try:
            if runtime.settings_are_stale:
                runtime.refresh_settings()
            from_stream.consume(runtime, _BLOCK_SECONDS, held)
            if time.monotonic() - swept_at >= _SWEEP_SECONDS:
                swept_at = time.monotonic()
                progress.sweep(runtime)
            problem = ""
        except Unavailable as error:
            if problem != str(error):
                log.warning("intake must wait", extra={"fields": {"reason": (problem := str(error))}})
            stopping.wait(1)
        except Exception:
            log.exception("intake failed; its entries stay in the stream")
            stopping.wait(1)
    runtime.close()
