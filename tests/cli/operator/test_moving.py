"""From the home's own database to one elsewhere, and to a newer PostgreSQL."""

import asyncio
import shutil

import pytest

from crewroom.cli import postgres
from crewroom.cli.programs import POSTGRES_MAJOR
from crewroom.cli.terminal import Problem
from tests.support.backups import admin, as_superuser, furnish, refusal, rows_of
from tests.support.crew import SECRET_KEY, Crew


async def lived_in(up, major):
    up.home.mkdir(mode=0o700)
    (up.home / "secret-key").write_text(SECRET_KEY)
    with postgres.running_cluster(up.home / "postgres", major) as cluster:
        async with Crew.running(cluster.url, up.folder) as crew:
            made = await furnish(crew)
        return made, await rows_of(cluster.url)


def works(up, made):
    up.start()
    assert up.call(made.maya.token, "chat_post", room=made.dev, text="Moved")["seq"] == 3
    assert up.call(made.ben.token, "memory_query", scope="private")["memories"][0]["text"] == "ben-diary"


@pytest.mark.parametrize(("major", "advice"), [(-1, "upgrade-database"), (1, "Upgrade Crewroom")])
def test_a_home_of_another_postgresql_says_what_to_do(tmp_path, major, advice):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/PG_VERSION").write_text(f"{POSTGRES_MAJOR + major}\n")
    (tmp_path / "password").write_text("dummy\n")
    with pytest.raises(Problem, match=advice), postgres.private_cluster(tmp_path):
        pass


@pytest.mark.full
async def test_the_database_moves_out_of_the_home(up, cluster_url, elsewhere):
    made, rows = await lived_in(up, POSTGRES_MAJOR)
    await asyncio.to_thread(up.start)
    assert "already running" in await refusal(up, "move-database", CREWROOM_DATABASE_URL=elsewhere)
    await admin(up, "backup", "while-running")
    assert "Messages: " in await admin(up, "verify", "while-running")
    up.stop()

    assert "Set CREWROOM_DATABASE_URL" in await refusal(up, "move-database")
    await admin(up, "move-database", CREWROOM_DATABASE_URL=elsewhere)
    moved = await rows_of(as_superuser(cluster_url, elsewhere))
    assert {name for name in rows if not rows[name] <= moved[name]} <= {"duties", "sightings"}
    assert "database was moved" in up.run("up", "--no-browser", "--port", up.port).stderr
    up.env["CREWROOM_DATABASE_URL"] = elsewhere
    works(up, made)


@pytest.mark.full
async def test_the_database_moves_from_the_last_major_to_this_one(up):
    made, rows = await lived_in(up, POSTGRES_MAJOR - 1)
    assert "upgrade-database" in up.run("up", "--no-browser", "--port", up.port).stderr
    await admin(up, "backup", "of-the-older")

    assert f"from PostgreSQL {POSTGRES_MAJOR - 1} to {POSTGRES_MAJOR}" in await admin(up, "upgrade-database")
    assert "already" in await admin(up, "upgrade-database")
    with postgres.private_cluster(up.home / "postgres") as url:
        assert await rows_of(url) == rows
    works(up, made)

    up.stop()
    shutil.rmtree(up.home)
    await admin(up, "restore", "of-the-older")
    works(up, made)
