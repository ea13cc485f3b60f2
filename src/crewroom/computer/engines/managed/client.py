"""The managed engine's two ways to the server: the gateway, and verbs."""

import asyncio
import contextlib
import uuid
from collections.abc import Callable
from functools import cache
from typing import Self

import httpx2
from pydantic import ValidationError

from crewroom.computer.engines.base import EngineFailure, Setup
from crewroom.computer.engines.utterance import GATED, READ
from crewroom.wire import gateway
from crewroom.wire.addresses import is_loopback
from crewroom.wire.gateway import CallFailed, Heartbeat, ModelCall, Piece, Refit, Replied, Retrying
from crewroom.wire.link import Tool
from crewroom.wire.steps import Failed

CONNECT_SECONDS = 10
# Well within the 5 s after which the briefest proxies close a connection, perhaps just as it is used again.
KEEP_ALIVE_SECONDS = 3
MISSED_HEARTBEATS = 8
# A minute in all, which is enough for a server to restart.
RETRY_DELAYS = (0.5, 1.5, 3, 5, 10, 10, 15, 15)
# What a proxy answers for a server that is down, and a server whose database is.
AWAY_STATUSES = (502, 503, 504)

_PATIENT = httpx2.Timeout(None, connect=CONNECT_SECONDS)
_OVERSIZED = "The conversation is too long to send. Restart the agent's conversation."
_LINK_LOST = "The computer lost its connection to the server during a model call."
_UNREACHABLE = "The computer could not reach the server for a minute. Ask again."
_WAITING = Retrying(message=f"{_LINK_LOST} The call is repeated when the server is back.")

# Each task has a conversation of its own, and would otherwise spend 30 ms on loading these.
_certificates = cache(httpx2.create_ssl_context)


Watch = Callable[[Piece | Retrying | Heartbeat], None]


class ServerAway(EngineFailure):
    def __init__(self) -> None:
        super().__init__(Failed(reason="crashed", message=f"{_LINK_LOST} Ask again."))


class ContextOverflow(EngineFailure):
    def __init__(self, message: str, window: int | None = None) -> None:
        super().__init__(Failed(reason="model_error", message=message))
        self.window = window


class Misfit(Exception):
    """The call was not made, because the model's window is not the one that it was fitted to."""

    def __init__(self, window: int | None) -> None:
        self.window = window


class Client:
    def __init__(self, http: httpx2.AsyncClient) -> None:
        self._http = http

    @classmethod
    async def open(cls, setup: Setup) -> Self:
        remote = not is_loopback(setup.server)
        # Making a client loads modules.
        http = await asyncio.to_thread(
            httpx2.AsyncClient,
            base_url=setup.server,
            headers={"authorization": f"Bearer {setup.token}", "content-type": "application/json"},
            trust_env=remote,
            verify=await asyncio.to_thread(_certificates, trust_env=remote),
            limits=httpx2.Limits(keepalive_expiry=KEEP_ALIVE_SECONDS),
        )
        return cls(http)

    async def close(self) -> None:
        await self._http.aclose()

    async def ask_model(self, call: ModelCall, watch: Watch) -> Replied:
        body = call.model_dump_json().encode()
        if len(body) > gateway.CALL_LIMIT:
            raise ContextOverflow(_OVERSIZED)
        for tries, delay in enumerate(RETRY_DELAYS):
            try:
                return await self._ask_once(body, watch)
            except ServerAway:
                if not tries:
                    watch(_WAITING)
            await asyncio.sleep(delay)
        return await self._ask_once(body, watch)

    async def _ask_once(self, body: bytes, watch: Watch) -> Replied:
        timeout = httpx2.Timeout(gateway.HEARTBEAT_SECONDS * MISSED_HEARTBEATS, connect=CONNECT_SECONDS)
        try:
            async with self._http.stream(
                "POST", gateway.GATEWAY_PATH, content=body, timeout=timeout
            ) as answer:
                return await _read_reply(answer, watch)
        except (httpx2.HTTPError, ValidationError):
            raise ServerAway from None

    async def fetch_file(self, file: str) -> bytes | None:
        with contextlib.suppress(httpx2.HTTPError):
            return (await self._http.get(f"/api/v1/files/{file}", timeout=60)).raise_for_status().content
        return None

    async def call_verb(self, tool: Tool, arguments: str) -> tuple[bool, str]:
        """Whether it succeeded, and its result or its refusal. It may wait long for a person's approval."""
        if tool.name in (READ, *GATED):
            return await self._call_until_answered(tool, arguments)
        return await self._call_at_most_once(tool, arguments)

    async def _call_until_answered(self, tool: Tool, arguments: str) -> tuple[bool, str]:
        """The gate counts this verb's answer as shown, so one that is lost is asked for again."""
        key = {"idempotency-key": uuid.uuid4().hex}
        for delay in RETRY_DELAYS:
            with contextlib.suppress(httpx2.HTTPError):
                answer = await self._http.post(tool.path, content=arguments, headers=key, timeout=_PATIENT)
                if answer.status_code not in AWAY_STATUSES:
                    return answer.is_success, answer.text
            await asyncio.sleep(delay)
        # The turn's failure takes the gate's mark back.
        raise EngineFailure(Failed(reason="crashed", message=_UNREACHABLE))

    async def _call_at_most_once(self, tool: Tool, arguments: str) -> tuple[bool, str]:
        """It is sent again only if it cannot have taken effect."""
        for delay in RETRY_DELAYS:
            try:
                answer = await self._http.post(tool.path, content=arguments, timeout=_PATIENT)
            except httpx2.ConnectError:
                pass
            except httpx2.HTTPError:
                return False, "The connection to the server was lost. Check whether the call took effect."
            else:
                if not _was_only_waiting(answer):
                    return answer.is_success, answer.text
            await asyncio.sleep(delay)
        return False, "The server cannot be reached, so nothing was done."


def _was_only_waiting(answer: httpx2.Response) -> bool:
    """A node that stops ends such calls, and another can take them up."""
    with contextlib.suppress(ValueError, KeyError, TypeError):
        return answer.status_code == 503 and bool(answer.json()["data"]["waiting"])
    return False


async def _read_reply(answer: httpx2.Response, watch: Watch) -> Replied:
    if answer.status_code == 413:
        raise ContextOverflow(_OVERSIZED)
    if answer.status_code in AWAY_STATUSES:
        raise ServerAway
    if not answer.is_success:
        message = f"The server refused a model call with HTTP {answer.status_code}. Ask again."
        raise EngineFailure(Failed(reason="crashed", message=message))
    # Not `aiter_lines`, which also breaks at characters that JSON leaves unescaped, such as U+2028.
    rest = b""
    chunks = answer.aiter_bytes()
    async for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in map(gateway.LINE.validate_json, lines):
            match line:
                case Piece() | Retrying() | Heartbeat():
                    watch(line)
                case Replied():
                    # Only a response that is read to its end leaves the connection fit for the next call.
                    with contextlib.suppress(httpx2.HTTPError):
                        await anext(chunks, None)
                    return line
                case Refit():
                    raise Misfit(line.window)
                case CallFailed():
                    if line.reason == "context_overflow":
                        raise ContextOverflow(line.message, line.window)
                    raise EngineFailure(
                        Failed(reason=line.reason, message=line.message, resets_at=line.resets_at)
                    )
    raise ServerAway
