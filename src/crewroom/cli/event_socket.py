"""The event socket, for the commands that follow what happens."""

import json
from contextlib import closing
from typing import Any

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from crewroom.cli.client import Client, Unreachable

_TOO_SLOW = 4408


class Events:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._cursor: int | None = None
        self._socket = self._open()

    def next(self, seconds: float | None) -> dict[str, Any] | None:
        """None if nothing came in that time."""
        try:
            event: dict[str, Any] = json.loads(self._socket.recv(seconds))
        except TimeoutError:
            return None
        except ConnectionClosed as closed:
            if self._cursor is None or not (closed.rcvd and closed.rcvd.code == _TOO_SLOW):
                raise _lost(closed) from closed
            self._socket = self._open()
            return self.next(seconds)
        except (OSError, WebSocketException) as error:
            raise _lost(error) from error
        self._cursor = event.get("cursor", self._cursor)
        return event

    def close(self) -> None:
        self._socket.close()

    def _open(self) -> ClientConnection:
        query = "" if self._cursor is None else f"?after={self._cursor}"
        try:
            return connect(
                f"ws{self._client.url.removeprefix('http')}/api/v1/events{query}",
                additional_headers=self._client.authorization,
                proxy=None if self._client.is_direct else True,
                max_size=None,
                max_queue=None,
                close_timeout=1,
                legacy=True,
            )
        except (OSError, WebSocketException) as error:
            raise _lost(error) from error


def events_from_now(client: Client) -> closing[Events]:
    return closing(Events(client))


def _lost(error: Exception) -> Unreachable:
    return Unreachable(
        f"Cannot follow the event socket ({error}). "
        "Check that Crewroom is running, and that a proxy in between passes WebSockets on."
    )
