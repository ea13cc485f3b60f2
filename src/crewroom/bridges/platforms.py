"""The platforms. One is imported only when a bot uses it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pkgutil import resolve_name
from typing import Literal

import httpx2

from crewroom.bridges.bridge import Bridge
from crewroom.kernel.settings import Settings
from crewroom.wire.addresses import DIRECT_TO_LOOPBACK

Platform = Literal["telegram", "qq"]

_BRIDGES: dict[Platform, str] = {"telegram": "telegram:Telegram", "qq": "qq.bot:QQ"}
_trust = cache(httpx2.create_ssl_context)


def bridge_of(platform: Platform) -> type[Bridge]:
    kind: type[Bridge] = resolve_name(f"crewroom.bridges.{_BRIDGES[platform]}")
    return kind


@asynccontextmanager
async def opened(
    settings: Settings, platform: Platform, credentials: dict[str, str]
) -> AsyncIterator[Bridge]:
    trust = await asyncio.to_thread(_trust)
    async with httpx2.AsyncClient(timeout=30, verify=trust, mounts=DIRECT_TO_LOOPBACK) as http:
        yield bridge_of(platform)(settings, http, credentials)
