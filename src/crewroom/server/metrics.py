"""A node's tallies and state, in Prometheus's text format. Loaded at the first scrape."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from asyncpg import Record
from prometheus_client import ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from crewroom import __version__
from crewroom.kernel.calls import Node
from crewroom.kernel.outages import CONNECTION_LOST
from crewroom.kernel.tallies import BOUNDS, Times
from crewroom.models.gateway import Traffic
from crewroom.server import probes
from crewroom.server.crowds import Crowds
from crewroom.server.duty_runner import DutyRunner
from crewroom.server.feeds import Feeds
from crewroom.server.workers import Dispatcher

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"


@dataclass
class _Snapshot(Collector):
    families: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return [*self.families, *ProcessCollector(registry=None).collect()]


async def text(node: Node) -> bytes:
    backlog: list[Record] = []
    with suppress(*CONNECTION_LOST):
        backlog = await probes.ask_database(node, "SELECT * FROM backlog()")
    snapshot = _Snapshot([*_counts(node), *_state(node), *_of_the_database(backlog)])
    return await asyncio.to_thread(generate_latest, snapshot)


def _counts(node: Node) -> Iterator[Metric]:
    tallies = node.tallies
    yield _times("call", "Until a call's answer began.", ["door", "verb", "status"], tallies.calls)
    yield _times("event_loop_lag", "How late a timer fired.", [], {(): tallies.loop_lag})
    yield _times("duty", "Runs of background work.", ["kind", "outcome"], tallies.duties)
    yield _times("model_call", "Calls to model providers.", ["api", "outcome"], tallies.model_calls)
    tokens = CounterMetricFamily("crewroom_model_tokens", "Tokens of those calls.", labels=["direction"])
    for direction in ("input", "output"):
        tokens.add_metric([direction], tallies.model_tokens[direction])
    yield tokens
    turns = CounterMetricFamily("crewroom_ended_turns", "Turns that ended.", labels=["engine", "state"])
    for labels, count in tallies.ended_turns.items():
        turns.add_metric(labels, count)
    yield turns


def _state(node: Node) -> Iterator[Metric]:
    pool, feeds = node.pool, node.part(Feeds)
    yield _gauges("info", "The running version.", "version", {__version__: 1})
    for name, about, value in (
        ("draining", "1 while the node is stopping.", node.draining),
        ("calls_under_way", "Calls and uploads not yet answered.", node.part(Crowds).under_way.total()),
        ("sockets", "Open event sockets.", feeds.sockets),
        ("computers", "Computers linked to this node.", node.part(Dispatcher).computers),
        ("pool_size", "The most database connections that it uses.", pool.connections.get_max_size()),
        ("pool_in_use", "Database connections in use.", len(pool.loans)),
        ("pool_waiting", "Waits for a database connection.", pool.shares.all_waiting),
        ("running_duties", "Duties that this node holds.", node.part(DutyRunner).running),
        ("model_calls_under_way", "Turns' model calls, queued or running.", len(node.part(Traffic).tasks)),
    ):
        yield GaugeMetricFamily(f"crewroom_{name}", about, value)
    yield CounterMetricFamily("crewroom_dropped_sockets", "Sockets closed as too slow.", feeds.dropped)


def _of_the_database(backlog: list[Record]) -> Iterator[Metric]:
    yield GaugeMetricFamily("crewroom_database_up", "1 if the database answered this scrape.", bool(backlog))
    lengths = {row["queue"]: row["length"] for row in backlog}
    yield _gauges("queue_length", "In the whole installation.", "queue", lengths)
    ages = {row["queue"]: row["oldest_seconds"] or 0 for row in backlog}
    yield _gauges("queue_oldest_seconds", "The age of a queue's oldest entry.", "queue", ages)


def _gauges(name: str, about: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"crewroom_{name}", about, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def _times(name: str, about: str, labels: list[str], series: Mapping[Any, Times]) -> Metric:
    family = HistogramMetricFamily(f"crewroom_{name}_seconds", about, labels=labels)
    bounds = [*map(str, BOUNDS), "+Inf"]
    for key, times in series.items():
        buckets = list(zip(bounds, accumulate(times.counts), strict=True))
        family.add_metric([*map(str, key)], buckets, times.seconds)
    return family
