"""Clients that behave as the API asks: they repeat a call under one key, and resume a socket by cursor."""

import asyncio
import json
import time
import uuid

import httpx2
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from tests.support.crew import PATIENCE

LAST_EVENT = "Audited"
"""The name that a workspace is given at the end, so that a socket can tell that it has had everything."""

_READS = ("_read", "_list", "_get", "_search", "_query", "_record", "_summary")


class Member:
    def __init__(self, history, http, who, token, *, is_agent=False):
        self.history, self._http, self.who, self._is_agent = history, http, who, is_agent
        self.handle = who.partition("/")[2]
        self.headers = {"authorization": f"Bearer {token}"}

    async def attempt(self, verb, /, **args):
        """Tries until there is an answer, which may be a refusal, and returns the history's entry."""
        # An agent's read moves its mark in the gate, so it too must get the first answer again.
        needs_a_key = self._is_agent or not verb.endswith(_READS)
        headers = self.headers | ({"idempotency-key": str(uuid.uuid4())} if needs_a_key else {})
        troubles, sent_at, timeout = [], time.time(), 2.0
        while time.time() < sent_at + PATIENCE:
            try:
                path = "/api/v1/" + verb.replace("_", "/", 1)
                response = await self._http.post(path, json=args, headers=headers, timeout=timeout)
            except httpx2.TransportError as error:
                troubles.append(type(error).__name__)
                timeout *= 1.5 if isinstance(error, httpx2.TimeoutException) else 1
            else:
                if response.status_code < 500 and response.status_code != 429:
                    return self.history.add(
                        "call",
                        **{"who": self.who, "verb": verb, "args": args, "sent_at": sent_at},
                        **{"troubles": troubles, "status": response.status_code, "answer": response.json()},
                    )
                troubles.append(response.status_code)
            await asyncio.sleep(min(0.05 * len(troubles), 0.5))
        raise AssertionError(f"{self.who} got no answer to {verb} {args}, but {troubles[-5:]}.")

    async def call(self, verb, /, **args):
        call = await self.attempt(verb, **args)
        assert call.status == 200, f"{self.who} was refused {verb} {args}: {call.answer}"
        return call.answer

    async def read(self, room, after=0):
        """All that follows a `seq`."""
        page = await self.call("chat_read", room=room, after=after, limit=200)
        rest = await self.read(room, page["messages"][-1]["seq"]) if page["more"] else []
        return page["messages"] + rest


class Follower:
    """A member's event socket, from the start of the log."""

    def __init__(self, member, url, *, live):
        self._member, self._live = member, live
        self._address = f"ws{url[4:]}/api/v1/events"
        self.cursor, self.has_caught_up = 0, False

    async def follow(self):
        timeout = 2.0
        while True:
            try:
                async with connect(
                    f"{self._address}?after={self.cursor}",
                    additional_headers=self._member.headers,
                    proxy=None,
                    open_timeout=timeout,
                    close_timeout=0,
                ) as socket:
                    timeout = 2.0
                    await self._record(socket)
            except TimeoutError:
                timeout *= 1.5
            except (OSError, WebSocketException):
                pass
            await asyncio.sleep(0.2)

    async def _record(self, socket):
        history, who = self._member.history, self._member.who
        try:
            while True:
                if "cursor" in (frame := json.loads(await socket.recv())):
                    self.cursor = frame["cursor"]
                    history.add("event", who=who, live=self._live, **frame)
                    self.has_caught_up |= frame["data"].get("name") == LAST_EVENT
        except WebSocketException:
            history.add("hang_up", who=who)
            raise
