"""The floor: a bare Starlette route that does one durable INSERT, in a process of its own."""

import asyncio
import multiprocessing
import socket
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import asyncpg
import uvicorn
import uvloop
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from bench.plain_http import PlainHttp
from crewroom.kernel.database import POOL_SIZE

TEXT = "Is the build green?"


@dataclass(frozen=True)
class Floor:
    port: int
    http: PlainHttp

    def __call__(self) -> float:
        """One round trip, in seconds."""
        began = time.perf_counter()
        self.http.post("/", {"text": TEXT})
        return time.perf_counter() - began


@contextmanager
def bare_route(database_url: str) -> Iterator[Floor]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = multiprocessing.get_context("spawn").Process(target=_run, args=[database_url, listener])
        server.start()
        port = listener.getsockname()[1]
    try:
        with closing(PlainHttp(port)) as http:
            yield Floor(port, http)
    finally:
        server.terminate()
        server.join()


def _run(database_url: str, listener: socket.socket) -> None:
    uvloop.run(_serve(database_url, listener))


async def _serve(database_url: str, listener: socket.socket) -> None:
    # Not asyncpg's pool, whose reset and bookkeeping would slow the floor and flatter every ratio.
    idle = asyncio.LifoQueue["asyncpg.Connection[asyncpg.Record]"]()
    for _ in range(POOL_SIZE):
        idle.put_nowait(db := await asyncpg.connect(database_url))
    for setting in ("fsync", "synchronous_commit"):
        if await db.fetchval(f"SHOW {setting}") != "on":
            raise SystemExit(f"The floor must be durable, but {setting} is not on.")
    await db.execute("CREATE TABLE floor (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, text text)")

    async def insert(request: Request) -> JSONResponse:
        text, db = (await request.json())["text"], await idle.get()
        try:
            row = await db.fetchval("INSERT INTO floor (text) VALUES ($1) RETURNING id", text)
        finally:
            idle.put_nowait(db)
        return JSONResponse({"id": row})

    app = Starlette(routes=[Route("/", insert, methods=["POST"])])
    config = uvicorn.Config(
        app, lifespan="off", log_level="warning", access_log=False, timeout_keep_alive=600
    )
    await uvicorn.Server(config).serve([listener])
