"""What the carriers to the phone apps share: a device's address, and a lasting connection to a service."""

import asyncio
import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import httpx2
from pydantic import StringConstraints, model_validator

from crewroom.kernel.calls import Node
from crewroom.kernel.settings import Settings
from crewroom.kernel.shapes import Input
from crewroom.notifications.carrier import NotDelivered, TryLater
from crewroom.notifications.shapes import AppCarrier
from crewroom.wire.addresses import DIRECT_TO_LOOPBACK

Signed = TypeVar("Signed")

_PATIENCE_SECONDS = 15
# Apple may take a sender that keeps connecting anew for an attacker.
_IDLE_SECONDS = 3_600
_DROPPED = (httpx2.RemoteProtocolError, httpx2.ReadError, httpx2.WriteError)


class AppAddress(Input):
    carrier: AppCarrier
    token: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_:.-]+$", max_length=4_096)]
    """What the service gave the app when it registered."""

    @model_validator(mode="after")
    def _as_apple_gives_it(self) -> Self:
        if self.carrier == "apns":
            if not re.fullmatch(r"([0-9a-fA-F]{2}){16,200}", self.token):
                raise ValueError("needs a device token of APNs in hexadecimal")
            self.token = self.token.lower()
        return self


def set_up(settings: Settings) -> list[AppCarrier]:
    keys: dict[AppCarrier, object] = {"apns": settings.apns_key_file, "fcm": settings.fcm_key_file}
    return [carrier for carrier, key in keys.items() if key]


async def with_key(file: Path | None, sign: Callable[[Path], Signed]) -> Signed:
    """The file is read for each new token, so one that has been replaced needs no restart."""
    if file is None:
        raise NotDelivered("This server no longer has a key to push to that app.")
    try:
        return await asyncio.to_thread(sign, file)
    except ValueError as wrong:
        raise TryLater(f"The server's setting for its key is not usable. {wrong}.") from None


def packed(payload: Mapping[str, Any]) -> bytes:
    """Escapes would triple the size of some scripts, and both services take only 4,096 bytes."""
    return json.dumps(payload, ensure_ascii=False, separators=(",", ":")).encode()


class Connections:
    def __init__(self, _node: Node) -> None:
        self._clients: dict[AppCarrier, httpx2.AsyncClient] = {}
        self._opening = asyncio.Lock()

    async def post(self, carrier: AppCarrier, url: str, **request: Any) -> httpx2.Response:
        async with self._opening:
            if carrier not in self._clients:
                self._clients[carrier] = await asyncio.to_thread(_client, carrier)
        client = self._clients[carrier]
        try:
            try:
                return await client.post(url, **request)
            except _DROPPED:
                # It may have died while idle. Should both arrive, the second replaces the first by its tag.
                return await client.post(url, **request)
        except httpx2.HTTPError as error:
            why = (
                "it did not answer in time" if isinstance(error, httpx2.TimeoutException) else "no connection"
            )
            raise TryLater(f"The push service at {httpx2.URL(url).host} was not reached: {why}.") from None

    async def close(self) -> None:
        for client in self._clients.values():
            await client.aclose()


def _client(carrier: AppCarrier) -> httpx2.AsyncClient:
    return httpx2.AsyncClient(
        http1=carrier != "apns",
        http2=carrier == "apns",
        timeout=_PATIENCE_SECONDS,
        limits=httpx2.Limits(max_connections=20, keepalive_expiry=_IDLE_SECONDS),
        mounts=DIRECT_TO_LOOPBACK,
    )


def failure_code(response: httpx2.Response, field: str) -> str:
    """The one word under that name, however deep, or "": the answer may as well be a proxy's page."""
    found = re.search(rf'"{field}"\s*:\s*"(\w{{1,60}})"', response.text)
    return found[1] if found else ""
