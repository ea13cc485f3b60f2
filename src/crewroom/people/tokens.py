"""Bearer tokens and browser sessions. Only their hashes are stored."""

from datetime import timedelta
from typing import Literal

from asyncpg import Record

from crewroom.kernel.batches import Batches
from crewroom.kernel.calls import Call, Caller, Change, ConnectionScope, Node
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import Forbidden, NotFound, Unauthenticated
from crewroom.kernel.secrets import new_token, token_hash
from crewroom.kernel.shapes import Done, Id, Input, Name, Output
from crewroom.kernel.verbs import verb
from crewroom.people import members
from crewroom.people.handles import Handle
from crewroom.people.shapes import TOKENS_REVOKED, Token

SESSION_LIFE = timedelta(days=90)
RESET_WINDOW = timedelta(hours=1)


class CreateToken(Input):
    member: Handle
    """Yourself, or an agent that you own."""
    name: Name = "API token"
    """What it is for, to tell it from others."""


class NewToken(Output):
    id: str
    token: str
    """Shown only this once."""


class ListTokens(Input):
    member: Handle | None = None
    """An agent that you own, or as an admin any agent. By default, yourself."""


class Tokens(Output):
    tokens: list[Token]


class WhichToken(Input):
    id: Id


def signed_out() -> Unauthenticated:
    return Unauthenticated("signed_out", "This needs a valid token. Sign in again, or create a new token.")


def _look_ups(node: Node) -> Batches[None, bytes, Record | None]:
    """Shared, and never cached: a look-up starts after its call has arrived, so revoking acts at once."""

    async def holders(_key: None, hashes: list[bytes]) -> list[Record | None]:
        rows = await node.pool.fetch("SELECT * FROM holders_of_tokens($1)", hashes, share="/tokens")
        return [*map({row["hash"]: row for row in rows}.get, hashes)]

    return Batches(holders, most=500)


async def authenticate(node: Node, token: str) -> Caller:
    if (row := await node.part(_look_ups).join(None, token_hash(token))) is None:
        raise signed_out()
    workspace, handle, kind, role, token_id, owner, _, allowed = row
    if allowed:
        # An admin's assistant is no admin.
        return Caller(workspace, handle, kind, token=token_id, connection=ConnectionScope(**allowed))
    return Caller(workspace, handle, kind, role, token_id, owner)


async def require_unrevoked(call: Call) -> None:
    """For a verb that waits. A connection outlives each of its tokens."""
    caller = call.caller
    table, key = ("connections", caller.connection.id) if caller.connection else ("tokens", caller.token)
    if not await call.db.fetchval(f"SELECT true FROM {table} WHERE id = $1", key):
        raise signed_out()


async def still_valid(change: Change, hashes: list[bytes]) -> set[bytes]:
    return {row["hash"] for row in await change.db.fetch("SELECT hash FROM holders_of_tokens($1)", hashes)}


async def issue(
    change: Change, member: str, kind: Literal["session", "api"], name: str, *, may_reset: bool = False
) -> NewToken:
    issued = NewToken(id=new_id("token"), token=new_token("crew"))
    await change.db.execute(
        """
        INSERT INTO tokens (id, member, kind, name, hash, expires_at, may_reset_password_until)
        VALUES ($1, $2, $3, $4, $5, now() + $6, now() + $7)
        """,
        *(issued.id, member, kind, name, token_hash(issued.token)),
        SESSION_LIFE if kind == "session" else None,
        RESET_WINDOW if may_reset else None,
    )
    return issued


async def revoke_all(change: Change, handles: list[str]) -> None:
    await change.db.execute("DELETE FROM tokens WHERE member = ANY ($1)", handles)
    await change.emit(TOKENS_REVOKED, Done())


async def end_other_sessions(call: Call) -> None:
    await call.db.execute(
        "DELETE FROM tokens WHERE member = $1 AND kind = 'session' AND id <> $2",
        *(call.caller.handle, call.caller.token),
    )
    await call.emit(TOKENS_REVOKED, Done())


async def end_replaced_session(node: Node, token: str) -> None:
    """Left alive, it would go on pushing its member's notifications to a device that is now another's."""
    if row := await node.part(_look_ups).join(None, token_hash(token)):
        async with node.change(row[0]) as change:
            await change.db.execute("DELETE FROM tokens WHERE hash = $1 AND kind = 'session'", row["hash"])
            await change.emit(TOKENS_REVOKED, Done())


async def require_browser(call: Call, what: str) -> str:
    """The session's id. A token that leaks from a script must not make a way in that outlasts it."""
    session: str | None = await call.db.fetchval(
        "SELECT id FROM tokens WHERE id = $1 AND kind = 'session'", call.caller.token
    )
    if session is None:
        raise Forbidden("browser_only", f"A token cannot {what}. Do it in a browser where you are signed in.")
    return session


async def _own(call: Call, handle: str, *, or_any_agent: bool = False) -> str:
    member = await members.named(call, handle)
    if call.caller.handle not in (member.handle, member.owner) and not (or_any_agent and member.owner):
        raise Forbidden("not_yours", "You can manage tokens only for yourself and for agents that you own.")
    return member.handle


@verb("token_create", risk="always_confirm", audience="members")
async def create_token(call: Call, args: CreateToken) -> NewToken:
    """Create a bearer token for the API, the CLI or MCP."""
    return await issue(call, await _own(call, args.member), "api", args.name)


@verb("token_list", risk="safe", audience="members")
async def list_tokens(call: Call, args: ListTokens) -> Tokens:
    """List tokens and signed-in browsers, without their secrets."""
    rows = await call.db.fetch(
        """
        SELECT id, member, kind, name, created_at, expires_at, id = $2 AS current FROM tokens
        WHERE member = $1 AND connection IS NULL AND coalesce(expires_at > now(), true)
        ORDER BY created_at DESC
        """,
        await _own(call, args.member or call.caller.handle, or_any_agent=call.caller.is_admin),
        call.caller.token,
    )
    return Tokens(tokens=[Token(**row) for row in rows])


@verb("token_revoke", risk="dangerous", audience="members")
async def revoke_token(call: Call, args: WhichToken) -> Done:
    """Make a token useless at once, and close its sockets."""
    if not await call.db.fetchval(
        """
        DELETE FROM tokens
        WHERE id = $1 AND connection IS NULL AND member IN (
            SELECT handle FROM members WHERE $2 IN (handle, owner) OR ($3 AND kind = 'agent')
        ) RETURNING true
        """,
        *(args.id, call.caller.handle, call.caller.is_admin),
    ):
        raise NotFound("no_such_token", "You have no such token. It may already be revoked.")
    await call.emit(TOKENS_REVOKED, Done())
    return Done()


async def prune(change: Change, most: int) -> int:
    """Sessions that have expired. An app's tokens go with its grant."""
    rows = await change.db.fetch(
        "DELETE FROM tokens WHERE id IN"
        " (SELECT id FROM tokens WHERE kind = 'session' AND expires_at < now() LIMIT $1) RETURNING true",
        most,
    )
    return len(rows)
