"""Uvicorn's WebSocket protocol, with a short way to write and a deadline for a peer that stops reading."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from crewroom.server.subscribers import TOO_SLOW, WRITE_NOW

_STALL_SECONDS = 15
_LAST_CHANCE_SECONDS = 30


class SocketProtocol(WebSocketsSansIOProtocol):
    _deadline: asyncio.TimerHandle | None = None

    async def run_asgi(self) -> None:
        self.scope["state"][WRITE_NOW] = self._write_now
        await super().run_asgi()

    def _write_now(self, encoded: bytes) -> bool:
        if self.close_sent or not self.writable.is_set() or self.transport.is_closing():
            return False
        self.transport.write(encoded)
        return True

    def pause_writing(self) -> None:
        super().pause_writing()
        if not self.disconnected:
            self._deadline = self.loop.call_later(_STALL_SECONDS, self._drop)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._deadline and not self.disconnected:
            self._deadline.cancel()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._deadline:
            self._deadline.cancel()

    def keepalive_timeout(self) -> None:
        self._drop()

    def send(self, message: Any) -> Coroutine[Any, Any, None]:
        if message["type"] == "websocket.close":
            # It goes behind what is waiting, and does not itself wait for room.
            self.writable.set()
        return super().send(message)

    def _drop(self) -> None:
        """The app is let go at once. The peer has a while to read up to the close code."""
        self.stop_keepalive()
        if not (self.close_sent or self.transport.is_closing()):
            self.conn.send_close(*TOO_SLOW)
            self.transport.write(b"".join(self.conn.data_to_send()))
        self.close_sent = self.disconnected = True
        self.queue.put_nowait({"type": "websocket.disconnect", "code": TOO_SLOW.code})
        self.writable.set()
        for timer in (self._deadline, self.close_timer):
            if timer:
                timer.cancel()
        self._deadline = self.close_timer = self.loop.call_later(_LAST_CHANCE_SECONDS, self.transport.abort)
