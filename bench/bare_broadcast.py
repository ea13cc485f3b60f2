"""A bare Starlette app that sends each posted frame to all its sockets, in a process of its own."""

import multiprocessing
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
import uvloop
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket


@contextmanager
def bare_broadcast() -> Iterator[int]:
    """Yields its port."""
    with socket.create_server(("127.0.0.1", 0), backlog=2_048) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = multiprocessing.get_context("spawn").Process(target=_run, args=[listener])
        server.start()
        port = listener.getsockname()[1]
    try:
        yield port
    finally:
        server.terminate()
        server.join()


def _run(listener: socket.socket) -> None:
    sockets: set[WebSocket] = set()

    async def follow(each: WebSocket) -> None:
        await each.accept()
        sockets.add(each)
        await each.receive()
        sockets.remove(each)

    async def broadcast(request: Request) -> JSONResponse:
        frame = (await request.json())["frame"]
        for each in list(sockets):
            await each.send_text(frame)
        return JSONResponse({})

    app = Starlette(
        routes=[Route("/", broadcast, methods=["POST"]), WebSocketRoute("/api/v1/events", follow)]
    )
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_level="warning",
        access_log=False,
        timeout_keep_alive=600,
        ws="websockets-sansio",
        ws_per_message_deflate=False,
    )
    uvloop.run(uvicorn.Server(config).serve([listener]))
