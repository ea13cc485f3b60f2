"""A workspace with some of everything, `crewroom admin` on it, and its rows as a superuser sees them."""

import asyncio
import base64
import random
from collections import Counter
from types import SimpleNamespace
from urllib.parse import urlsplit

import asyncpg

from tests.support.crew import SECRET_KEY
from tests.support.up import Up

AWKWARD = "tab\there, \\N and \\. and\n\\.\n中文 🙂 'quoted'"
NOISE = base64.b64encode(random.Random(1).randbytes(120_000)).decode()
SKILL = "---\nname: release\ndescription: How to release\n---\nTag it."


async def furnish(crew):
    maya, ben, zoe = await crew.person("maya"), await crew.person("ben"), await crew.person("zoe", "rival")
    scout = await crew.external(maya, "scout")
    dev, photo = await maya.room("dev", "ben"), await maya.upload("照片.png", bytes(range(256)) * 40)
    await maya.post(dev, f"@ben {AWKWARD}", attachments=[photo["id"]])
    await maya.post(dev, "Nothing in it", attachments=[(await maya.upload("empty", b""))["id"]])
    await zoe.post(await zoe.room("theirs"), "rival-words")
    await maya.call("document_write", name="noise", text=NOISE, base_version=0)
    await maya.call("skill_create", text=SKILL)
    await maya.call("worklist_create", title="Ship it")
    await maya.call("calendar_create", title="Standup", start="2037-01-05T09:00", timezone="Europe/Berlin")
    await maya.call("memory_create", scope="global", type="decision", text="We ship on Fridays")
    for person in (maya, ben, zoe):
        await person.call("memory_create", scope="private", type="decision", text=f"{person.handle}-diary")
    return SimpleNamespace(maya=maya, ben=ben, zoe=zoe, scout=scout, dev=dev, photo=photo)


def operator_of(crew, **env):
    """Not started: its `run` is a command with the crew's database, key and home."""
    own = {"CREWROOM_DATABASE_URL": crew.database_url, "CREWROOM_SECRET_KEY": SECRET_KEY}
    return Up(crew.folder, env=own | env)


async def admin(up, *words, **env):
    done = await asyncio.to_thread(up.run, "admin", *words, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout


async def refusal(up, *words, **env):
    done = await asyncio.to_thread(up.run, "admin", *words, env=env)
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


def as_superuser(cluster_url, database_url):
    return urlsplit(cluster_url)._replace(path=urlsplit(database_url).path).geturl()


async def rows_of(superusers_url):
    """Every row of every table that outlasts a crash, computed columns included."""
    db = await asyncpg.connect(superusers_url, server_settings={"timezone": "UTC"})
    try:
        async with db.transaction(isolation="repeatable_read"):
            tables = await db.fetch(
                "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace"
                " AND relkind = 'r' AND relpersistence = 'p' AND relname <> 'migrations'"
            )
            return {
                name: Counter(row[0] for row in await db.fetch(f"SELECT each::text FROM {name} each"))
                for (name,) in tables
            }
    finally:
        await db.close()


async def schema_of(url):
    """What a restore takes off or has to make again."""
    db = await asyncpg.connect(url)
    try:
        rows = await db.fetch(
            """
            WITH ours AS (SELECT * FROM pg_class WHERE relnamespace = 'public'::regnamespace)
            SELECT concat_ws(' ', relname, relrowsecurity, relforcerowsecurity) FROM ours
            UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
            UNION ALL SELECT concat_ws(' ', conname, pg_get_constraintdef(own.oid))
                FROM pg_constraint own JOIN ours ON ours.oid = conrelid
            UNION ALL SELECT concat_ws(' ', tgname, tgenabled)
                FROM pg_trigger JOIN ours ON ours.oid = tgrelid WHERE NOT tgisinternal
            UNION ALL SELECT concat_ws(' ', tablename, policyname, qual) FROM pg_policies
            UNION ALL SELECT concat_ws(' ', sequencename, last_value) FROM pg_sequences
            """
        )
        return sorted(row[0] for row in rows)
    finally:
        await db.close()


def files_of(home):
    return {str(path.relative_to(home)): path.read_bytes() for path in home.glob("files/*/*")}
