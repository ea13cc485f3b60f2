"""`crewroom admin export`."""

from contextlib import aclosing

from crewroom.admin import audit
from crewroom.admin.export import archive
from crewroom.cli.home import Home
from crewroom.cli.launch import checked
from crewroom.cli.operator import installation, loading
from crewroom.cli.operator.archive import Write
from crewroom.cli.operator.output import new_file
from crewroom.cli.terminal import Problem, say
from crewroom.kernel import migrate
from crewroom.kernel.calls import Node
from crewroom.kernel.database import open_pool
from crewroom.kernel.file_stores import FileStore
from crewroom.kernel.secrets import Keys
from crewroom.kernel.settings import Settings
from crewroom.people import workspaces


def export(file: str, home: str | None, workspace: str, private_rooms: bool) -> None:
    folder = Home(home)
    with installation.command(), new_file(file) as write, installation.database_of(folder) as url:
        settings = checked(
            Settings, home=folder.path, database_url=url, secret_key=installation.key_of(folder)
        )
        installation.run(_export(settings, installation.file_store(folder), workspace, private_rooms, write))
    say(f"Exported {workspace}, {'with' if private_rooms else 'without'} its private rooms, DMs and mail.")


async def _export(settings: Settings, store: FileStore, slug: str, private_rooms: bool, write: Write) -> None:
    role = await _runtime_role(settings)
    node = Node(settings, await open_pool(settings.database_url, role))
    try:
        ids = await workspaces.ids_by_slug(node)
        if slug not in ids:
            raise Problem(f"There is no workspace {slug}. `crewroom admin overview` lists them.")
        act = audit.Act(
            action="workspace_export",
            area="operator",
            actor=None,
            address="",
            credential="operator",
            details={"private_rooms": private_rooms},
        )
        async with node.change(ids[slug]) as change:
            await audit.record(change, act)
    finally:
        node.pool.terminate()
    view = archive.View(ids[slug], archive.EVERY_ROOM if private_rooms else archive.PUBLIC_ROOMS)
    async with aclosing(archive.stream(settings.database_url, role, store, view)) as chunks:
        async for chunk in chunks:
            write(chunk)


async def _runtime_role(settings: Settings) -> str:
    async with installation.connected(settings.database_url) as db, db.transaction():
        await loading.require_filled(db)
        migrate.require_known(applied := await migrate.applied(db), "wrote this database")
        if len(applied) < len(migrate.MIGRATIONS):
            raise Problem(
                "An older Crewroom wrote this database. Start this one on it once, and then export."
            )
        return await migrate.bring_up_to_date(db, Keys(settings.secret_key).print)
