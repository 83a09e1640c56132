"""The whole system's figures, for Prometheus. No label names a user."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from turnkeep_infra import stage_times
from turnkeep_infra.postgres import queries
from turnkeep_infra.queues import STAGES
from turnkeep_schemas.errors import Unavailable
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.operations import health

_BACKLOG = {
    "pending": ("backlog_pending", "Turns and summaries that wait."),
    "oldest_pending_seconds": ("backlog_age_seconds", "How long the oldest of them has waited."),
    "graph_pending": ("graph_pending", "Changes that are not yet in Neo4j."),
    "graph_lag_seconds": ("graph_lag_seconds", "How long the oldest of them has waited."),
    "failed": ("dead_letters", "Dead letters that wait to be replayed or dropped."),
}


class _Figures(Collector):
    """What a store that is away would have given is left out."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def collect(self) -> Iterator[Metric]:
        report = health.check_health(self._runtime)
        checks = GaugeMetricFamily("turnkeep_check_ok", "Each check of /health.", labels=["check"])
        for check in report.checks:
            checks.add_metric([check.name], check.ok)
        yield checks
        if report.backlog:
            for field, (name, meaning) in _BACKLOG.items():
                yield GaugeMetricFamily(f"turnkeep_{name}", meaning, getattr(report.backlog, field))
            with suppress(Unavailable):
                yield from self._llm()
        with suppress(Unavailable):
            yield from self._stages()

    def _stages(self) -> Iterator[Metric]:
        totals = stage_times.read(self._runtime.redis)
        times = HistogramMetricFamily("turnkeep_stage_seconds", "Tasks that found work.", labels=["stage"])
        items = CounterMetricFamily("turnkeep_stage_items", "Turns, entities or changes taken.", labels=["stage"])
        for stage in STAGES:
            counts = accumulate(totals[stage][str(bound)] for bound in stage_times.BOUNDS)
            buckets = list(zip(map(floatToGoString, stage_times.BOUNDS), counts, strict=True))
            times.add_metric([stage], buckets, totals[stage]["seconds"])
            items.add_metric([stage], totals[stage]["items"])
        yield from (times, items)

    def _llm(self) -> Iterator[Metric]:
        tokens = CounterMetricFamily("turnkeep_llm_tokens", "As the endpoint counts them.", labels=["purpose", "kind"])
        calls = CounterMetricFamily("turnkeep_llm_calls", "Requests to the LLM.", labels=["purpose"])
        failures = CounterMetricFamily("turnkeep_llm_failures", "Questions left unanswered.", labels=["purpose"])
        with self._runtime.db.autocommit() as tx:
            for row in tx.rows(queries.llm.totals):
                calls.add_metric([row["purpose"]], row["calls"])
                failures.add_metric([row["purpose"]], row["failures"])
                tokens.add_metric([row["purpose"], "prompt"], row["prompt"])
                tokens.add_metric([row["purpose"], "completion"], row["completion"])
        yield from (tokens, calls, failures)


def exposition(runtime: Runtime) -> bytes:
    return generate_latest(_Figures(runtime))
