"""Runs one node: migrates, opens the database, starts the workers and serves."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from functools import partial

import uvicorn

from crewroom.admin import nodes
from crewroom.agents.computer_questions import Questions
from crewroom.agents.watching import Watches
from crewroom.attention.triaging import Triaging
from crewroom.kernel.calls import Node
from crewroom.kernel.database import open_pool
from crewroom.kernel.migrate import migrate
from crewroom.kernel.secrets import Keys
from crewroom.kernel.settings import Settings
from crewroom.mail.incoming.smtp_port import SmtpPort
from crewroom.models.gateway import Traffic
from crewroom.notifications import app_services
from crewroom.people.oauth import grants
from crewroom.people.presence import Connections
from crewroom.server import probes, retention, workers
from crewroom.server.app import create_app
from crewroom.server.duty_runner import DutyRunner
from crewroom.server.feeds import Feeds
from crewroom.server.mcp_door import McpDoor
from crewroom.server.proxies import Proxies
from crewroom.server.socket_protocol import SocketProtocol
from crewroom.server.workers import Dispatcher
from crewroom.wire.link import FRAME_LIMIT


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are for whoever runs the node, who has more to stop than the server."""
        yield


@asynccontextmanager
async def serving(
    settings: Settings, listener: socket.socket, smtp: SmtpPort | None = None
) -> AsyncIterator[Node]:
    role = await migrate(settings.database_url, Keys(settings.secret_key).print)
    node = Node(settings, await open_pool(settings.database_url, role))
    mcp, notice = McpDoor(), settings.drain_notice_seconds or 0
    config = uvicorn.Config(
        Proxies(create_app(node, mcp), settings),
        proxy_headers=False,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        ws=SocketProtocol,
        ws_max_size=FRAME_LIMIT,
        ws_per_message_deflate=False,
        timeout_keep_alive=75,
        timeout_lame_duck=notice,
        timeout_graceful_shutdown=2 if settings.drain_seconds is None else settings.drain_seconds,
    )
    await asyncio.to_thread(config.load)
    server = _Server(config)
    try:
        async with _working(node, mcp), _taking_in_mail(node, smtp):
            # Connections inherit this. Not every event loop sets it, and without it an answer waits 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            listener.listen(config.backlog)
            running = asyncio.create_task(server.serve([listener]))
            try:
                yield node
            finally:
                # The port closes after the notice, and sockets with code 1012, which says to come back.
                node.draining = server.should_exit = True
                await asyncio.sleep(notice)
                node.part(Watches).end_all()
                await running
                # A model call that was just cut off has still to be booked.
                if calls := node.part(Traffic).tasks:
                    await asyncio.wait(calls, timeout=5)
                await node.part(Traffic).spares.close()
    finally:
        node.pool.terminate()


def _taking_in_mail(node: Node, smtp: SmtpPort | None) -> AbstractAsyncContextManager[None]:
    if smtp is None:
        return nullcontext()
    from crewroom.mail.incoming.smtp_listener import listening

    return listening(node, smtp)


@asynccontextmanager
async def _working(node: Node, mcp: McpDoor) -> AsyncIterator[None]:
    dispatcher = node.part(Dispatcher)
    jobs = [
        node.doorbell.run(),
        dispatcher.run(),
        dispatcher.sweep(),
        node.part(Triaging).run(),
        node.part(DutyRunner).run(),
        mcp.run(),
        probes.measure_lag(node),
        workers.every(10, "Renewing presence", node.part(Connections).renew),
        workers.every(nodes.BEAT_SECONDS, "Saying that this node runs", node.part(nodes.Heartbeat).beat),
        workers.every(3_600, "Scheduling retention", partial(retention.schedule, node)),
        workers.every(3_600, "Forgetting old idempotency keys", partial(workers.forget_old_keys, node)),
        workers.every(3_600, "Forgetting expired sign-ins of apps", partial(grants.forget_expired, node)),
    ]
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        with (
            node.doorbell.listening(dispatcher.hear),
            node.doorbell.listening(node.part(Feeds).hear),
            node.doorbell.listening(node.part(DutyRunner).hear),
            node.doorbell.listening(node.part(Questions).hear),
        ):
            yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        await node.part(app_services.Connections).close()
