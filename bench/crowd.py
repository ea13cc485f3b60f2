"""Many event sockets, on a client light enough that the server's time is what shows."""

import base64
import os
import selectors
import socket
import time
from collections import Counter
from dataclasses import dataclass

from tests.support.up import PATIENCE

_TEXT, _CLOSE, _PING = 0x1, 0x8, 0x9
_MASKED_PONG, _NO_MASK = 0x8A, bytes(4)


@dataclass(eq=False, slots=True)
class _Link:
    socket: socket.socket
    unread: bytes = b""
    is_open: bool = False


class Crowd:
    """All of them connect at once."""

    def __init__(self, port: int, tokens: list[str], query: str = "") -> None:
        self.frames = 0
        self.last_frame = b""
        self._links: list[_Link] = []
        self._selector = selectors.DefaultSelector()
        for token in tokens:
            link = _Link(socket.create_connection(("127.0.0.1", port)))
            link.socket.sendall(
                f"GET /api/v1/events{query} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n"
                f"Authorization: Bearer {token}\r\n"
                "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n\r\n".encode()
            )
            self._links.append(link)
            self._selector.register(link.socket, selectors.EVENT_READ, link)
        while not all(link.is_open for link in self._links):
            self._read_the_ready(PATIENCE)

    def close(self) -> None:
        self._selector.close()
        for link in self._links:
            link.socket.close()

    def until_all_have(self, words: bytes) -> float:
        """The time at which the last of them had read a frame with these words."""
        have = Counter[_Link]()
        while len(have) < len(self._links):
            for link, frame in self._read_the_ready(PATIENCE):
                if words in frame:
                    have[link] += 1
                    self.last_frame = frame
        now = time.perf_counter()
        if max(have.values()) > 1:
            raise SystemExit("A socket got the same event twice.")
        return now

    def until_quiet(self, seconds: float) -> None:
        """Pings do not count."""
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            if self._read_the_ready(left, or_give_up=False):
                until = time.monotonic() + seconds

    def _read_the_ready(self, seconds: float, *, or_give_up: bool = True) -> list[tuple[_Link, bytes]]:
        if not (ready := self._selector.select(seconds)) and or_give_up:
            raise SystemExit("Gave up waiting for the sockets.")
        frames = [(key.data, frame) for key, _ in ready for frame in _read(key.data)]
        self.frames += len(frames)
        return frames


def _read(link: _Link) -> list[bytes]:
    if not (more := link.socket.recv(65_536)):
        raise SystemExit("The server dropped a socket.")
    data, frames = link.unread + more, []
    if not link.is_open and b"\r\n\r\n" in data:
        head, data = data.split(b"\r\n\r\n", 1)
        if not head.startswith(b"HTTP/1.1 101"):
            raise SystemExit(f"The server refused a socket: {head.decode()}")
        link.is_open = True
    while link.is_open and len(data) >= 2:
        start = {126: 4, 127: 10}.get(data[1], 2)
        end = start + (int.from_bytes(data[2:start]) if start > 2 else data[1])
        if len(data) < end:
            break
        kind, payload, data = data[0] & 0xF, data[start:end], data[end:]
        if kind == _TEXT:
            frames.append(payload)
        elif kind == _PING:
            link.socket.sendall(bytes([_MASKED_PONG, 0x80 | len(payload)]) + _NO_MASK + payload)
        elif kind == _CLOSE:
            raise SystemExit(f"The server closed a socket with {int.from_bytes(payload[:2])}.")
    link.unread = data
    return frames
