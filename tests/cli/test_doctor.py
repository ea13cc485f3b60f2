"""`crewroom doctor`, with Crewroom running and not."""

import asyncio
import os
import shutil
import signal
import socket
import sys
from types import SimpleNamespace

import asyncpg
import pytest

from crewroom.cli import programs
from tests.support.backups import as_superuser, operator_of, rows_of
from tests.support.computers import pair
from tests.support.crew import SECRET_KEY
from tests.support.doctor import examined, findings_in
from tests.support.up import CREWROOM, Up
from tests.support.vendor_engines import sign_out, vendor_environment


def test_a_running_crewroom_checks_itself_with_its_own_settings(up):
    up.env["CREWROOM_BUILT_IN_COMPUTER"] = "off"
    done = up.start().run("doctor", env={"CREWROOM_DATABASE_URL": "not the one that it runs with"})
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert f"ok server It is running at {up.url}." in lines
    for start in ("ok home", "ok database PostgreSQL", "ok public_url", "ok sandbox", "ok git", "ok extras"):
        assert any(line.startswith(start) for line in lines), done.stdout


async def test_what_would_keep_a_first_start_from_working_is_named_and_nothing_is_made(up):
    (folder := up.folder / "bin").mkdir()
    (folder / "bwrap").symlink_to("/bin/false")
    (folder / "claude").write_text("#!/bin/sh\necho Cannot find module")
    (folder / "claude").chmod(0o755)
    (folder / "git").write_text("#!/bin/sh\necho git version 2.20.1")
    (folder / "git").chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        found = await examined(
            up,
            *("--port", taken.getsockname()[1], "--public-url", "http://crew.invalid"),
            PATH=str(folder),
            CREWROOM_DATABASE_URL="postgresql://crew:wombat/secret@127.0.0.1/crew",
            PLAYWRIGHT_BROWSERS_PATH=str(folder),
        )
    assert "first start" in found.said("home", "ok")
    assert "another --port" in found.said("port", "failed")
    assert "% form" in found.said("database", "failed")
    assert "not encrypted" in found.said("public_url", "warning")
    assert "user namespaces" in found.said("sandbox", "warning")
    assert "does not start" in found.said("engines", "warning")
    assert "2.20.1" in found.said("git", "warning")
    assert f"{sys.executable} -m playwright install" in found.said("extras", "warning")
    assert "wombat" not in found.text
    assert not up.home.exists()


async def test_a_paired_computer_asks_its_server_and_leaves_its_link_alone(crew):
    maya = await crew.person("maya")
    laptop = await pair(crew, maya)

    async def found():
        done = await laptop.run("doctor", "--json")
        return findings_in(
            SimpleNamespace(stdout=done.stdout, stderr=done.stderr, returncode=await done.ended())
        )

    before, linked = await laptop.seen(), await found()
    assert "is running" in linked.said("pairing", "ok")
    assert linked.states("database") == []
    assert await laptop.seen() == before and laptop.is_running

    await laptop.stop()
    await maya.call("computer_revoke", computer=laptop.id)
    assert "revoked" in (await found()).said("pairing", "failed")


@pytest.mark.full
async def test_a_paired_computer_that_is_stopped_or_cut_off(crew):
    laptop = await pair(crew, await crew.person("maya"), start=False)
    up = Up(laptop.folder)
    assert "crewroom computer run" in (await examined(up)).said("pairing", "warning")
    laptop.relay.cut()
    assert "No link to" in (await examined(up)).said("pairing", "failed")


@pytest.mark.full
async def test_a_database_elsewhere_is_read_and_not_written(crew, cluster_url, superuser):
    maya, up = await crew.person("maya"), operator_of(crew, CREWROOM_PORT=str(crew.port))
    await crew.agent(maya, "scout", [], start=False)
    assert "--url" in (await examined(up)).said("server", "ok")
    from_afar = await examined(up, "--url", crew.url)
    assert (from_afar.states("agents"), from_afar.states("git")) == (["warning"], [])
    assert "secret key" in (await examined(up, "--url", crew.url, CREWROOM_SECRET_KEY="x" * 32)).said(
        "server", "failed"
    )

    await crew.stop_server()
    everything = as_superuser(cluster_url, crew.database_url)
    before, found = await rows_of(everything), await examined(up)
    assert [found.states(each) for each in ("port", "providers", "server")] == [["ok"], ["ok"], ["skipped"]]
    assert await rows_of(everything) == before
    assert SECRET_KEY not in found.text and "dummy" not in found.text
    assert "another secret key" in (await examined(up, CREWROOM_SECRET_KEY="x" * 32)).said(
        "database", "failed"
    )

    db = await asyncpg.connect(everything)
    name = await db.fetchval("SELECT current_database()")
    await superuser.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    assert "read-only" in (await examined(up)).said("database", "failed")
    await db.execute("INSERT INTO migrations VALUES ('9999_future', '')")
    await db.close()
    assert "newer Crewroom" in (await examined(up)).said("database", "failed")


@pytest.mark.full
async def test_an_empty_database_stays_empty(up, database_url):
    found = await examined(up, "--port", up.port, CREWROOM_DATABASE_URL=database_url)
    assert "first start" in found.said("database", "ok")
    db = await asyncpg.connect(database_url)
    assert await db.fetchval("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'") == 0
    await db.close()
    assert "CREWROOM_LOG_LEVEL" in (await examined(up, CREWROOM_LOG_LEVEL="loud")).said("settings", "failed")


@pytest.mark.full
async def test_a_frozen_crewroom_is_given_up_on_and_a_stopped_ones_database_is_opened(up):
    await asyncio.to_thread(up.start)
    up.process.send_signal(signal.SIGSTOP)
    try:
        frozen = await examined(up)
    finally:
        up.process.send_signal(signal.SIGCONT)
    assert "no answer in 40 s" in frozen.said("server", "failed")
    assert frozen.states("git") == ["ok"]

    await asyncio.to_thread(up.stop)
    up.home.chmod(0o755)
    stopped = await examined(up, "--port", up.port)
    assert "PostgreSQL 18" in stopped.said("database", "ok")
    assert "chmod 700" in stopped.said("home", "warning")
    (up.home / "postgres/data/global/pg_control").write_bytes(b"damaged")
    assert "could not start" in (await examined(up, "--port", up.port)).said("database", "failed")
    assert "cannot keep data" in (await examined(up, "--home", up.home / "secret-key")).said("home", "failed")


@pytest.mark.full
async def test_a_home_that_was_mishandled_is_explained_and_works_once_mended(up):
    async def said(check, state):
        return (await examined(up, "--port", up.port)).said(check, state)

    await asyncio.to_thread(up.start)
    elsewhere = await examined(up, "--port", up.port, "--home", up.folder / "forgotten")
    assert "give its --home" in elsewhere.said("port", "failed")
    await asyncio.to_thread(up.stop)

    key, password = up.home / "secret-key", up.home / "postgres/password"
    kept_key, kept_password = key.read_bytes(), password.read_bytes()
    for damaged in (b"", kept_key.decode().encode("utf-16")):
        key.write_bytes(damaged)
        assert f"{key} is damaged" in await said("settings", "failed")
    key.unlink()
    assert "`secret-key` file back" in await said("database", "failed")
    key.write_bytes(kept_key)

    password.unlink()
    assert f"{password} is missing" in await said("database", "failed")
    assert not password.exists()
    password.write_bytes(kept_password)
    (up.home / "postgres/data").chmod(0o777)
    assert "PostgreSQL 18" in await said("database", "ok")

    shutil.rmtree(up.home / "postgres")
    assert "CREWROOM_DATABASE_URL" in await said("database", "warning")


@pytest.mark.full
@pytest.mark.skipif(sys.platform != "linux", reason="needs a user namespace")
def test_a_part_of_the_home_that_its_user_may_not_write_to(tmp_path):
    up = Up(tmp_path, program=programs.bubblewrap())
    up.home.mkdir(mode=0o700)
    (up.home / "postgres").mkdir(mode=0o500)
    # Root may write anywhere.
    as_a_user = ("--unshare-user", "--uid", os.getuid() or 1_000, "--dev-bind", "/", "/")
    found = findings_in(up.run(*as_a_user, CREWROOM, "doctor", "--json", "--port", up.port))
    assert f"may not use {up.home / 'postgres'}" in found.said("home", "failed")
    started = up.run(*as_a_user, CREWROOM, "up", "--no-browser", "--port", up.port)
    assert "chown -R" in started.stderr and "Traceback" not in started.stderr


@pytest.mark.full
@pytest.mark.skipif(sys.platform != "linux", reason="needs a mount namespace")
@pytest.mark.parametrize(("megabytes", "state"), [(100, "failed"), (1_000, "warning")])
def test_a_small_disk(tmp_path, megabytes, state):
    (disk := tmp_path / "disk").mkdir()
    done = Up(tmp_path, program=programs.bubblewrap()).run(
        *("--unshare-user", "--dev-bind", "/", "/", "--size", megabytes * 2**20, "--tmpfs", disk),
        *(CREWROOM, "doctor", "--json", "--home", disk, "--port", Up(tmp_path).port),
    )
    assert "Free some space" in findings_in(done).said("disk", state)


@pytest.mark.full
async def test_real_engines_say_whether_they_are_signed_in(crew):
    up, signed_in = Up(crew.folder), vendor_environment(crew.folder / "user", crew.model.url)
    found = await examined(up, "--port", up.port, **signed_in)
    assert (found.states("engines"), found.states("logins")) == (["ok", "ok"], ["ok", "ok"])
    found = await examined(up, "--port", up.port, **sign_out(signed_in))
    assert found.states("logins") == ["warning", "warning"]
    assert "codex login" in found.text
    assert crew.model.requests == []
