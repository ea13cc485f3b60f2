"""The examples that one running Crewroom can take one after another."""

import asyncio
import json
import re
from dataclasses import replace

import httpx2
from websockets.asyncio.client import connect

from tests.docs.reader import Examples, data, shape_fits
from tests.support.incoming_mail import raw_mail
from tests.support.model_server import says
from tests.support.puppets import puppet
from tests.support.up import PATIENCE, PLAIN_HTTP

EVERYDAY = Examples()


@EVERYDAY.of("api.md", "chat/post", '"cursor"')
async def posting(reader, post, event):
    assert json.loads(await reader.types(post))["text"] == "Hello from a script"
    signed_in = {"authorization": f"Bearer {reader.up.env['CREWROOM_TOKEN']}"}
    address = f"ws{reader.up.url[4:]}/api/v1/events?after=0"
    async with (
        asyncio.timeout(PATIENCE),
        connect(address, additional_headers=signed_in, proxy=None) as socket,
    ):
        while "Hello from a script" not in (frame := await socket.recv()):
            pass
    assert json.loads(frame)["type"] == data(event)["type"] and shape_fits(data(event), json.loads(frame))


@EVERYDAY.of("cli.md", "crewroom room create")
async def verbs_as_commands(reader, commands):
    assert (await reader.types(commands)).count('"text": "We ship on Friday."') == 2


@EVERYDAY.of("api.md", "name_taken")
async def a_refusal(reader, refusal):
    refused = await reader.post("room_create", name="general")
    assert refused.json() == json.loads(refusal.text.replace("launch", "general"))


@EVERYDAY.of("documents.md", "document/write")
async def writing_a_document(reader, write):
    await reader.types(write)
    assert (await reader.call("document_read", name="Upload API"))["text"] == "POST /avatar takes `image`.\n"


@EVERYDAY.of("memory.md", "memory create", "memory import", "<!-- crewroom memory export")
async def remembering(reader, create, transfer, export):
    assert (await reader.types(create)).count('"text": "Money is integer cents."') == 2
    reader.repo.write({"CLAUDE.md": "- Never round twice.\n"})
    await reader.types(transfer, {"CLAUDE.md": "CLAUDE.md --yes"})
    assert "- Never round twice." in (reader.repo.path / "shop.md").read_text()
    money, prices = (await reader.call("memory_preview", scope="shop", markdown=export.text))["candidates"]
    assert money["entry"]["key"] in str(prices["entry"]["relations"])


@EVERYDAY.of("briefing.md", "memory briefing", "<memory id=")
async def briefing(reader, command, digest):
    told = json.loads(await reader.types(command))["text"]
    assert told.startswith(digest.text.partition("…")[0])
    assert 'type="constraint" scope="global" from="maya">Money is integer cents.</memory>' in told


@EVERYDAY.of("calendar.md", "calendar create", "calendar import")
async def scheduling(reader, create, bring_in):
    await reader.types(create)
    event = "BEGIN:VEVENT\nUID:1\nSUMMARY:Dentist\nDTSTART:20300107T110000\nEND:VEVENT"
    reader.repo.write({"work.ics": f"BEGIN:VCALENDAR\nVERSION:2.0\n{event}\nEND:VCALENDAR\n"})
    await reader.types(bring_in)
    day = await reader.call("calendar_list", **{"from": "2030-01-07T00:00:00Z", "to": "2030-01-08T00:00:00Z"})
    assert [each["title"] for each in day["occurrences"]] == ["Board summary", "Dentist"]


@EVERYDAY.of("skills.md", "release-notes/\n", "name: release-notes", "skill import")
async def skills(reader, tree, instructions, commands):
    folder, *files = tree.text.split()
    reader.repo.write({f"{folder}{name}": instructions.text for name in files})
    reader.repo.write({"../.claude/skills/mine/SKILL.md": instructions.text.replace("release-notes", "mine")})
    await reader.types(commands)
    assert {each["name"] for each in (await reader.call("skill_list"))["skills"]} == {"release-notes", "mine"}
    assert (reader.repo.path / "release-notes.zip").exists()


@EVERYDAY.of("models.md", '"base_url"', '"context_window"')
async def adding_a_model(reader, provider, settings):
    await reader.call("provider_create", **data(provider) | {"base_url": f"{reader.model.url}/v1"})
    await reader.call("model_update", **data(settings))
    assert "8192" in str(await reader.call("model_get", model=data(settings)["model"]))


@EVERYDAY.of("acp.md", "agent create")
async def acp_agents(reader, commands):
    assert re.findall(r'"command": "(\w+)"', await reader.types(commands)) == ["gemini", "opencode"]


@EVERYDAY.of("mcp-servers.md", "mcpServers")
async def pasting_servers(reader, servers):
    # This agent has no turn, so neither server is started.
    await reader.call("mcpserver_import", agent="gem", text=servers.text)
    listed = (await reader.call("mcpserver_list", agent="gem"))["servers"]
    assert {each["name"] for each in listed} == set(data(servers)["mcpServers"])


@EVERYDAY.of("plans.md", '"interfaces"')
async def proposing(reader, plan):
    await reader.call("room_create", name="app")
    assert set((await reader.call("plan_propose", **data(plan)))["plan"]["task_keys"]) == {"db", "api"}


@EVERYDAY.of("mcp.md", "crew ask", '"finished": false', '"finished": true')
async def delegating(reader, commands, working, done):
    go_on = asyncio.Event()
    reader.model.script("scout", [says("Only `audit_log`.").pausing_until(go_on)])
    ask, wait = (replace(commands, text=line) for line in commands.text.splitlines())
    request = json.loads(await reader.types(ask))["request"]
    assert shape_fits(data(working), await reader.call("crew_wait", request=request, timeout_seconds=1))
    go_on.set()
    await reader.call("crew_wait", request=request)
    answer = json.loads(await reader.types(wait, {"request_…": request}))
    assert answer["status"] == "done" and shape_fits(data(done), answer)


@EVERYDAY.of("doctor.md", "queue list")
async def a_silent_agent(reader, commands):
    await reader.call("agent_update", agent="scout", paused=True)
    await reader.call("crew_ask", agent="scout", text="Are you there?")
    printed = (await reader.types(commands)).splitlines()
    assert printed[0].split() == commands.text.splitlines()[1].split()
    assert printed[-1].startswith("@scout was reset.")


@EVERYDAY.of("avatar.md", "figure play")
async def waving(reader, commands):
    signed_in = {"authorization": f"Bearer {reader.up.env['CREWROOM_TOKEN']}"}
    async with httpx2.AsyncClient(base_url=reader.up.url, headers=signed_in, **PLAIN_HTTP) as http:
        uploaded = await http.post("/api/v1/files?name=pip.vrm", content=bytes(puppet()), timeout=PATIENCE)
    figure = await reader.call("figure_import", file=uploaded.json()["id"])
    assert figure["id"] in await reader.types(commands)


@EVERYDAY.of("mail-setup.md", "Crewroom-Signature")
async def the_webhook(reader, commands):
    hook = await reader.call("mailhook_rotate")
    (reader.repo.path / "mail.eml").write_bytes(raw_mail())
    await reader.types(commands, URL=hook["url"], SECRET=hook["secret"])
    assert [each["subject"] for each in (await reader.call("mail_list", agent="scout"))["threads"]] == [
        "Hello"
    ]


@EVERYDAY.of("oauth.md", "oauth/register")
async def registering_a_client(reader, register):
    assert {"client_id", "client_secret"} <= json.loads(await reader.types(register)).keys()


@EVERYDAY.of("admin.md", "admin overview")
async def the_operators_view(reader, commands):
    *table, link = (await reader.types(commands)).splitlines()
    assert "acme" in "".join(table) and reader.up.url in link
