"""A repeated `Idempotency-Key` gets the first answer again."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from crewroom.kernel.calls import Call, Change

KEPT_HOURS = 7 * 24


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    body: bytes
    replayed: bool = False


def scoped(verb: str, key: str) -> bytes:
    return hashlib.sha256(f"{verb}\n{key}".encode()).digest()


async def reserve(change: Change, keys: Iterable[tuple[str, bytes]]) -> None:
    """Take members' keys before any other lock. A twin holds its key while it waits for those locks."""
    if ordered := sorted(keys):
        await change.db.execute(
            "INSERT INTO idempotency_keys (member, key) SELECT * FROM unnest($1::text[], $2::bytea[])"
            " ON CONFLICT DO NOTHING",
            *zip(*ordered, strict=True),
        )


async def claim(call: Call, key: bytes) -> Answer | None:
    """Return the first answer if there is one. A twin that is still running is waited for."""
    if await call.db.fetchval(
        "INSERT INTO idempotency_keys (member, key) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING true",
        call.caller.handle,
        key,
    ):
        return None
    return await recall(call, key)


async def recall(call: Call, key: bytes) -> Answer | None:
    row = await call.db.fetchrow(
        "SELECT status, opening, sealed_body FROM idempotency_keys WHERE member = $1 AND key = $2",
        call.caller.handle,
        key,
    )
    if row is None or row["status"] is None:
        return None
    body = row["opening"].encode() + call.node.keys.unseal(row["sealed_body"])
    return Answer(row["status"], body, replayed=True)


async def remember(call: Call, key: bytes, answer: Answer) -> None:
    # Sealed, because an answer may hold a token, and tokens are never stored in the clear.
    await call.db.execute(
        """
        INSERT INTO idempotency_keys AS old (member, key, status, sealed_body) VALUES ($1, $2, $3, $4)
        ON CONFLICT (workspace_id, member, key) DO UPDATE SET status = $3, sealed_body = $4
        WHERE old.status IS NULL
        """,
        call.caller.handle,
        key,
        answer.status,
        call.node.keys.seal(answer.body),
    )


async def forget_old(change: Change) -> None:
    await change.db.execute(
        "DELETE FROM idempotency_keys WHERE created_at < now() - make_interval(hours => $1)", KEPT_HOURS
    )
