"""What worked in a release still works, and what it stored still opens."""

import copy

import pytest

from crewroom import __version__
from tests.support.backups import admin
from tests.support.crew import SECRET_KEY, Client, Crew
from tests.support.releases import PASSWORD, RELEASES, load, read
from tests.support.surface import broken, surface
from tests.support.up import Up

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@pytest.fixture(scope="module")
def now():
    return surface()


def test_this_version_is_recorded():
    assert __version__ in [each.name for each in RELEASES], "Run `python -m tests.releases.record`."


@each_release
def test_no_public_name_is_lost_and_no_released_migration_is_edited(release, now):
    assert list(broken(load(release / "surface.json"), now)) == []


def test_the_comparison_passes_additions_and_names_each_break(now):
    later = copy.deepcopy(now)
    takes, gives = (later[f"shape {later['verb room_create'][side]['shape']}"] for side in ("takes", "gives"))
    takes["properties"]["color"] = gives["properties"]["color"] = {"type": "string"}
    later["verb room_paint"] = later["verb room_create"]
    later["settings all"]["takes"]["properties"]["rate_limits"]["enum"].append("loose")
    assert list(broken(now, later)) == []

    takes["required"] += ["color", "topic"]
    del takes["properties"]["private"], gives["properties"]["topic"], later["event message.posted"]
    del later["command crewroom up"]["takes"]["properties"]["--port"], later["route GET /healthz"]
    del later["reason already_claimed"]
    gives["properties"]["name"] = {"anyOf": [{"type": "string"}, {"type": "null"}]}
    later["settings all"]["takes"]["properties"]["rate_limits"]["enum"].remove("off")
    later["verb chat_post"]["audience"] = "admins"
    later["migration 0001_kernel"]["digest"] = "another"
    assert set(broken(now, later)) >= {
        "verb room_create: input .color is now required",
        "verb room_create: input .topic is now required",
        "verb room_create: input .private is gone",
        "verb room_create: output .topic is gone",
        "verb room_create: output .name may now be null",
        "verb chat_post is now only for admins",
        "event message.posted is gone",
        "command crewroom up: input .--port is gone",
        "route GET /healthz is gone",
        "reason already_claimed is gone",
        "settings all: input .rate_limits no longer takes off",
        "migration 0001_kernel was edited",
    }


@each_release
async def test_its_backup_restores_and_reads_as_it_did(release, database_url, tmp_path):
    up = Up(tmp_path, env={"CREWROOM_DATABASE_URL": database_url, "CREWROOM_SECRET_KEY": SECRET_KEY})
    await admin(up, "restore", release / "backup")
    stored = load(release / "stored.json")

    async with Crew.running(database_url, tmp_path, keep_events_days=0, keep_step_bodies_days=0) as crew:
        maya = Client(crew, "maya", stored["token"])
        for verb, args, facts in stored["answers"]:
            assert set(facts) - await read(maya, verb, args) == set(), (verb, args)
        signing_in = {"workspace": "demo", "handle": "maya", "password": PASSWORD}
        assert (await crew.http.post("/api/v1/session/create", json=signing_in)).status_code == 200
        last, *_ = (await maya.call("chat_search", query="中文"))["messages"]
        assert (await maya.post(last["room"], "Still here"))["seq"] > last["seq"]
