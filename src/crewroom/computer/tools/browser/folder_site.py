"""The working folder as a web site, so that the browser never needs `file://` and all that it reaches."""

import asyncio
import mimetypes
import secrets
from asyncio import StreamReader, StreamWriter
from urllib.parse import quote, unquote, urlsplit

from crewroom.computer.engines.base import Setup
from crewroom.computer.tools import paths
from crewroom.computer.tools.kit import ToolError
from crewroom.system.paths import for_url, from_url

FILE_BYTES = 50_000_000
_ABSOLUTE = "/@"


class FolderSite:
    def __init__(self, setup: Setup) -> None:
        self.host = f"folder-{secrets.token_hex(8)}.localhost"
        """Other sites cannot guess it, and so cannot embed its files."""
        self._setup = setup

    def address_of(self, place: paths.Place) -> str:
        path = (
            f"/{quote(place.shown)}"
            if place.root == self._setup.folder
            else _ABSOLUTE + quote(for_url(place.path))
        )
        ending = "/" if place.path.is_dir() and place.path != place.root else ""
        return f"http://{self.host}{path}{ending}"

    async def answer(self, reader: StreamReader, writer: StreamWriter) -> None:
        _, target, *_ = (await reader.readuntil(b"\r\n\r\n")).decode().split(maxsplit=2)
        status, kind, content = await asyncio.to_thread(self._find, unquote(urlsplit(target).path))
        head = [
            f"HTTP/1.1 {status}",
            f"Content-Type: {kind}",
            f"Content-Length: {len(content)}",
            "Cache-Control: no-store",
            "Referrer-Policy: no-referrer",
            "Cross-Origin-Resource-Policy: same-origin",
            "Connection: close",
        ]
        if not writer.is_closing():
            writer.write("\r\n".join([*head, "", ""]).encode() + content)
            await writer.drain()

    def _find(self, path: str) -> tuple[str, str, bytes]:
        path += "index.html" if path.endswith("/") else ""
        typed = from_url(path.removeprefix(_ABSOLUTE)) if path.startswith(f"{_ABSOLUTE}/") else f".{path}"
        try:
            content = paths.locate(self._setup, typed).read(FILE_BYTES)
        except (ToolError, OSError):
            return "404 Not Found", "text/plain", b"There is no such file in the working folder."
        kind = mimetypes.guess_type(path)[0] or "text/plain"
        # A header would override what the page says of itself.
        declares_its_own = "html" in kind and b"charset" in content[:1_024].lower()
        return "200 OK", kind if declares_its_own else f"{kind}; charset=utf-8", content
