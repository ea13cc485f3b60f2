"""`python -m tests.releases.record`: this version's public names, and a backup with how it reads."""

import asyncio
import json
import os
import tempfile
import threading
from pathlib import Path

from crewroom import __version__
from crewroom.cli.demo.cast import HANDLES
from crewroom.cli.demo.model import scripted_model
from crewroom.cli.demo.sample import create_project
from crewroom.cli.demo.seed import seed
from crewroom.cli.home import Running
from crewroom.cli.postgres import private_cluster
from tests.support import puppets
from tests.support.backups import AWKWARD, SKILL, admin, operator_of
from tests.support.crew import Crew, eventually
from tests.support.releases import FOLDER, PASSWORD, read
from tests.support.surface import surface
from tests.support.telegram import crew_with_telegram

NOWHERE = "http://127.0.0.1:1"
# None of them leaves out what has grown old.
_PLAIN_READS = """
    agent_list audit_list bot_list connection_list document_list figure_list ledger_summary
    mail_list member_list memory_query plan_list project_list provider_list room_list skill_list worklist_list
"""


async def play_the_demo(crew):
    await crew.restart_server(smtp=True, computer_max_turns=12)
    await crew.start_computer()
    create_project(project := crew.folder / "tipjar")
    running, settled = Running(crew.url, os.getpid(), crew.node.keys.operator_credential), threading.Event()
    with scripted_model(HANDLES) as model:
        await asyncio.to_thread(seed, running, model.base_url, project, crew.smtp_port, settled.set)
        await eventually(settled.is_set, patience=900)
        maya = await crew.person("maya", "demo")

        async def is_quiet():
            turns = (await maya.call("turn_list", live=True))["turns"]
            return all(each["agent"] in asking for each in turns)

        asking = {each["agent"] for each in (await maya.call("approval_list"))["approvals"]}
        await eventually(is_quiet)
        for turn in (await maya.call("turn_list", live=True))["turns"]:
            await maya.call("turn_stop", turn=turn["id"])
        await crew.stop_computer()
    return maya


async def add_the_rest(crew, maya):
    """What the demo has none of. Returns how to read that."""
    (provider,) = (await maya.call("provider_list"))["providers"]
    await maya.call("provider_update", provider=provider["id"], base_url=NOWHERE, api_key="dummy")
    await maya.call("session_password", password=PASSWORD)
    photo = await maya.upload("照片.png", puppets.picture())
    room = await maya.room("hidden", "ben", private=True)
    said = await maya.post(room, f"@ben {AWKWARD}", attachments=[photo["id"]])
    await maya.post(room, "In a thread", thread=said["id"])
    figure = await puppets.imported(maya, puppets.puppet())
    event = await maya.call(
        "calendar_create", title="Retro", start="2037-01-05T09:00", timezone="Asia/Tokyo", rrule="FREQ=WEEKLY"
    )
    skill = await maya.call("skill_create", text=SKILL.replace("name: release", "name: tagging"))
    await maya.call("memory_create", scope="private", type="decision", text="Only Maya reads this")
    await maya.call("note_write", agent="scout", text="Maya likes short answers")
    await maya.call("mcpserver_create", agent="scout", name="wiki", command="true", env={"TOKEN": "dummy"})
    await maya.call("connection_create", name="Assistant")
    await maya.call("budget_monthly", cost=100)
    await maya.call("push_configure", hide_text=True)
    await maya.call("push_room", room=room, level="all")
    await maya.call("signup_set", mode="waitlist")
    await maya.call("waitlist_join", workspace="demo", name="Ann", email="ann@example.com")
    await maya.call("routing_set", retries=1)
    await maya.call("subagent_configure", enabled=True)
    await maya.call("memory_budget", tokens=3000)
    for verb in ("invitation_create", "mailhook_rotate", "push_subscribe", "calendar_subscribe"):
        await maya.call(verb)
    telegram = await crew.extras.enter_async_context(crew_with_telegram(crew))
    bot = await maya.call("bot_create", platform="telegram", credentials={"token": telegram.token})
    await telegram.phone(7).links(maya, bot)
    return [
        (f"/api/v1/files/{photo['id']}", {}),
        (f"/api/v1/figures/{figure['id']}", {}),
        ("chat_search", {"query": "中文"}),
        ("calendar_get", {"event": event["id"]}),
        ("skill_get", {"skill": skill["id"]}),
        ("memory_query", {"scope": "private"}),
        ("note_list", {"agent": "scout"}),
        ("mcpserver_list", {"agent": "scout"}),
    ]


async def ways_to_read(maya):
    ways = [(verb, {}) for verb in _PLAIN_READS.split()]
    for listing, things, verb, argument, key in [
        ("room_list", "rooms", "chat_read", "room", "id"),
        ("worklist_list", "tasks", "dispatch_record", "task", "id"),
        ("document_list", "documents", "document_read", "name", "name"),
        ("mail_list", "threads", "mail_get", "thread", "id"),
        ("plan_list", "plans", "plan_get", "plan", "id"),
        ("turn_list", "turns", "turn_get", "turn", "id"),
    ]:
        ways += [(verb, {argument: each[key]}) for each in (await maya.call(listing))[things]]
    return ways


async def record(release, database_url, scratch):
    async with Crew.running(database_url, scratch) as crew:
        maya = await play_the_demo(crew)
        ways = await add_the_rest(crew, maya) + await ways_to_read(maya)
        answers = [[verb, args, sorted(await read(maya, verb, args))] for verb, args in ways]
        await admin(operator_of(crew), "backup", scratch / "backup", "--without-key")
    release.mkdir(exist_ok=True)
    (release / "backup").write_bytes((scratch / "backup").read_bytes())
    stored = {"token": maya.token, "answers": [each for each in answers if each[2]]}
    (release / "stored.json").write_text(json.dumps(stored, ensure_ascii=False) + "\n", "utf-8")
    lines = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in surface().items())
    (release / "surface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, private_cluster(Path(scratch, "postgres")) as url:
        asyncio.run(record(FOLDER / __version__, url, Path(scratch)))
    print(f"Recorded {FOLDER / __version__}")
