"""The doorbell's line through Valkey or Redis. Each node has a channel, which only its peers know of."""

import asyncio
from collections.abc import Callable
from typing import NoReturn

from valkey.asyncio import Valkey
from valkey.exceptions import ValkeyError

_QUIET_SECONDS = 5
_PATIENCE_SECONDS = 2


def client_for(url: str) -> Valkey:
    # Unless it is told to, the library takes a certificate that was made for any host.
    tls = {"ssl_check_hostname": True} if url.partition(":")[0] in ("valkeys", "rediss") else {}
    client: Valkey = Valkey.from_url(url, socket_connect_timeout=_QUIET_SECONDS, **tls)
    return client


class ValkeyLine:
    name = "Valkey"

    def __init__(self, url: str, node: str) -> None:
        self._url, self._node = url, node
        self._client: Valkey | None = None

    async def listen(self, hear: Callable[[str], None], connected: Callable[[], None]) -> NoReturn:
        client = client_for(self._url)
        inbox = client.pubsub()
        try:
            async with asyncio.timeout(_QUIET_SECONDS):
                await inbox.subscribe(f"crewroom:{self._node}")
                await inbox.get_message(timeout=None)
                await client.ping()
            self._client, pinged = client, False
            connected()
            while self._client:
                message = await inbox.get_message(timeout=_QUIET_SECONDS)
                if message is None and pinged:
                    break
                if pinged := message is None:
                    await inbox.ping()
                elif message["type"] == "message":
                    hear(message["data"].decode(errors="replace"))
            raise ConnectionError("it stopped answering")
        finally:
            self._client = None
            await inbox.aclose()  # type: ignore[no-untyped-call]
            await client.aclose()

    async def send(self, frame: str, nodes: list[str]) -> bool:
        if self._client is None:
            return False
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS), self._client.pipeline(transaction=False) as batch:
                for node in nodes:
                    batch.publish(f"crewroom:{node}", frame)
                return all(await batch.execute())
        except (OSError, ValkeyError):
            self._client = None
            return False
