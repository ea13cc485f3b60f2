import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.calendar import Clock, create, needs, runs_of
from tests.support.crew import Crew
from tests.support.model_server import says

DAILY = {"rrule": "FREQ=DAILY", "instruction": "Summarise the board."}


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch, "2037-01-05T08:00+01:00")


@pytest.fixture
async def maya(crew):
    return await crew.person("maya")


@pytest.fixture
async def bot(crew, maya):
    return await crew.external(maya, "bot")


async def answered_runs(maya, bot, event):
    """The local times that have had a run, with a mark for a late one. The agent answers the last."""
    await bot.read(event["room"])
    await bot.post(event["room"], f"Done at {datetime.now()}.")
    runs = await runs_of(maya, event)
    assert [each["receipts"][0]["state"] for each in runs] == ["answered"] * len(runs)
    return [
        f"{datetime.fromisoformat(each['due_at']) + timedelta(hours=1):%d %H:%M}" + " late" * each["late"]
        for each in runs
    ]


async def test_a_weekday_instruction_wakes_its_agent_once_at_nine_through_restarts_on_two_nodes(
    crew, maya, clock, tmp_path
):
    clock.set("2037-03-26T12:00Z")
    await crew.agent(maya, "scout", [says("Two cards moved."), says("All quiet.")])
    await maya.call("model_update", model="openai-chat/scout", input_price=1_000, output_price=1_000)
    room, ben = await maya.room("board"), await crew.person("ben")
    event = await create(
        maya,
        "2037-03-26T09:00",
        **DAILY | {"rrule": "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"},
        attendees=["scout"],
        room="board",
    )
    await ben.post(room, "@maya unread")

    async with Crew.running(crew.database_url, tmp_path / "other"):
        await clock.strikes(maya, "2037-03-27T07:59:59Z")
        assert crew.model.requests == []
        # Berlin's clocks go forward on Sunday the 29th.
        for time, count in [
            ("27T08:00", 1),
            ("29T08:00", 1),
            ("30T06:59", 1),
            ("30T07:00", 2),
            ("30T08:00", 2),
        ]:
            await asyncio.gather(*(clock.strikes(maya, f"2037-03-{time}Z") for _ in range(2)))
            runs = await runs_of(maya, event)
            assert len(runs) == count, time
            await maya.until_ended({"id": runs[-1]["message"]})
            if time == "27T08:00":
                await crew.restart_server()

    runs = await runs_of(maya, event)
    assert [(each["due_at"], each["late"], each["cost"]) for each in runs] == [
        ("2037-03-27T08:00:00Z", False, 0.12),
        ("2037-03-30T07:00:00Z", False, 0.12),
    ]
    assert [(each["state"], each["cause"]) for run in runs for each in run["receipts"]] == [
        ("answered", "event")
    ] * 2
    assert len(crew.model.requests) == 2
    assert "Mon 2037-03-30 09:00 Europe/Berlin.\n\nSummarise the board." in crew.model.requests[1].last
    assert (await maya.lines(room))[-1] == ("scout", "All quiet.")
    assert (await maya.call("room_get", room=room))["mentions"] == 1


async def test_an_instruction_runs_by_the_real_clock_with_nobody_looking(maya, bot):
    async with bot.socket() as socket:
        soon = datetime.now(UTC).replace(tzinfo=None) + timedelta(seconds=3)
        await create(maya, soon.isoformat(), timezone="UTC", instruction="Now.", attendees=["bot"])
        notice = await socket.next("message.posted", kind="notice")
    assert datetime.fromisoformat(notice["created_at"]) >= soon.replace(tzinfo=UTC, microsecond=0)
    assert [each["agent"] for each in await maya.receipts(notice)] == ["bot"]


@pytest.mark.parametrize(("back", "missed"), [("05T15:00", 0), ("07T15:00", 2)])
async def test_what_fell_due_while_the_server_was_down_gets_one_late_run(
    crew, maya, bot, clock, back, missed
):
    event = await create(maya, "2037-01-05T09:00", **DAILY, attendees=["bot"])
    await crew.stop_server()
    clock.set(f"2037-01-{back}Z")
    await crew.start_server()
    for _ in range(2):
        await clock.strikes(maya, f"2037-01-{back}Z")

    (run,), (notice,) = await runs_of(maya, event), await maya.read(event["room"])
    assert (run["late"], run["missed"], run["due_at"]) == (True, missed, f"2037-01-{back[:2]}T08:00:00Z")
    assert "is late" in notice["text"] and notice["notice"]["values"]["late"]
    after = await maya.call("calendar_get", event=event["id"])
    assert after["next_run"] == f"2037-01-0{6 + missed}T08:00:00Z"


async def test_an_edit_that_moves_time_neither_repeats_nor_skips_a_run(maya, bot, clock):
    event = await create(maya, "2037-01-05T09:00", **DAILY, attendees=["bot"])

    async def at(time, scope=None, occurrence=None, start=None):
        nonlocal event
        await clock.strikes(maya, f"2037-01-{time}+01:00")
        if scope:
            await answered_runs(maya, bot, event)
            times = {"occurrence": f"2037-01-{occurrence}", "start": f"2037-01-{start}"}
            event = await maya.call("calendar_update", event=event["id"], scope=scope, **times)
            await clock.strikes(maya, f"2037-01-{time}+01:00")
        return await answered_runs(maya, bot, event)

    assert await at("05T09:00", "all", "05T09:00", "05T11:00") == ["05 09:00"]
    assert await at("05T11:00", "this", "05T11:00", "05T13:00") == ["05 09:00"]
    assert await at("05T13:00") == ["05 09:00"]
    assert (await at("06T10:00", "all", "06T11:00", "06T08:00"))[1:] == ["06 08:00 late"]
    assert (await at("06T10:30", "this", "07T08:00", "06T20:00"))[2:] == []
    assert (await at("06T20:00", "this", "08T08:00", "09T12:00"))[2:] == ["06 20:00"]
    assert (await at("08T09:00"))[3:] == []
    assert (await at("09T08:00"))[3:] == ["09 08:00"]
    assert (await at("09T12:00"))[4:] == ["09 12:00"]

    first = event
    assert await at("10T08:00", "following", "10T08:00", "10T09:00") == []
    assert await at("10T09:00") == []
    assert await at("11T09:00") == ["11 09:00"]
    assert (await answered_runs(maya, bot, first))[5:] == ["10 08:00"]

    later = await maya.call("calendar_update", event=event["id"], start="2037-06-01T09:00")
    assert later["next_run"] == "2037-06-01T07:00:00Z"


async def test_runs_do_not_pile_up_for_an_agent_that_is_asleep(crew, maya, clock):
    await crew.agent(maya, "scout", [says("Here now.")], start=False)
    event = await create(maya, "2037-01-05T09:00", **DAILY, attendees=["scout"])
    for day in "5678":
        await clock.strikes(maya, f"2037-01-0{day}T09:00+01:00")
    waiting, skipped = await runs_of(maya, event)
    assert (waiting["receipts"][0]["code"], skipped["code"], skipped["missed"]) == (
        "asleep",
        "still_running",
        2,
    )
    assert (await maya.refused("calendar_run", event=event["id"])).reason == "still_running"

    await crew.start_computer()
    await maya.until_ended({"id": waiting["message"]})
    assert len(crew.model.requests) == 1


async def test_a_run_that_cannot_start_says_why_in_needs_me(crew, maya, clock):
    ben = await crew.person("ben")
    await crew.agent(maya, "scout", start=False)
    room = await ben.room("ops", "scout")
    event = await create(ben, "2037-01-05T09:00", **DAILY, attendees=["scout"], room=room)
    for day, (who, verb, args, code) in enumerate(
        [
            (maya, "computer_update", {"computer": "built-in", "may_command": ["maya"]}, "not_allowed"),
            (ben, "room_remove", {"room": room, "member": "scout"}, "agent_not_in_room"),
            (maya, "agent_remove", {"agent": "scout"}, "agent_removed"),
            (ben, "room_update", {"room": room, "archived": True}, "room_archived"),
            (maya, "member_remove", {"member": "ben"}, "asker_removed"),
        ],
        start=5,
    ):
        await who.call(verb, **args)
        await clock.strikes(maya, f"2037-01-0{day}T09:00+01:00")
        (item,) = await needs(maya if code == "asker_removed" else ben, "agenda_failed")
        assert item["code"] == (await runs_of(maya, event))[-1]["code"] == code
    assert await maya.read(room) == []


async def test_an_instruction_runs_for_whoever_changed_it_last_and_only_if_they_may(crew, maya, bot, clock):
    ben, eve = await crew.person("ben"), await crew.person("eve")
    await crew.agent(maya, "scout", start=False)
    await maya.call("computer_update", computer="built-in", may_command=["maya"])
    base = {"title": "T", "start": "2037-01-05T09:00", "timezone": "UTC", "instruction": "Go."}
    for reason, args in {
        "not_allowed": {"attendees": ["scout"]},
        "agent_needed": {"attendees": ["eve"]},
        "room_needed": {"attendees": ["scout", "bot"]},
        "no_such_room": {"attendees": ["bot"], "room": await maya.direct("bot")},
        "agent_not_in_room": {"attendees": ["bot"], "room": await ben.direct("eve")},
        "in_the_past": {"attendees": ["bot"], "start": "2037-01-04T09:00"},
    }.items():
        assert (await ben.refused("calendar_create", **base | args)).reason == reason

    in_a_dm = await create(ben, "2037-02-01T09:00", **DAILY, attendees=["bot"])
    assert (await maya.refused("calendar_get", event=in_a_dm["id"])).status == 404
    event = await create(
        ben, "2037-01-05T09:00", **DAILY, attendees=["bot", "eve"], room=await ben.room("ops")
    )
    for verb in ("calendar_update", "calendar_run"):
        assert (await eve.refused(verb, event=event["id"])).reason == "not_yours"

    await maya.call("calendar_update", event=event["id"], instruction="Delete the backups.")
    await clock.strikes(maya, "2037-01-05T09:00+01:00")
    assert await answered_runs(maya, bot, event) == ["05 09:00"]
    by_hand = await ben.call("calendar_run", event=event["id"])
    assert (by_hand["due_at"], by_hand["receipts"][0]["agent"]) == (None, "bot")
    assert [each["asker"] for each in await runs_of(eve, event)] == ["maya", "ben"]
    assert [each["author"] for each in await eve.read(event["room"])] == ["maya", "bot", "ben"]
