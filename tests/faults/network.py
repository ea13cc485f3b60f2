"""Wires on loopback that can fail. One with several ends is a proxy, which picks anew for each connection."""

import asyncio
from contextlib import suppress
from urllib.parse import unquote, urlsplit


def socket_of(database_url):
    folder, _, port = urlsplit(database_url).netloc.rpartition("@")[2].rpartition(":")
    return f"{unquote(folder)}/.s.PGSQL.{port}"


class _End(asyncio.Protocol):
    def __init__(self, wire, other=None):
        self.wire, self.other, self.is_near = wire, other, other is None
        self.early, self.loses_the_answer = b"", False

    def connection_made(self, transport):
        self.transport = transport
        self.wire.open_ends.add(self)
        if self.is_near:
            self._joining = asyncio.ensure_future(self.wire.join(self))

    def data_received(self, data):
        if self.loses_the_answer:
            self.transport.abort()
        elif self.other is None:
            self.early += data
        elif self.wire.state == "whole" and not self.other.transport.is_closing():
            self.other.transport.write(data)
            self.other.loses_the_answer |= self.is_near and self.wire.dooms(data)

    def connection_lost(self, _error):
        self.wire.open_ends.discard(self)
        if self.other and self.wire.state != "silent":
            self.other.transport.close()


class Wire:
    def __init__(self, ends, random):
        """An end is a port on loopback, or a Unix socket's path."""
        self._ends, self._random = ends, random
        self.open_ends, self.state, self._doomed = set(), "whole", None

    async def __aenter__(self):
        self._server = await asyncio.get_running_loop().create_server(lambda: _End(self), "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    async def join(self, near):
        for end in self._random.sample(self._ends, len(self._ends)) if self.state == "whole" else ():
            with suppress(OSError):
                _, near.other = await self._connect(end, lambda: _End(self, near))
                break
        if near.other and self.state == "whole" and not near.transport.is_closing():
            near.data_received(near.early)
        elif self.state != "silent":
            near.transport.abort()
            if near.other:
                near.other.transport.abort()

    def _connect(self, end, protocol):
        loop = asyncio.get_running_loop()
        if isinstance(end, int):
            return loop.create_connection(protocol, "127.0.0.1", end)
        return loop.create_unix_connection(protocol, end)

    def dooms(self, sent):
        return self._doomed is not None and self._doomed in sent and self._random.random() < 0.3

    def cut(self):
        """Reset every connection, and each new one."""
        self.state = "cut"
        for end in [*self.open_ends]:
            end.transport.abort()

    def go_silent(self):
        """Nothing passes, not even a connection's end. All are reset when the wire is mended."""
        self.state = "silent"

    def lose_answers(self, to):
        """What holds these bytes is delivered, and now and then the connection breaks before its answer."""
        self._doomed = to

    def mend(self):
        if self.state == "silent":
            self.cut()
        self.state, self._doomed = "whole", None
