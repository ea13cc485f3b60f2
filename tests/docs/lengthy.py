"""The examples that start a Crewroom of their own, or wait for an agent's work. Each gets a new reader."""

import asyncio
import json
import re
import webbrowser
from ast import PyCF_ALLOW_TOP_LEVEL_AWAIT
from dataclasses import replace
from unittest.mock import patch
from urllib.parse import urlsplit

import httpx2

from crewroom.cli.postgres import private_cluster
from tests.docs.reader import Examples, data, shape_fits
from tests.support.commands import sql
from tests.support.crew import SECRET_KEY, eventually
from tests.support.mailpit import running_mailpit
from tests.support.manual import page
from tests.support.model_server import calls, runs, says
from tests.support.oauth import fields_of
from tests.support.seaweed import Seaweed
from tests.support.up import PATIENCE, PLAIN_HTTP, free_port

LENGTHY = Examples()


def lines(block):
    return [replace(block, text=line) for line in block.text.splitlines()]


@LENGTHY.of("configuration.md", "crewroom init", "providers:", "created  agent", "Nothing was changed")
async def configuring(reader, first_steps, file, applied, refused):
    await reader.start()
    await reader.hire()
    await reader.types(first_steps)
    reader.repo.write({"crewroom.yaml": file.text.replace("http://localhost:11434", reader.model.url)})
    printed = await reader.types(applied)
    assert "created  agent @writer" in re.sub(" {2,}", "  ", printed)
    assert applied.text.splitlines()[-2] in printed
    reader.repo.write({"crewroom.yaml": file.text.replace("branch: main", "branch: trunk")})
    printed = await reader.types(refused, status=1)
    assert printed.replace(str(reader.home), "/home/maya").endswith(refused.text.partition("\n")[2])


@LENGTHY.of("cli.md", "Round totals to cents", "nightly failure")
async def tasks_from_a_terminal(reader, by_hand, in_ci):
    await reader.start()
    await reader.hire()
    await reader.call("project_update", project="shop", review=False)
    reader.repo.commit({"src/totals.py": "CENTS = 0\n"})
    reader.repo.write({"test.log": "FAILED\n"})
    reader.model.script("scout", [runs("echo 'CENTS = 2' > src/totals.py"), says("Totals now round.")])
    printed = await reader.types(by_hand)
    assert "T-1 has landed." in printed and f"commit {reader.repo.tip()}" in printed
    reader.model.script("scout", [runs("echo 'CENTS = 3' > src/totals.py"), says("Mended.")])
    await reader.types(in_ci, {"https://crew.example.com": reader.up.url}, CI_RUN="7")
    assert json.loads((reader.repo.path / "result.json").read_text())["result"] == "done"


@LENGTHY.of("merging.md", "Accepted-by")
async def a_landed_commit(reader, shown):
    await reader.start()
    await reader.hire()
    await reader.call("agent_create", handle="critic", engine="managed", model="api/critic")
    reader.model.script("scout", [runs("touch avatars.sh"), says("Added.")])
    approval = calls("dispatch_review", task="T-1", verdict="approve", summary="Good.")
    reader.model.script("critic", [approval, says("Approved.")])
    command = "crewroom task create --name 'Add avatar upload' --project shop --assign-to scout"
    await reader.types(replace(shown, text=f"{command} --wait --accept"))
    logged = re.sub(r"(?m)^(commit|Date:) .*", "", reader.repo.git("log", "-1"))
    assert logged.split() == shown.text.replace("T-12", "T-1").split()


@LENGTHY.of("office.md", "orders.xlsx")
async def making_a_workbook(reader, arguments):
    await reader.start()
    await reader.hire()
    await reader.has_scout_call("office_create", **data(arguments))
    assert 'A2 "007"' in await reader.has_scout_call("office_read", path="orders.xlsx")


@LENGTHY.of("subagents.md", '"implementer"')
async def starting_a_subagent(reader, arguments):
    await reader.start()
    await reader.hire()
    # It has no earlier subagent to wait for.
    await reader.has_scout_call("subagent_spawn", **data(arguments) | {"depends_on": []})
    room = await reader.call("room_direct", member="scout")
    assert [each["title"] for each in (await reader.call("subagent_list", room=room["id"]))["subagents"]] == [
        "Add VAT"
    ]


@LENGTHY.of("doctor.md", "$ crewroom doctor")
async def the_doctor(reader, command):
    await reader.start()
    await reader.hire()
    await reader.call("agent_update", agent="scout", engine="codex", model=None)
    printed = await reader.types(command, status=1)
    checks = [set(re.findall(r"(?m)^(ok|failed) +(\w+)", text)) for text in (command.text, printed)]
    assert checks[0] - {("ok", "disk")} <= checks[1]


@LENGTHY.of("computers.md", "computer pair", "computer update")
async def pairing(reader, pair, update):
    await reader.start()
    for handle in ("ben", "leo"):
        await asyncio.to_thread(reader.up.token, member=handle)
    address, laptop = {"https://crew.example.com": reader.up.url}, str(reader.home / "laptop")
    async with reader.leaves_running(pair, address, until="\n", CREWROOM_HOME=laptop) as terminal:
        await reader.call("pairing_confirm", code=terminal.stdout.strip(), name="laptop")

        async def both_are_online():
            return [each["online"] for each in (await reader.call("computer_list"))["computers"]] == [
                True
            ] * 2

        await eventually(both_are_online)
        assert json.loads(await reader.types(update))["max_turns"] == 2


@LENGTHY.of("oauth.md", "BrowserAuth")
async def signing_in_from_python(reader, program):
    await reader.start()
    opened, names = [], {}
    code = compile(reader.script(program), str(program), "exec", PyCF_ALLOW_TOP_LEVEL_AWAIT)
    browser = httpx2.AsyncClient(headers={"origin": reader.up.url}, timeout=PATIENCE, **PLAIN_HTTP)
    link = await reader.types(replace(program, text="crewroom admin link"))
    api = f"{reader.up.url}/api/v1"
    with patch.object(webbrowser, "open", opened.append):
        async with browser, asyncio.TaskGroup() as running:
            await browser.post(f"{api}/session/redeem", json={"code": re.search(r"#(\S+)", link)[1]})
            running.create_task(eval(code, names))
            consent = await browser.get((await eventually(lambda: opened))[0], follow_redirects=True)
            decision = {"ticket": fields_of(str(consent.url))["ticket"], "decision": "allow"}
            await browser.get((await browser.post(f"{api}/consent/decide", json=decision)).json()["redirect"])
    assert "entries" in names["rules"].structured_content


@LENGTHY.of("backup.md", "admin restore", "rotate-key")
async def backing_up(reader, round_trip, rotate):
    await reader.start()
    await reader.call("chat_post", room="general", text="Keep this.")
    restart = lines(round_trip)[-1]
    await reader.types(round_trip, {"20270105T030000Z": "*", restart.text: ""})
    await asyncio.to_thread(reader.up.stop)
    async with reader.leaves_running(restart):
        assert "Keep this." in str(await reader.call("chat_read", room="general"))

    key, (in_the_home, in_a_variable) = reader.up.home / "secret-key", lines(rotate)
    old = key.read_text()
    await reader.types(in_the_home)
    assert key.read_text() != old
    await reader.types(in_a_variable, {"...": f"'{SECRET_KEY}'"}, CREWROOM_SECRET_KEY=key.read_text().strip())
    async with reader.leaves_running(replace(restart, text="crewroom up"), CREWROOM_SECRET_KEY=SECRET_KEY):
        assert "Keep this." in str(await reader.call("chat_read", room="general"))


@LENGTHY.of("running.md", "CREATE ROLE", "CREWROOM_DATABASE_URL=")
async def your_own_postgresql(reader, statements, start):
    with private_cluster(reader.up.folder / "postgres") as url:
        swaps = {"//crewroom:": "//crew:", "localhost/crewroom": f"{_made(url, statements)}/crew"}
        async with reader.leaves_running(start, swaps):
            assert not (reader.up.home / "postgres").exists()


@LENGTHY.of("cluster.md", "crewroom server", "admin link")
async def a_node(reader, start, link):
    statements = page("docs/running.md").block("CREATE ROLE")
    with (
        private_cluster(reader.up.folder / "postgres") as url,
        Seaweed(reader.up.folder / "s3").start() as s3,
    ):
        store, host = s3.env(), _made(url, statements)
        swaps = {
            "PASSWORD@db.internal": f"a%20long%20password@{host}",
            "SECRET_KEY=...": f"SECRET_KEY='{SECRET_KEY}'",
            "crew-files": store["CREWROOM_S3_BUCKET"],
            "KEY_ID=...": f"KEY_ID={store['CREWROOM_S3_ACCESS_KEY_ID']}",
            "ACCESS_KEY=...": f"ACCESS_KEY={store['CREWROOM_S3_SECRET_ACCESS_KEY']}",
            "0.0.0.0": "127.0.0.1",
        }
        endpoint = store["CREWROOM_S3_ENDPOINT"]
        async with reader.leaves_running(start, swaps, CREWROOM_S3_ENDPOINT=endpoint):
            assert "https://crew.example.com/" in await reader.types(link, CREWROOM_SECRET_KEY=SECRET_KEY)


def _made(url, statements):
    """Runs them as the superuser, and returns what stands for that cluster's host."""
    # A private cluster has taken the name `crewroom` for itself.
    for statement in statements.text.replace("crewroom", "crew").splitlines():
        sql(url, statement)
    return urlsplit(url).netloc.rpartition("@")[2]


@LENGTHY.of("monitoring.md", '"logger"')
async def a_line_of_the_log(reader, line):
    reader.up.env |= {"CREWROOM_LOG_FORMAT": "json", "CREWROOM_LOG_LEVEL": "info"}
    await reader.start()
    await reader.post("chat_read", room="nowhere")
    logged = await eventually(lambda: re.search(r".*no_such_room.*\n", reader.up.stderr))
    assert shape_fits(data(line), json.loads(logged[0]))


@LENGTHY.of("mail.md", "--mail-from")
async def trying_mail(reader, commands):
    start, _, send = commands.text.partition("\n")
    port = {"2525": free_port()}
    async with running_mailpit(reader.up.folder) as mailpit:
        swaps = port | {"smtp://localhost:1025": mailpit.url}
        async with reader.leaves_running(replace(commands, text=start), swaps, until="\n"):
            reader.up.env["CREWROOM_TOKEN"] = await asyncio.to_thread(reader.up.token)
            await reader.hire()
            reader.model.script("scout", [says("Ten euros.")])
            await reader.types(replace(commands, text=send), port)

            async def waiting():
                return [each["kind"] for each in (await reader.call("inbox_list"))["items"]]

            assert await eventually(waiting) == ["mail_draft"]


@LENGTHY.of("mail-setup.md", "--smtp-port")
async def listening_for_mail(reader, start):
    async with reader.leaves_running(start, {"0.0.0.0": "127.0.0.1", "2525": free_port()}, until="\n"):
        reader.up.env["CREWROOM_TOKEN"] = await asyncio.to_thread(reader.up.token)
        await reader.hire()
        assert "scout@acme.crew.example.com" in str(await reader.call("mailbox_list"))


@LENGTHY.of("remote-access.md", ".ts.net")
async def behind_a_proxy(reader, start):
    async with reader.leaves_running(start, until="\n") as terminal:
        assert terminal.stdout.startswith("https://desk.tail1234.ts.net/")


@LENGTHY.of("bench.md", "--scripted")
async def a_scripted_game(reader, play):
    assert "8/8" in await reader.types(play)
