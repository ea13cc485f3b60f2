"""The Windows code, run under Wine. Its bash cannot fork there, so commands are built-ins or an `exec`."""

import json
import re
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx2
import pytest

from crewroom.cli.programs import POSTGRES
from tests.faults.network import Wire, socket_of
from tests.support.crew import Client, eventually
from tests.support.model_server import ScriptedModel, calls, runs, says
from tests.support.up import PLAIN_HTTP, free_port
from tests.support.wine import NODE, PYTHON, Windows, make_program, on_windows

pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]

HOME = r"C:\Maya 的 home"
CREWROOM = ("-m", "crewroom")
# It leaves a detached child, whose own parent is gone.
BROOD = """
import subprocess, sys, time
wait = [sys.executable, "-c", "import time; time.sleep(900)", "straggler"]
subprocess.run([sys.executable, "-c", f"import subprocess; subprocess.Popen({wait}, creationflags=8)"])
if sys.argv[1] == "stays":
    subprocess.run(wait)
"""
ARGUMENTS = """
import asyncio, json, os, sys
from pathlib import Path
from crewroom.system.process_tree import ProcessTree

async def main():
    for command in json.loads(Path("commands.json").read_bytes()):
        path = os.pathsep.join([os.getcwd(), sys.argv[1]])
        tree = await ProcessTree.start(command, folder=Path.cwd(), environment=os.environ | {"PATH": path})
        print(json.dumps([(await tree.process.communicate())[0].decode(), tree.process.returncode]))

asyncio.run(main())
"""
CLUSTER = """
import sys, time
from pathlib import Path
from crewroom.cli.postgres import private_cluster, url_of_running
from crewroom.system.files import is_private

folder = Path("数据 base")
with private_cluster(folder) as url:
    assert url == url_of_running(folder)
    print(url, "is private" if is_private(folder) else "is not private", flush=True)
    time.sleep(int(sys.argv[1]))
"""


def brood(how):
    return runs(f"exec '{on_windows(PYTHON)}' brood.py {how}")


@pytest.fixture(scope="module")
async def windows(tmp_path_factory):
    async with Windows(tmp_path_factory.mktemp("windows")) as started:
        yield started


@pytest.fixture
async def up(windows, database_url):
    async with AsyncExitStack() as stack:
        wire = await stack.enter_async_context(Wire([socket_of(database_url)], Random(0)))
        url, port = urlsplit(database_url), free_port()
        over_tcp = f"postgresql://{url.username}:{url.password}@127.0.0.1:{wire.port}{url.path}"
        words = ("up", "--home", HOME, "--port", port, "--no-browser")
        node = await windows.start(*CREWROOM, *words, CREWROOM_DATABASE_URL=over_tcp)
        stack.callback(lambda: node.process.returncode is None and node.process.kill())
        stack.callback(lambda: print(node.output))
        await eventually(lambda: "Ctrl-C" in node.output or node.process.returncode is not None, 400)
        who = ("--workspace", "acme", "--member", "maya")
        token = await windows.run(*CREWROOM, "admin", "token", "--home", HOME, *who)
        address = f"http://127.0.0.1:{port}"
        http = await stack.enter_async_context(httpx2.AsyncClient(base_url=address, timeout=90, **PLAIN_HTTP))
        model = await stack.enter_async_context(ScriptedModel())
        maya = Client(SimpleNamespace(http=http), "maya", token.removesuffix("\n"))
        await maya.call(
            "provider_create", name="p", api="openai-chat", base_url=f"{model.url}/v1", api_key="x"
        )
        yield SimpleNamespace(node=node, maya=maya, model=model, url=address)


async def until_online(maya, name):
    async def listed():
        return [each for each in (await maya.call("computer_list"))["computers"] if each["name"] == name]

    async def online():
        return next((each for each in await listed() if each["online"]), None)

    return await eventually(online, 300)


async def test_an_agent_works_is_stopped_and_nothing_outlives_up(windows, up):
    maya, model = up.maya, up.model
    assert f"already running from {HOME}" in await windows.run(*CREWROOM, "up", "--home", HOME, status=1)
    computer = await until_online(maya, "built-in")
    assert "needs Linux" in json.dumps(computer)
    await maya.call("agent_create", handle="scout", engine="managed", model="p/scout", autonomy="auto")
    room = await maya.direct("scout")

    steps = [
        (calls("fs_write", path="brood.py", content=BROOD), "Created brood.py"),
        (calls("fs_write", path="笔记\\plan.md", content="one\ntwo\n"), "Created 笔记/plan.md (8 bytes)"),
        (calls("fs_edit", path="笔记/PLAN.md", old_text="two", new_text="二"), "Edited"),
        (calls("fs_search", pattern="二"), "笔记/plan.md:2:二"),
        (calls("fs_move", path="笔记/plan.md", to="old/Plan.md"), "Moved"),
        (calls("fs_list", path="old"), "Plan.md"),
        (calls("fs_read", path="old/Plan.md"), "二"),
        (calls("fs_delete", path="笔记"), "Deleted"),
        (calls("fs_write", path="nul.txt", content="x"), "names a device"),
        (calls("fs_write", path="brood.py:hidden", content="x"), "cannot hold"),
        (calls("fs_read", path=f"{HOME}\\secret-key"), "leads out of your working folder"),
        (calls("fs_read", path="..\\..\\identity"), "leads out of your working folder"),
        (calls("fs_read", path="old"), "is a folder"),
        (calls("office_create", path="报告.docx", markdown="# 你好"), "报告.docx"),
        (calls("office_read", path="报告.docx"), "你好"),
        (runs("echo '你好 \\\\ \"q\" %OS% &' *.py; exit 3"), '你好 \\\\ "q" %OS% & brood.py\n[exit code 3]'),
        (brood("leaves"), "[exit code 0]"),
    ]
    model.script("scout", [*(step for step, _ in steps), says("完成。")])
    message = await maya.post(room, "整理一下")
    # With no sandbox, an agent on auto asks before each command.
    for _ in range(2):
        approval = await eventually(lambda: _approvals(maya), 400)
        assert (approval[0]["tool"], approval[0]["risk"]) == ("shell_run", "dangerous")
        await maya.call("approval_decide", approval=approval[0]["id"], decision="allow")
    await maya.until_receipt(message, "answered")
    heard = [request.last for request in model.requests[1:]]
    assert [
        (said, wanted) for said, (_, wanted) in zip(heard, steps, strict=True) if wanted not in said
    ] == []
    assert (await maya.lines(room))[-1] == ("scout", "完成。")
    assert not windows.processes("straggler")

    async def set_running():
        model.script("scout", [brood("stays")])
        asked = await maya.post(room, "Run it.")
        await maya.call("approval_decide", approval=(await maya.until_approval())["id"], decision="allow")
        await eventually(lambda: len(windows.processes("straggler")) == 2)
        return asked

    await maya.call("turn_stop", turn=(await maya.receipts(await set_running()))[0]["turn"])
    await eventually(lambda: not windows.processes("straggler"))

    await set_running()
    up.node.process.kill()
    await eventually(
        lambda: not windows.processes("straggler") and not windows.processes("crewroom.computer")
    )


async def _approvals(maya):
    return (await maya.call("approval_list"))["approvals"]


async def test_a_computer_is_paired_and_installed_and_up_stops_in_order(windows, up):
    pairing = await windows.start(*CREWROOM, "computer", "pair", up.url)
    code = await eventually(lambda: re.search(r"code=(\S+)", pairing.output))
    await up.maya.call("pairing_confirm", code=code[1], name="Blue")
    assert await pairing.ended() == 0, pairing.output

    assert "Installed" in await windows.run(*CREWROOM, "computer", "install")
    await until_online(up.maya, "Blue")
    at_sign_in = ("query", r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run")
    assert "crewroom-computer" in await windows.run(*at_sign_in, program="reg")
    assert "Removed" in await windows.run(*CREWROOM, "computer", "uninstall")
    assert "crewroom-computer" not in await windows.run(*at_sign_in, program="reg")
    await eventually(lambda: not windows.processes("--service") and not windows.processes("keep"))

    pid = json.loads((windows.disk / HOME[3:] / "up.json").read_bytes())["pid"]
    await windows.run("-c", f"from crewroom.system.stopping import ask_to_stop; ask_to_stop({pid})")
    assert await up.node.ended() == 0
    assert "Crewroom has stopped." in up.node.output and "Traceback" not in up.node.output


async def test_text_stays_text_through_the_batch_file_that_npm_installs(windows):
    (windows.disk / "cli.js").write_text(
        "#!/usr/bin/env node\nconsole.log(JSON.stringify(process.argv.slice(2)))"
    )
    shim = json.dumps(on_windows(NODE / "node_modules/npm/node_modules/cmd-shim"))
    await windows.run("-e", f"require({shim})('cli.js', 'engine')", program=NODE / "node.exe")
    (windows.disk / "other.cmd").write_text("@echo got %1")
    text = ['a "b" & echo c', "%OS% ^ 你好", "two\nlines", "ends in \\"]
    commands = [["engine", *text], ["other", "plain"], ["other", "R&D"], ["absent"], ["npx", "--version"]]
    (windows.disk / "commands.json").write_text(json.dumps(commands))

    printed = await windows.run("-c", ARGUMENTS, on_windows(NODE))

    engine, plain, refused, absent, npx = map(json.loads, printed.splitlines())
    assert json.loads(engine[0]) == text
    assert plain == ["got plain\r\n", 0]
    assert "batch file" in refused[0] and "not installed" in absent[0] and refused[1] == absent[1] == 127
    assert re.fullmatch(r"\d+\.\d+\.\d+\s*", npx[0])


async def test_a_stand_in_for_postgres_stops_in_order_and_never_outlives_its_parent(windows):
    cache = windows.disk / "cache"
    for name in ("initdb", "pg_ctl"):
        make_program(
            cache / POSTGRES.folder / f"Library/bin/{name}.exe",
            Path(__file__).with_name("stand_in_postgres.py"),
        )
    (cache / POSTGRES.folder / ".complete").touch()
    folder = windows.disk / "数据 base"

    holder = await windows.start("-c", CLUSTER, 900, CREWROOM_CACHE_DIR=r"C:\cache")
    await eventually(lambda: " private\r" in holder.output or holder.process.returncode is not None)
    assert re.search(r"@127\.0\.0\.1:\d+/postgres is private", holder.output), holder.output
    assert windows.processes("postmaster")
    holder.process.kill()
    await eventually(lambda: not windows.processes("postmaster"))

    await windows.run("-c", CLUSTER, 0, CREWROOM_CACHE_DIR=r"C:\cache")
    assert (folder / "data/stopped-in-order").exists() and not (folder / "port").exists()
