"""`crewroom computer pair`, `run` and `install`. No test reaches a real service manager."""

import asyncio
import json
import plistlib
import shutil
import socket
import subprocess
import sys

import pytest

from crewroom.cli.computer.pair import pair as pair_command
from crewroom.cli.terminal import Problem
from crewroom.system import services
from tests.support.computers import Machine, pair
from tests.support.crew import eventually

ODD = 'a "b" 100%h $HOME \\n 家'

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, it installs for launchd.")


@pytest.fixture
async def maya(crew):
    return await crew.person("maya")


def with_stand_in_systemctl(machine, script=""):
    """Returns the file in which it notes its arguments."""
    program, calls = machine.user / "bin" / "systemctl", machine.user / "calls"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\necho "$@" >> "{calls}"\n{script}\n')
    program.chmod(0o755)
    machine.environment["PATH"] = f"{program.parent}:{machine.environment['PATH']}"
    return calls


async def test_a_machine_pairs_runs_and_is_listed(crew, maya):
    machine = Machine(crew, "laptop")
    assert "Run `crewroom computer pair URL`" in (await machine.run("computer", "run")).stderr
    pairing = await machine.spawn("computer", "pair", f"{crew.url}/rooms/general?x=1")
    code = (await eventually(lambda: pairing.stdout)).strip()
    assert f"{crew.url}/computers?code={code}" in pairing.stderr

    await crew.restart_server()
    await maya.call("pairing_confirm", code=code, name="Blue")

    assert await pairing.ended() == 0
    assert "Paired as Blue, owned by @maya" in pairing.stderr
    file = machine.home / "paired" / "pairing.json"
    assert [path.stat().st_mode & 0o077 for path in (file, file.parent, machine.home)] == [0, 0, 0]

    await machine.start()
    second, listing, typo = await asyncio.gather(
        machine.run("computer", "run"),
        machine.run("computer", "list", "--url", crew.url, "--token", maya.token),
        machine.run("computer", "pari", "--url", crew.url),
    )
    assert "already running" in second.stderr and "It has: pair, run, install" in typo.stderr
    assert [(each["name"], each["online"]) for each in json.loads(listing.stdout)["computers"]] == [
        ("built-in", False),
        ("Blue", True),
    ]
    assert await machine.daemon.stop() == 0
    assert json.loads(file.read_text())["credential"] not in pairing.stderr + machine.daemon.stderr


async def test_pairing_says_what_is_wrong_with_an_address(crew, tmp_path):
    async def older_server(reader, writer):
        await reader.readuntil(b"}")
        writer.write(b'HTTP/1.0 404 Not Found\r\n\r\n{"reason": "no_such_route", "message": "No."}')
        writer.close()

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        async with await asyncio.start_server(older_server, "127.0.0.1", 0) as older:
            for address, words in {
                f"127.0.0.1:{deaf.getsockname()[1]}": "Cannot call Crewroom",
                f"127.0.0.1:{older.sockets[0].getsockname()[1]}": "too old",
                crew.model.url: "does not answer as Crewroom does",
                crew.url.replace("http", "ftp"): "not a server's address",
                crew.url.replace("//", "//maya:secret@"): "not a server's address",
                "http://127.0.0.1:port": "not a server's address",
                " ": "not a server's address",
            }.items():
                with pytest.raises(Problem, match=words):
                    await asyncio.to_thread(pair_command, address, str(tmp_path / "machine"))

    assert not (tmp_path / "machine" / "paired" / "pairing.json").exists()


async def test_a_daemon_says_when_the_server_is_away_and_when_it_does_not_know_the_credential(crew, maya):
    machine = await Machine(crew, "laptop").adopt(maya, None, "from another server")
    machine.relay.cut()
    await machine.start(wait=False)
    await eventually(lambda: f"No link to {machine.relay.url}" in machine.daemon.stderr)

    machine.relay.restore()

    await eventually(lambda: "It does not know this computer. Pair it again." in machine.daemon.stderr)


@on_linux
async def test_install_writes_a_unit_without_secrets_and_uninstall_removes_it(crew, maya):
    laptop = await pair(crew, maya, start=False)
    calls = with_stand_in_systemctl(laptop)
    laptop.environment["ANTHROPIC_API_KEY"] = "dummy-key"

    installed = await laptop.run("computer", "install")

    (unit,) = (laptop.user / ".config/systemd/user").iterdir()
    text = unit.read_text()
    assert f'"computer" "run" "--service" "--home" "{laptop.home}"' in text
    assert laptop.environment["PATH"] in text and "dummy-key" not in text and laptop.credential not in text
    assert "does not get ANTHROPIC_API_KEY" in installed.stderr

    await laptop.run("computer", "uninstall")

    assert calls.read_text().splitlines() == [
        "--user daemon-reload",
        f"--user enable --now {unit.name}",
        f"--user disable --now {unit.name}",
    ]
    assert not unit.exists()


@on_linux
async def test_an_install_that_the_service_manager_refuses_leaves_nothing(crew, maya):
    laptop = await pair(crew, maya, start=False)
    with_stand_in_systemctl(laptop, "echo No bus. >&2; exit 1")

    refused = await laptop.run("computer", "install")

    assert await refused.ended() == 1
    assert "(No bus.), so nothing was installed" in refused.stderr
    assert not any((laptop.user / ".config/systemd/user").iterdir())


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed.")
def test_systemd_reads_odd_paths_and_variables_as_they_were_meant(tmp_path):
    unit = tmp_path / "odd.service"
    unit.write_text(services.systemd("odd", ["/bin/echo", "100%h", "a b"], {"ODD": ODD}).text)

    # It only parses the file, and at this level of logging prints what it understood.
    read = subprocess.run(
        [shutil.which("systemd-analyze"), "verify", "--user", "--man=no", unit],
        env={"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path), "SYSTEMD_LOG_LEVEL": "debug"},
        capture_output=True,
        text=True,
    )

    assert read.returncode == 0, read.stderr
    assert f"Environment: ODD={ODD}\n" in read.stdout
    assert 'Command Line: /bin/echo 100%h "a b"\n' in read.stdout


def test_a_launchd_job_keeps_odd_paths_and_is_started_again_only_after_a_failure():
    job = plistlib.loads(services.launchd("odd", ["/bin/echo", ODD], {"ODD": f"<{ODD}>"}, 501).text.encode())

    assert (job["ProgramArguments"][1], job["EnvironmentVariables"]) == (ODD, {"ODD": f"<{ODD}>"})
    assert job["KeepAlive"] == {"SuccessfulExit": False}
