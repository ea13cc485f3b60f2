"""Whether people, their sockets and other computers reach the node at its public URL."""

import asyncio
import ssl

import httpx2
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus, WebSocketException

from crewroom.admin.checkup.findings import Diagnosis, State, found
from crewroom.kernel.settings import Settings
from crewroom.models.failures import caused_by
from crewroom.wire.addresses import is_loopback

_SECONDS = 8


async def public_url(settings: Settings, *, serving: bool) -> list[Diagnosis]:
    return [found("public_url", *await _judged(settings, serving))]


async def _judged(settings: Settings, serving: bool) -> tuple[State, str]:
    url = settings.url
    if settings.public_url is None and settings.host in ("0.0.0.0", "::"):
        return "warning", f"Other machines may connect, but links lead to {url}. Set --public-url."
    is_local = is_loopback(url)
    if serving and (problem := await _problem_at(url, is_local)):
        return problem
    if is_local:
        return "ok", f"{url}, which only this machine reaches."
    if url.startswith("http:"):
        return "warning", f"{url} is not encrypted. Beyond a network that you trust, add a proxy with TLS."
    if not settings.trusted_proxies:
        return "warning", "All who come through the proxy count as one address. Set CREWROOM_TRUSTED_PROXIES."
    return ("ok", f"{url} answers, sockets too.") if serving else ("skipped", "Start Crewroom to try it.")


async def _problem_at(url: str, is_local: bool) -> tuple[State, str] | None:
    try:
        async with await asyncio.to_thread(
            httpx2.AsyncClient, timeout=_SECONDS, trust_env=not is_local
        ) as client:
            response = await client.get(f"{url}/livez")
    except httpx2.HTTPError as error:
        if caused_by(error, ssl.SSLError):
            return "failed", f"{url} has no certificate that is trusted here. Renew it, or check its name."
        # Many routers do not lead a machine back to itself by its outside address.
        return "warning", f"{url} does not answer from here. Check its DNS, its proxy and --public-url."
    if response.content != b'{"ok":true}':
        return "failed", (
            f"{url} does not answer as Crewroom does (HTTP {response.status_code}). "
            "Check --public-url, and that the proxy passes on every path and the Host header."
        )
    if not await _takes_sockets(url, is_local):
        return "failed", f"{url} takes no WebSocket, so nothing is live. Have the proxy pass upgrades on."
    return None


async def _takes_sockets(url: str, is_local: bool) -> bool:
    """With no token, the socket's own route refuses with 401. A plain request finds no such route."""
    address = f"{url.replace('http', 'ws', 1)}/api/v1/events"
    try:
        await (await connect(address, open_timeout=_SECONDS, proxy=None if is_local else True)).close()
    except InvalidStatus as refusal:
        return refusal.response.status_code == 401
    except (OSError, WebSocketException):
        return False
    return True
