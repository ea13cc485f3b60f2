"""Many clients at once, each sending its next request as soon as the last is answered."""

import asyncio
import json
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import uvloop

_LENGTH = re.compile(rb"content-length: (\d+)")


@dataclass(frozen=True)
class Sender:
    port: int
    path: str
    token: str
    bodies: list[dict[str, Any]]
    keyed: bool = False
    """Each request has an idempotency key of its own, as the web app's have."""

    def requests(self) -> Iterator[bytes]:
        head = f"POST {self.path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n"
        head += f"Content-Type: application/json\r\nAuthorization: Bearer {self.token}\r\n"
        for body in cycle([json.dumps(each) for each in self.bodies]):
            key = f"Idempotency-Key: {time.perf_counter_ns()}\r\n" * self.keyed
            yield f"{head}{key}Content-Length: {len(body)}\r\n\r\n{body}".encode()


def answered_in(seconds: float, senders: list[Sender]) -> tuple[int, float]:
    """How many requests were answered, and in how long."""
    return uvloop.run(_together(seconds, senders))


async def _together(seconds: float, senders: list[Sender]) -> tuple[int, float]:
    links = [await asyncio.open_connection("127.0.0.1", each.port) for each in senders]
    began = time.perf_counter()
    counts = await asyncio.gather(
        *(_send(each, *link, began + seconds) for each, link in zip(senders, links, strict=True))
    )
    return sum(counts), time.perf_counter() - began


async def _send(
    sender: Sender, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, until: float
) -> int:
    requests, count = sender.requests(), 0
    while time.perf_counter() < until:
        writer.write(next(requests))
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(_LENGTH.findall(head)[0]))
        if not head.startswith(b"HTTP/1.1 200"):
            raise SystemExit(f"{sender.path} refused a request: {body.decode()}")
        count += 1
    writer.close()
    return count
