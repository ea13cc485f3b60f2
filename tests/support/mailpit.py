"""A real SMTP server that keeps what it is sent: Mailpit, on loopback."""

import asyncio
import socket
from contextlib import asynccontextmanager, suppress
from email import message_from_bytes, policy

import httpx2

from crewroom.cli import programs
from tests.support.crew import eventually
from tests.support.up import PLAIN_HTTP, free_ports


class Mailpit:
    def __init__(self, port, http):
        self.port, self.url, self._http = port, f"smtp://127.0.0.1:{port}", http

    async def mails(self):
        """Oldest first. Mailpit adds the envelope's sender as Return-Path."""
        listed = (await self._http.get("/api/v1/messages", params={"limit": 500})).json()["messages"]
        raw = [await self._http.get(f"/api/v1/message/{each['ID']}/raw") for each in reversed(listed)]
        return [message_from_bytes(each.content, policy=policy.default) for each in raw]

    async def until(self, count=1):
        """All that it has, once that is at least so many."""

        async def enough():
            return len(found := await self.mails()) >= count and found

        return await eventually(enough)


def text_of(mail):
    return mail.get_body(["plain"]).get_content().replace("\r\n", "\n").strip()


@asynccontextmanager
async def running_mailpit(folder, *flags):
    """Give its `url` to the server: `await crew.restart_server(smtp_url=mailpit.url)`."""
    program = await asyncio.to_thread(programs.fetched, programs.MAILPIT) / "mailpit"
    port, web_port = free_ports(2)
    process = await asyncio.create_subprocess_exec(
        *(program, "--smtp", f"127.0.0.1:{port}", "--listen", f"127.0.0.1:{web_port}"),
        *("--database", folder / f"mailpit-{port}.db", "--quiet"),
        *("--smtp-disable-rdns", "--disable-version-check", *flags),
        env={},
    )

    async def ready():
        assert process.returncode is None, "Mailpit did not start."
        with suppress(httpx2.TransportError, OSError):
            socket.create_connection(("127.0.0.1", port)).close()
            return (await http.get("/readyz")).is_success
        return False

    try:
        async with httpx2.AsyncClient(
            base_url=f"http://127.0.0.1:{web_port}", timeout=30, **PLAIN_HTTP
        ) as http:
            await eventually(ready)
            yield Mailpit(port, http)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
