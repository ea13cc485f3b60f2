"""Which memory a caller may reach, and the key that opens a member's private memory."""

from crewroom.kernel.calls import Call, Caller, Change
from crewroom.kernel.refusals import Conflict, Forbidden, NotFound
from crewroom.knowledge.memory.shapes import GLOBAL, PRIVATE


def has_private_memory(caller: Caller) -> bool:
    """A turn has none, because others can read its steps."""
    return caller.turn is None and (caller.connection is None or caller.connection.private_memory)


async def present_key(call: Call) -> None:
    """Until the transaction ends, PostgreSQL shows it the caller's own private rows."""
    if has_private_memory(call.caller):
        key = call.node.keys.private_memory_key(call.workspace, call.caller.handle)
        await call.db.execute("SELECT set_config('crewroom.private_key', $1, true)", key)


async def project_of_turn(call: Call) -> str | None:
    if call.caller.turn is None:
        return None
    project: str | None = await call.db.fetchval(
        "SELECT project FROM rooms WHERE id = $1", call.caller.turn.room
    )
    return project


async def project_named(change: Change, ref: str) -> str | None:
    project: str | None = await change.db.fetchval(
        "SELECT id FROM projects WHERE id = $1 OR lower(name) = lower($1) ORDER BY archived", ref
    )
    return project


async def named(call: Call, ref: str) -> str:
    if ref.casefold() == GLOBAL:
        return GLOBAL
    if ref.casefold() == PRIVATE:
        return _private(call.caller)
    project = await project_named(call, ref)
    if project is None:
        raise NotFound("no_such_scope", "A scope is `global`, `private`, or a project's id or name.")
    if await project_of_turn(call) not in (None, project):
        raise Forbidden("other_project", "A turn in one project cannot use another project's memory.")
    return project


def _private(caller: Caller) -> str:
    if caller.turn:
        raise Forbidden("no_private_memory", "A turn has no private memory. Keep a note with note_write.")
    if not has_private_memory(caller):
        raise Forbidden(
            "no_private_memory",
            "This connection may not use private memory. Its person can allow that in Settings.",
        )
    return PRIVATE


async def require_open(change: Change, scope: str) -> None:
    if name := await change.db.fetchval("SELECT name FROM projects WHERE id = $1 AND archived", scope):
        raise Conflict("archived", f"The project {name} is archived. Bring it back first.")


async def by_default(call: Call, *, archived_too: bool = False) -> list[str]:
    """In a turn, those in force in its room. Otherwise all that the caller may read."""
    if call.caller.turn:
        return in_force_in(await project_of_turn(call))
    projects = await call.db.fetch(
        "SELECT id FROM projects WHERE $1 OR NOT archived ORDER BY id", archived_too
    )
    return [GLOBAL, *[PRIVATE] * has_private_memory(call.caller), *(row["id"] for row in projects)]


def in_force_in(project: str | None) -> list[str]:
    return [GLOBAL, project] if project else [GLOBAL]


async def takes_direct_writes(change: Change, scope: str) -> bool:
    return bool(await change.db.fetchval("SELECT direct_writes FROM memory_scopes WHERE scope = $1", scope))


def in_person(caller: Caller) -> bool:
    return caller.kind == "person" and caller.connection is None


async def may_write(call: Call, scope: str) -> bool:
    """Whoever may not can still propose."""
    return in_person(call.caller) or scope == PRIVATE or await takes_direct_writes(call, scope)
