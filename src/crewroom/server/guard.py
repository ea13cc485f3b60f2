"""Keeps other sites out: checks `Host` and `Origin` on every request and socket, and sets safety headers."""

import asyncio
import ipaddress
import re
import socket
from functools import lru_cache
from time import perf_counter
from urllib.parse import urlsplit

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crewroom.kernel.refusals import Forbidden, Unavailable
from crewroom.kernel.settings import Settings
from crewroom.kernel.tallies import Tallies
from crewroom.server import calls_log
from crewroom.server.responses import refusal_response

OTHER_SITE = "crewroom.other_site"
"""In the scope of a request that was let in from another site: its origin."""

_HOST = re.compile(r"([a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]+)?")
# An MCP client that runs in a browser needs these. `/mcp` then checks the site against the token.
_OPEN_TO_OTHER_SITES = re.compile(r"/\.well-known/.*|/oauth/(register|token|revoke)|/mcp/?")
_PAGE_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:{store}; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_OPENINGS = {"http.response.start", "websocket.accept", "websocket.http.response.start"}
_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, tallies: Tallies) -> None:
        self._app, self._tallies = app, tallies
        self._for_other_sites = CORSMiddleware(
            app,
            allow_origins=["*"],
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["*"],
            expose_headers=["www-authenticate", "retry-after", "x-request-id"],
        )
        store = f" {settings.s3_links_url}/{settings.s3_bucket}/" if settings.s3_links_url else ""
        self._headers = [(b"content-security-policy", _PAGE_POLICY.format(store=store).encode()), *_HEADERS]
        public = urlsplit(settings.url)
        self._public_origin = f"{public.scheme}://{public.netloc}".lower()
        self._names = {"localhost", settings.host.lower(), public.hostname}
        self._answers_to = lru_cache(64)(self._is_ours)
        if settings.pod_server_url:
            self._names.add(settings.pod_server_url.host)
        if settings.host in ("0.0.0.0", "::"):
            machine = socket.gethostname().lower()
            self._names |= {machine, f"{machine}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, request = perf_counter(), (calls_log.HEADER, calls_log.begin(scope))

        answered = False

        async def send_with_headers(message: Message) -> None:
            nonlocal answered
            if message["type"] in _OPENINGS:
                answered = True
                message["headers"] = [*message.get("headers", ()), *self._headers, request]
                calls_log.note(self._tallies, scope, message.get("status", 101), perf_counter() - began)
            await send(message)

        try:
            await self._answerer(scope)(scope, receive, send_with_headers)
        except asyncio.CancelledError:
            # The node's time to drain is up, and uvicorn's own answer would be a bare 500.
            if answered:
                raise
            cut = Unavailable("stopping", "The server stopped before this call ended. Make it again.")
            await refusal_response(cut)(scope, receive, send_with_headers)

    def _answerer(self, scope: Scope) -> ASGIApp:
        headers = dict(reversed(scope["headers"]))
        host = headers.get(b"host", b"").decode("latin-1").lower()
        if not self._answers_to(host):
            return refusal_response(
                Forbidden("unknown_host", "This server does not answer to that name. Set --public-url to it.")
            )
        if b"origin" not in headers:
            return self._app
        origin = headers[b"origin"].decode("latin-1")
        if origin.lower() in (f"http://{host}", f"https://{host}", self._public_origin):
            return self._app
        if (
            scope["type"] == "http"
            and b"cookie" not in headers
            and _OPEN_TO_OTHER_SITES.fullmatch(scope["path"])
        ):
            scope[OTHER_SITE] = origin
            return self._for_other_sites
        return refusal_response(
            Forbidden(
                "other_site",
                "This request came from another site. Behind a proxy, set --public-url to its address.",
            )
        )

    def _is_ours(self, host: str) -> bool:
        try:
            parts = urlsplit(f"//{host}")
            if not _HOST.fullmatch(host) or parts.port == 0:
                return False
            name = parts.hostname or ""
            # DNS rebinding needs a name, so a bare address is safe to answer to.
            return name in self._names or ipaddress.ip_address(name) is not None
        except ValueError:
            return False
