"""Links to sign in, join or set up. The code follows a `#`, so that no proxy or log sees it."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from crewroom.kernel.calls import Change, Node, Role
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import NotFound
from crewroom.kernel.secrets import new_token, token_hash

LinkKind = Literal["sign_in", "invitation", "phone"]
SIGN_IN_LIFE = timedelta(hours=24)
LIVE = "SELECT hash FROM links WHERE uses_left > 0 AND expires_at > now()"

_PAGES = {"sign_in": "welcome", "invitation": "join", "phone": "welcome"}


@dataclass(frozen=True)
class Link:
    id: str
    kind: LinkKind
    member: str
    role: Role


def dead_link() -> NotFound:
    return NotFound(
        "dead_link",
        "This link has been used or has expired. Ask for a new one, or run `crewroom admin link`.",
    )


async def create(
    change: Change, kind: LinkKind, member: str, *, life: timedelta, uses: int = 1, role: Role = "member"
) -> tuple[str, str]:
    """The link's id, and its address."""
    code = new_token("phone" if kind == "phone" else "link")
    link_id = await store(change, kind, token_hash(code), member, life=life, uses=uses, role=role)
    return link_id, f"{change.node.settings.url}/{_PAGES[kind]}#{code}"


async def store(
    change: Change,
    kind: LinkKind,
    hashed: bytes,
    member: str,
    *,
    life: timedelta,
    uses: int = 1,
    role: Role = "member",
) -> str:
    link_id = new_id("link")
    await change.db.execute(
        "INSERT INTO links (id, kind, hash, member, role, uses_left, expires_at)"
        " VALUES ($1, $2, $3, $4, $5, $6, now() + $7)",
        *(link_id, kind, hashed, member, role, uses, life),
    )
    return link_id


@asynccontextmanager
async def opened(node: Node, code: str) -> AsyncIterator[tuple[Change, Link]]:
    """A transaction in the link's workspace, with the link locked."""
    workspace = await node.pool.fetchval("SELECT workspace_of_link($1)", token_hash(code))
    async with node.change(workspace or "") as change:
        row = await change.db.fetchrow(
            "SELECT id, kind, member, role FROM links"
            " WHERE hash = $1 AND uses_left > 0 AND expires_at > now() FOR UPDATE",
            token_hash(code),
        )
        if row is None:
            raise dead_link()
        yield change, Link(*row)


async def spend(change: Change, link: Link, kind: LinkKind) -> None:
    if link.kind != kind:
        raise dead_link()
    await change.db.execute("UPDATE links SET uses_left = uses_left - 1 WHERE id = $1", link.id)


def setup_url(node: Node) -> str:
    """Signed rather than stored: there is no workspace to store it in, and it dies once there is one."""
    expiry = str(int(time.time() + SIGN_IN_LIFE.total_seconds()))
    return f"{node.settings.url}/welcome#setup.{expiry}.{node.keys.sign('setup', expiry)}"


def is_setup_code(node: Node, code: str) -> bool:
    expiry, _, signature = code.removeprefix("setup.").partition(".")
    return node.keys.verify(signature, "setup", expiry) and int(expiry) > time.time()


async def prune(change: Change, most: int) -> int:
    rows = await change.db.fetch(
        "DELETE FROM links WHERE id IN"
        " (SELECT id FROM links WHERE expires_at < now() - interval '30 days' LIMIT $1) RETURNING true",
        most,
    )
    return len(rows)
