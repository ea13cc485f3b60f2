"""An export holds what its taker may read, and no secret."""

import base64
import io
import json
import zipfile

import pytest

from crewroom.admin.export import archive
from crewroom.admin.export.tables import EXPORTED, LEFT_OUT
from tests.support.backups import AWKWARD, SKILL, admin, furnish, operator_of, refusal
from tests.support.model_server import calls, says


def unpacked(content):
    with zipfile.ZipFile(io.BytesIO(content)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def lines(members, table):
    return [json.loads(line) for line in members[f"{table}.jsonl"].splitlines()]


async def fetch(crew, person, path):
    return await crew.http.get(path, headers={"Authorization": f"Bearer {person.token}"})


async def exported_by(crew, person):
    response = await fetch(crew, person, (await person.call("workspace_export"))["path"])
    assert response.status_code == 200, response.text
    return unpacked(response.content)


async def keep_to_himself(ben):
    """Each thing has the word `whisper` in it. An id is random text of 0-9 and a-v, so it has no w."""
    room = await ben.room("whisper-room", private=True)
    await ben.post(
        room, "whisper words", attachments=[(await ben.upload("whisper.txt", b"whisper file"))["id"]]
    )
    await ben.upload("whisper-unsent.txt", b"whisper")
    await ben.call("document_write", name="whisper-doc", text="whisper", base_version=0, room=room)
    await ben.call("calendar_create", title="whisper", start="2037-01-05T09:00", timezone="UTC", private=True)


async def test_every_table_is_listed_as_exported_or_left_out(crew):
    tables = await crew.node.pool.fetch("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    assert sorted([*EXPORTED, *" ".join(LEFT_OUT.values()).split()]) == sorted(row[0] for row in tables)


async def test_an_owner_gets_all_that_they_may_read_and_nothing_else(crew):
    made = await furnish(crew)
    maya, ben = made.maya, made.ben
    await keep_to_himself(ben)
    await maya.post(await maya.room("mine", private=True), "my own words")
    await maya.call(
        "provider_create",
        name="p",
        api="anthropic",
        base_url="http://127.0.0.1:1/dummy-key",
        api_key="dummy-key",
    )
    await maya.upload('a:b?"..', b"odd")

    members = await exported_by(crew, maya)

    assert {f"@ben {AWKWARD}", "my own words"} <= {each["text"] for each in lines(members, "messages")}
    assert {each["text"] for each in lines(members, "memories")} == {"We ship on Fridays", "maya-diary"}
    assert members[f"files/{made.photo['id']}/照片.png"] == bytes(range(256)) * 40
    assert any(name.endswith("/a_b__") for name in members)
    assert base64.b64decode(lines(members, "skill_files")[0]["content"]).decode() == SKILL
    assert json.loads(members["export.json"])["rows"] == {
        table: len(lines(members, table)) for table in EXPORTED
    }
    assert lines(members, "audit_log")[-1]["action"] == "workspace_export"
    everything = b"\n".join([*map(str.encode, members), *members.values()]).splitlines()
    for word in ("whisper", "ben-diary", "rival-words", '"zoe"', "dummy-key", "gAAAAA", "_hash", maya.token):
        assert [line[:300] for line in everything if word.encode() in line] == []

    await maya.call("member_role", member="ben", role="admin")
    assert (await ben.refused("workspace_export")).reason == "owners_export"
    path = (await maya.call("workspace_export"))["path"]
    for person in (ben, made.zoe, made.scout):
        assert (await fetch(crew, person, path)).status_code == 404
    async with crew.node.change(lines(members, "workspaces")[0]["id"]) as change:
        await archive.take_turn(change.db)
        assert (await maya.refused("workspace_export")).reason == "export_running"
        assert (await fetch(crew, maya, path)).status_code == 409

    await maya.call("member_role", member="ben", role="owner")
    his = await exported_by(crew, ben)
    assert {name for name, content in his.items() if b"whisper" in content and "/" not in name} == {
        f"{table}.jsonl"
        for table in ("rooms", "messages", "files", "documents", "document_versions", "calendar_events")
    }


@pytest.mark.full
async def test_the_operator_asks_for_private_rooms_and_never_gets_private_memory(crew, tmp_path):
    made, up = await furnish(crew), operator_of(crew)
    await keep_to_himself(made.ben)
    script = [
        calls("note_write", text="whisper note"),
        calls("worklist_create", title="whisper task"),
        says("whisper"),
    ]
    await crew.agent(made.maya, "ada", script, autonomy="full")
    await made.ben.ask(await made.ben.direct("ada"), "whisper, Ada")
    await made.ben.call("agent_create", handle="his", engine="external")
    await made.ben.call(
        "mail_write", agent="his", to=["whisper@example.com"], subject="whisper", text="whisper"
    )

    await admin(up, "export", "--workspace", "acme", "public.zip")
    await admin(up, "export", "--workspace", "acme", "--private-rooms", "all.zip")

    public, everything = (unpacked((tmp_path / name).read_bytes()) for name in ("public.zip", "all.zip"))
    assert [name for name, content in public.items() if b"whisper" in content] == []
    assert all(
        b"whisper" in everything[f"{table}.jsonl"]
        for table in ("messages", "steps", "notes", "tasks", "mails")
    )
    assert not any(b"diary" in content or b"rival-words" in content for content in everything.values())
    assert lines(everything, "audit_log")[-1]["details"] == {"private_rooms": True}
    assert "no workspace nowhere" in await refusal(up, "export", "--workspace", "nowhere", "none.zip")
