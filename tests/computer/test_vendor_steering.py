"""What is said during a turn of the real Claude Code and Codex."""

import json

import pytest

from tests.computer.vendor_office import Office
from tests.support.crew import eventually
from tests.support.model_server import calls, runs, says
from tests.support.vendor_engines import CODE_MODE_MODEL, MODELS


@pytest.fixture(params=["claude", "codex"])
async def office(crew, request):
    office = Office(crew, request.param)
    await office.open()
    await office.maya.call("agent_update", agent="scout", autonomy="manual")
    return office


async def interject(office, text):
    """Post, and return when the daemon has been sent the steer."""
    workspace = (await office.maya.call("session_get"))["workspace"]["id"]
    message = await office.maya.post(office.room, text)

    async def is_made():
        async with office.crew.node.change(workspace) as change:
            return await change.db.fetchval("SELECT true FROM steers WHERE through = $1", message["seq"])

    await eventually(is_made)
    await office.maya.call("computer_browse")
    return message


def add_hook(office, event, command):
    hooks = {event: [{"hooks": [{"type": "command", "command": command}]}]}
    (office.home / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}))


@pytest.mark.parametrize(
    ("office", "model"),
    [
        ("claude", MODELS["claude"]),
        ("codex", CODE_MODE_MODEL),
        pytest.param("codex", MODELS["codex"], marks=pytest.mark.full),
    ],
    indirect=["office"],
)
async def test_messages_go_in_as_text_after_the_running_tool(office, model):
    office.model = model
    await office.maya.call("agent_update", agent="scout", model=model)
    (office.folder / "private.txt").write_text("swordfish")
    path = f"@{office.folder / 'private.txt'}".replace(" ", "\\ ")
    first = await office.post("book Friday", runs("touch booked"), says("Booked for Monday, by train."))
    await office.maya.until_approval()
    second = await office.maya.post(office.room, f"/cost make it Monday @scout {path} @private.txt ")
    third = await office.maya.post(office.room, "@scout and by train")
    await office.decide("allow")
    receipts = [await office.maya.until_receipt(each, "answered") for each in (first, second, third)]

    _, steered = office.requests
    assert 0 < steered.last.index("/cost make it Monday") < steered.last.index("and by train")
    assert "swordfish" not in steered.text
    assert await office.answers() == ["Booked for Monday, by train."]
    [turn] = {receipt["turn"] for receipt in receipts}
    assert (await office.maya.call("turn_get", turn=turn))["holds"] == 0
    assert await office.ledger() == (2, 200, 40)


async def test_a_message_does_not_count_as_shown_to_the_reply_that_was_being_written(office):
    async def written_too_early(_):
        await interject(office, "Actually, make it Monday.")
        return runs("touch booked") + calls("chat_post", room=office.room, text="Booked for Friday.")

    message = await office.post("book Friday", written_too_early, says("Booked for Monday."))
    await office.decide("allow")
    await office.maya.until_receipt(message, "answered")
    assert await office.answers() == ["Booked for Monday."]
    assert await office.ledger() == (2, 200, 40)


@pytest.mark.full
async def test_a_steer_that_misses_the_turn_starts_none_and_does_not_reach_the_next(office):
    async def written_too_early(_):
        await interject(office, "Actually, make it Monday.")
        return says("Booked for Friday.")

    search = calls("chat_search", query="nothing")
    turn = await office.ask("book Friday", written_too_early, search, says("Booked for Monday."))
    await office.ask("thanks", search, says("Any time."))

    assert turn["holds"] == 1
    assert [request.text.count("make it Monday") for request in office.requests] == [0, 1, 1, 1, 1]
    assert await office.answers() == ["Booked for Monday.", "Any time."]


@pytest.mark.parametrize("office", ["claude"], indirect=True)
@pytest.mark.parametrize(
    ("event", "command"),
    [
        ("PostToolBatch", """echo '{"continue": false}'"""),
        ("UserPromptSubmit", "! grep -q 'while you were working' || exit 2"),
    ],
    ids=["ends the turn", "refuses the steer"],
)
@pytest.mark.full
async def test_a_steer_that_its_owners_hook_stops_is_left_to_the_gate(office, event, command):
    def answers(request):
        return says("Booked for Monday." if "make it Monday" in request.text else "Booked for Friday.")

    add_hook(office, event, command)
    first = await office.post("book Friday", runs("touch booked"), answers, answers)
    await office.maya.until_approval()
    second = await office.maya.post(office.room, "@scout make it Monday")
    await office.decide("allow")
    await office.maya.until_ended(first)
    await office.maya.until_receipt(second, "answered")

    assert await office.answers() == ["Booked for Monday."]
    assert office.requests[-1].text.count("make it Monday") == 1
    assert (await office.ledger())[0] == len(office.requests)


@pytest.mark.full
async def test_a_change_to_a_document_that_it_has_read_goes_in_after_the_running_tool(office):
    await office.maya.call("document_write", name="Trip", text="Leave on Friday\n", base_version=0)
    script = [calls("document_read", name="trip"), runs("touch booked"), says("Booked for Monday.")]
    message = await office.post("book the [[Trip]]", *script)
    await office.maya.until_approval()
    await office.maya.call("document_write", name="Trip", text="Leave on Monday\n", base_version=1)
    await office.decide("allow")
    await office.maya.until_receipt(message, "answered")

    asked, read, told = office.requests
    assert '<document name="Trip"' in asked.last and "Leave on Friday" in read.last
    assert "-Leave on Friday\n+Leave on Monday" in told.last
