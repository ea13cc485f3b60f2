"""An owner's export: a verb that the audit log records, and the download that it allows."""

import time
from collections.abc import AsyncGenerator

from crewroom.admin.export import archive
from crewroom.kernel import files
from crewroom.kernel.calls import Call, Caller, Visit
from crewroom.kernel.refusals import Forbidden, NotFound
from crewroom.kernel.shapes import Nothing, Output
from crewroom.kernel.verbs import verb

PATH = "/api/v1/export"

_LIFE_SECONDS = 300
_PURPOSE = "export"


class WorkspaceExport(Output):
    path: str
    """GET this within 5 minutes, signed in as you are now, for the zip."""


def _require_owner(caller: Caller) -> None:
    if caller.role != "owner" or caller.connection:
        raise Forbidden(
            "owners_export", "Only an owner can export the workspace, in person. Ask one of them."
        )


def _subject(caller: Caller, expiry: str) -> str:
    return f"{caller.workspace}/{caller.handle}/{expiry}"


@verb("workspace_export", risk="always_confirm", audience="admins")
async def export_workspace(call: Call, args: Nothing) -> WorkspaceExport:
    """As an owner: get a zip of all that you may read in the workspace, as JSON lines and files."""
    _require_owner(call.caller)
    await archive.take_turn(call.db)
    expiry = str(int(time.time()) + _LIFE_SECONDS)
    return WorkspaceExport(
        path=f"{PATH}/{expiry}.{call.node.keys.sign(_PURPOSE, _subject(call.caller, expiry))}"
    )


async def download(visit: Visit, ticket: str) -> tuple[str, AsyncGenerator[bytes, None]]:
    """The workspace's slug, and the zip."""
    node, caller = visit.node, visit.caller
    expiry, _, signature = ticket.partition(".")
    if not (node.keys.verify(signature, _PURPOSE, _subject(caller, expiry)) and int(expiry) > time.time()):
        raise NotFound("no_such_export", "This download has expired, or is not yours. Export again.")
    _require_owner(caller)
    async with visit.call() as call:
        ((slug, role),) = await call.db.fetch("SELECT slug, current_user FROM workspaces")
    private_key = node.keys.private_memory_key(caller.workspace, caller.handle)
    view = archive.View(caller.workspace, caller.readers, private_key)
    return slug, archive.stream(node.settings.database_url, role, node.part(files.store_at), view)
