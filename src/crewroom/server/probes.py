"""What a load balancer, an orchestrator and Prometheus ask of a node."""

import asyncio
import hmac
from importlib import import_module
from typing import NoReturn

import asyncpg
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from crewroom.kernel.calls import Node
from crewroom.kernel.idempotency import Answer
from crewroom.kernel.refusals import Forbidden, Unauthenticated, Unavailable
from crewroom.server import callers, proxies
from crewroom.server.responses import answer_response

_SHARE = "/probes"
_PATIENCE_SECONDS = 4
_LAG_SECONDS = 0.5
_OK = Answer(200, b'{"ok":true}')


async def ask_database(node: Node, query: str) -> list[asyncpg.Record]:
    asking = asyncio.create_task(node.pool.fetch(query, share=_SHARE))
    # Not a timeout, which would wait for a frozen database to hear that the query is off.
    asking.add_done_callback(lambda task: task.cancelled() or task.exception())
    if not (await asyncio.wait([asking], timeout=_PATIENCE_SECONDS))[0]:
        raise TimeoutError
    return asking.result()


async def live(_request: Request) -> Response:
    return answer_response(_OK)


async def healthy(request: Request) -> Response:
    await ask_database(callers.node_of(request), "SELECT 1")
    return answer_response(_OK)


async def ready(request: Request) -> Response:
    node = callers.node_of(request)
    if node.draining:
        raise Unavailable("stopping", "This node is stopping. Use another.")
    (row,) = await ask_database(node, "SHOW transaction_read_only")
    if row[0] == "on":
        # An unready node gets no calls, so nothing else would make it look for the new primary.
        await node.pool.expire_connections()
        raise asyncpg.ReadOnlySQLTransactionError("the database is read-only")
    return answer_response(_OK)


async def metrics(request: Request) -> Response:
    node = callers.node_of(request)
    if token := node.settings.metrics_token:
        if not hmac.compare_digest(callers.bearer(request).encode(), token.encode()):
            raise Unauthenticated("wrong_token", "Send CREWROOM_METRICS_TOKEN as the bearer token.")
    elif not proxies.is_operators(request.scope, node.settings):
        raise Forbidden(
            "operator_network",
            "Metrics are for the operator. Set CREWROOM_METRICS_TOKEN, or CREWROOM_OPERATOR_NETWORKS.",
        )
    exposition = await asyncio.to_thread(import_module, "crewroom.server.metrics")
    return Response(await exposition.text(node), media_type=exposition.MEDIA_TYPE)


async def measure_lag(node: Node) -> NoReturn:
    clock = asyncio.get_running_loop().time
    while True:
        due = clock() + _LAG_SECONDS
        await asyncio.sleep(_LAG_SECONDS)
        node.tallies.loop_lag.add(max(clock() - due, 0))


ROUTES = [
    Route("/livez", live),
    Route("/healthz", healthy),
    Route("/readyz", ready),
    Route("/metrics", metrics),
]
