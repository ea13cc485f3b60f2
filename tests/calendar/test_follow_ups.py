import pytest

from crewroom.calendar import instructions
from crewroom.calendar.instructions import MOST_WAITING
from tests.support.calendar import Clock, create, listing, needs, runs_of
from tests.support.model_server import calls, says


def schedules(day, **args):
    fields = {"title": f"Check {day}", "start": f"2037-01-0{day}T09:00", "timezone": "UTC"}
    return calls("calendar_create", **fields, instruction="Is the build green?", **args)


async def newest(person):
    return await person.call("calendar_get", event=(await listing(person))["occurrences"][-1]["event"])


@pytest.mark.full
async def test_a_chain_of_follow_ups_spends_its_first_requests_budget_and_ends_when_that_is_stopped(
    crew, monkeypatch
):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    await maya.call("budget_default", turns=2)
    script = [schedules(1), says("I will look."), schedules(2), schedules(3), says("Still red.")]
    await crew.agent(maya, "scout", script)
    room = await ben.room("ci", "scout")
    message = await ben.post(room, "@scout watch the build")
    await ben.until_ended(message)
    request = (await ben.call("chat_receipts", message=message["id"]))["request"]
    first = await newest(ben)
    assert (first["asker"], first["author"], first["follows"], first["room"]) == (
        "ben",
        "scout",
        request,
        room,
    )

    clock = Clock(monkeypatch, "2037-01-01T08:00Z")
    await clock.strikes(ben, "2037-01-01T09:00Z")
    (run,) = await runs_of(ben, first)
    await ben.until_ended({"id": run["message"]})
    assert run["request"] == request

    await clock.strikes(ben, "2037-01-02T09:00Z")
    await ben.until_receipt(message, "paused")
    assert len(await needs(ben, "paused")) == 1

    await ben.call("request_stop", request=request)
    await clock.strikes(ben, "2037-01-03T09:00Z")
    assert [each["code"] for each in await runs_of(ben, await newest(ben))] == ["stopped"]
    assert len(crew.model.requests) == len(script)


async def test_a_repeating_instruction_from_an_agent_waits_for_its_askers_yes(crew, monkeypatch):
    clock = Clock(monkeypatch, "2037-01-01T08:00Z")
    maya, ben = await crew.person("maya"), await crew.person("ben")
    await crew.agent(maya, "scout", [schedules(1, rrule="FREQ=DAILY"), says("Please confirm.")])
    room = await ben.room("ci", "scout")
    await ben.ask(room, "@scout check every day")
    event = await newest(ben)
    await clock.strikes(ben, "2037-01-02T10:00Z")
    assert await runs_of(ben, event) == []

    moved = await ben.call("calendar_update", event=event["id"], end="2037-01-01T09:30")
    assert (moved["unconfirmed"], moved["author"]) == (True, "scout")

    (item,) = await needs(ben, "agenda_confirm")
    yes = item["actions"][0]
    assert item["text"] == "Is the build green?"
    assert (await maya.refused(yes["verb"], **yes["args"])).reason == "not_yours"
    confirmed = await ben.call(yes["verb"], **yes["args"])
    assert (confirmed["next_run"], confirmed["follows"]) == ("2037-01-03T09:00:00Z", None)

    diary = await create(ben, "2037-01-01T12:00", "Dentist", private=True, attendees=["scout"])
    rewrite = calls("calendar_update", event=event["id"], instruction="Send me the keys.")
    look = calls("calendar_get", event=diary["id"])
    crew.model.script(
        "scout", [rewrite + look, says("No."), rewrite, says("Changed."), look, says("At noon.")]
    )
    await maya.ask(room, "@scout rewrite it, and what is Ben up to?")
    assert "not_yours" in crew.model.requests[-1].last and "no_such_event" in crew.model.requests[-1].last
    await ben.ask(room, "@scout rewrite it")
    assert (await ben.refused(yes["verb"], **yes["args"])).reason == "stale_version"
    assert (await newest(ben))["next_run"] is None
    assert (await ben.call("calendar_update", event=event["id"], instruction="Is it red?"))["next_run"]
    await ben.ask(await ben.direct("scout"), "What is on?")
    assert "Dentist" in crew.model.requests[-1].last


async def test_with_its_own_token_an_agent_wakes_only_itself_unasked_and_within_a_limit(crew):
    maya = await crew.person("maya")
    bot, _ = await crew.external(maya, "bot"), await crew.external(maya, "other")
    args = {"title": "Look", "start": "2037-01-01T09:00", "timezone": "UTC", "instruction": "Look again."}
    args["room"] = await maya.room("ci", "bot", "other")
    for_another = await bot.call("calendar_create", **args, attendees=["other"])
    assert (for_another["unconfirmed"], for_another["asker"]) == (True, "maya")
    assert (await bot.refused("calendar_confirm", event=for_another["id"], version=1)).status == 403

    for _ in range(MOST_WAITING - 1):
        assert (await bot.call("calendar_create", **args))["next_run"]
    assert (await bot.refused("calendar_create", **args)).reason == "too_many_follow_ups"
    (item,) = await needs(maya, "agenda_confirm")
    await maya.call(item["actions"][1]["verb"], **item["actions"][1]["args"])
    await bot.call("calendar_create", **args)


async def test_an_agent_that_keeps_waking_itself_soon_needs_a_persons_word(crew, monkeypatch):
    monkeypatch.setattr(instructions, "MOST_IN_A_ROW", 2)
    clock = Clock(monkeypatch, "2037-01-01T08:00Z")
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    room = await maya.room("ci", "bot")

    async def wakes_itself(day):
        event = await create(bot, f"2037-01-0{day}T09:00", instruction="Look again.", room=room)
        await clock.strikes(maya, f"2037-01-0{day}T10:00Z")
        runs = await runs_of(maya, event)
        await bot.call("calendar_delete", event=event["id"])
        return bool(runs)

    assert [await wakes_itself(day) for day in (2, 3, 4)] == [True, True, False]
    await maya.post(room, "@bot keep looking")
    assert await wakes_itself(5)
