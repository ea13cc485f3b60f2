"""Every verb in the registry, called by someone who has no business with what it is pointed at."""

import itertools
import json

import pytest

from crewroom.kernel.calls import Guest
from crewroom.server.registry import VERBS
from tests.support.board import deliver
from tests.support.calendar import create
from tests.support.harmless_input import HARMLESS, SECRET
from tests.support.model_server import runs


async def furnish(crew, insider):
    """A private room with one of everything, and the ids that point into it."""
    script = [runs(f"touch {SECRET}"), runs(f"mkdir {SECRET}")]
    await crew.agent(insider, "scout", script, autonomy="manual")
    room = await insider.room(f"{SECRET}-room", "scout", private=True, topic=SECRET)
    file = await insider.upload(f"{SECRET}.txt", SECRET.encode())
    message = await insider.post(room, f"@scout {SECRET}", attachments=[file["id"]])
    await insider.call("chat_pin", message=message["id"])
    await insider.call("approval_decide", approval=(await insider.until_approval())["id"], decision="always")
    approval = await insider.until_approval()
    await insider.until_receipt(message, "approval")
    parts = [{"key": key, "title": SECRET} for key in "ab"]
    plan = (await insider.call("plan_propose", title=SECRET, tasks=parts, message=message["id"]))["plan"]
    task = await insider.call("worklist_create", title=SECRET, message=message["id"])
    await deliver(insider, task, SECRET)
    finding = await insider.call("dispatch_comment", task=task["id"], text=SECRET)
    memory = await insider.call("memory_create", scope="private", type="status", text=SECRET)
    note = await insider.call("note_write", agent="scout", room=room, text=SECRET)
    await insider.call("document_write", name=SECRET, text=SECRET, base_version=0, room=room)
    stale = await insider.refused("document_write", name=SECRET, text=SECRET * 2, base_version=0, room=room)
    event = await create(
        insider, "2037-01-05T09:00", SECRET, instruction=SECRET, attendees=["scout"], room=room
    )
    draft = await insider.call(
        "mail_write", agent="scout", to=[f"{SECRET}@example.com"], text=SECRET, send=False
    )
    return {
        "mail": draft["id"],
        "threads": [draft["thread"]],
        "event": event["id"],
        "document": stale.data["document"],
        "conflict": stale.data["conflict"],
        "note": note["id"],
        "task": task["id"],
        "parent": task["id"],
        "depends_on": [task["id"]],
        "finding": finding["id"],
        "memory": memory["id"],
        "plan": plan["id"],
        "replaces": plan["id"],
        "connection": (await insider.call("connection_create", name=SECRET))["connection"]["id"],
        "follow_up": (await insider.call("chat_receipts", message=message["id"]))["request"],
        "room": room,
        "message": message["id"],
        "thread": message["id"],
        "file": file["id"],
        "avatar": file["id"],
        "attachments": [file["id"]],
        "turn": approval["turn"],
        "approval": approval["id"],
        "request": (await insider.call("chat_receipts", message=message["id"]))["request"],
        "rule": (await insider.call("rule_list"))["rules"][0]["id"],
        "id": (await insider.call("token_create", member=insider.handle, name=SECRET))["id"],
    }


async def snapshot(insider, targets):
    asked = {
        "chat_read": {"room": targets["room"]},
        "request_list": {"room": targets["room"]},
        "turn_get": {"turn": targets["turn"]},
        "dispatch_record": {"task": targets["task"]},
        "plan_get": {"plan": targets["plan"]},
        "memory_get": {"memory": targets["memory"]},
        "note_list": {"agent": "scout"},
        "document_conflict": {"conflict": targets["conflict"]},
        "calendar_get": {"event": targets["event"]},
        "calendar_runs": {"event": targets["event"]},
        "mail_get": {"thread": targets["threads"][0]},
        "mailbox_list": {},
        "rule_list": {},
        "token_list": {},
        "connection_list": {},
        "conversation_list": {},
    }
    rooms = (await insider.call("room_list"))["rooms"]
    return [[room for room in rooms if room["private"]]] + [
        await insider.call(v, **a) for v, a in asked.items()
    ]


def probes(verb, targets, own):
    """Arguments that point at nothing foreign, and then at each foreign thing in turn with its decoy."""
    fields = {field.alias or name: field for name, field in verb.input.model_fields.items()}
    values = HARMLESS | own | ({"engine": None} if verb.name == "triage_set" else {})
    if verb.name.startswith("calendar_"):
        values |= {"to": "2038-01-01T00:00Z"}
    base = {name: values[name] for name in fields if fields[name].is_required() and name not in targets}
    if verb.name == "calendar_import":
        base["file"] = "absent"
    if verb.name == "desktop_act":
        base |= {"action": "click", "ref": "absent"}
    required = {
        name: own.get(name, targets[name])
        for name in fields
        if fields[name].is_required() and name in targets
    }
    yield base | required, None
    for name in fields.keys() & targets.keys():
        decoy = ["absent"] if isinstance(targets[name], list) else "absent"
        yield base | required | {name: targets[name]}, base | required | {name: decoy}


@pytest.mark.parametrize("stranger", ["another workspace", "the owner, not in the room", "an agent"])
async def test_an_outsider_learns_nothing_and_changes_nothing(crew, stranger):
    owner, insider = await crew.person("owner"), await crew.person("maya")
    await owner.call("member_role", member="maya", role="admin")
    targets = await furnish(crew, insider)
    if stranger == "another workspace":
        outsider = await crew.person("maya", "rival")
        targets["invitation"] = (await insider.call("invitation_create"))["id"]
        targets["provider"] = (await insider.call("provider_list"))["providers"][0]["id"]
        await insider.post(await insider.room(f"{SECRET}-public"), SECRET)
    else:
        outsider = owner if stranger.startswith("the owner") else await crew.external(owner, "bot")
    own = {
        "room": await outsider.room("mine"),
        "member": "nobody",
        "members": [outsider.handle],
        "agent": "scout",
        "base_url": crew.model.url,
        "invitation": "absent",
        "provider": "absent",
    }
    before = await snapshot(insider, targets)
    # An owner may remove or reset any agent, which would rightly end its turn.
    theirs = ("agent_remove", "agent_reset") if outsider is owner else ()
    verbs = [verb for verb in VERBS.values() if verb.takes is not Guest and verb.name not in theirs]

    heard = []
    async with outsider.socket(after=0) as socket:
        for verb in sorted(verbs, key=lambda each: each.name == "room_leave"):
            for pointed, decoy in probes(verb, targets, own):
                answer = await outsider.send(verb.name, **pointed)
                # A call that fails validation would prove nothing.
                assert answer.status_code < 500 and '"fields"' not in answer.text, (verb.name, answer.text)
                heard.append(answer.text)
                if decoy:
                    twin = await outsider.send(verb.name, **decoy)
                    assert (answer.status_code, answer.text) == (twin.status_code, twin.text), verb.name
        heard.append((await crew.http.get(f"/api/v1/files/{targets['file']}", headers=outsider.headers)).text)
        await outsider.post(own["room"], "the end")
        await socket.next("message.posted", text="the end")

    everything = json.dumps([heard, socket.frames])
    hidden = [SECRET, *(value for value in targets.values() if isinstance(value, str))]
    assert [word for word in hidden if word in everything] == []
    assert await snapshot(insider, targets) == before


async def test_without_a_token_every_verb_but_the_ways_in_is_refused(crew):
    for verb, headers in itertools.product(VERBS.values(), [{}, {"authorization": "Bearer nonsense"}]):
        response = await crew.http.post(verb.path, json={}, headers=headers)
        assert response.status_code == 401 or verb.name.startswith(
            (
                "session_",
                "operator_",
                "pairing_start",
                "pairing_wait",
                "waitlist_offer",
                "waitlist_join",
                "waitlist_status",
            )
        ), verb.name
        assert response.status_code in (401, 422) or response.json() in (
            {"providers": []},
            {"workspace": None},
        ), verb.name
