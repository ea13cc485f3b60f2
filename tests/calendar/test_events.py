from tests.support.assistants import Assistant
from tests.support.calendar import Clock, create, listing, needs, starts


async def shown(member, *span):
    return [(each["start"][5:16], each["title"]) for each in (await listing(member, *span))["occurrences"]]


async def test_the_fewest_fields_do_over_http_and_as_listed_tools(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    year = {"from": "2024-01-01T00:00:00+08:00", "to": "2025-01-01T00:00:00.000Z"}
    event = {"title": "周会", "start": "2024-03-25T09:00:00", "timezone": "Europe/Berlin"}
    assert (await maya.call("calendar_create", **event))["id"]
    program = Assistant(crew, maya.token)
    tools = await program.tools()
    assert tools["calendar_list"]["inputSchema"]["required"] == [*year]
    assert tools["calendar_create"]["inputSchema"]["required"] == [*event]
    await program.call(
        "calendar_create", **event, rrule="RRULE:FREQ=WEEKLY;COUNT=2", attendees=["Maya", "bot"]
    )
    for member in (bot, program):
        found = (await member.call("calendar_list", **year))["occurrences"]
        assert [(each["title"], each["start"]) for each in found] == [
            *[("周会", "2024-03-25T09:00:00+01:00")] * 2,
            ("周会", "2024-04-01T09:00:00+02:00"),
        ]


async def test_occurrences_keep_their_local_time_through_clock_changes(crew):
    maya = await crew.person("maya")
    for start in ("2037-03-07T02:30", "2037-10-31T01:30"):
        await create(maya, start, timezone="America/New_York", rrule="FREQ=DAILY;COUNT=3")
    assert await starts(maya) == [
        "2037-03-07T02:30:00-05:00",
        "2037-03-08T03:30:00-04:00",
        "2037-03-09T02:30:00-04:00",
        "2037-10-31T01:30:00-04:00",
        "2037-11-01T01:30:00-04:00",
        "2037-11-02T01:30:00-05:00",
    ]
    assert await starts(maya, "2037-03-07T08:00Z", "2037-03-08T07:30Z") == ["2037-03-07T02:30:00-05:00"]
    assert len(await starts(maya, "0001-01-01T00:00+14:00", "9999-12-31T23:59-12:00")) == 6


async def test_all_day_events_and_due_tasks_are_on_their_dates_in_any_zone(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    await create(maya, "2037-05-04", "Retreat", "Asia/Shanghai", all_day=True, end="2037-05-06")
    await maya.call("worklist_create", title="Book it", due="2037-05-05")
    secret = await maya.post(await maya.room("secret", private=True), "A surprise")
    await maya.call("worklist_create", title="Cake", due="2037-05-05", message=secret["id"])

    async def on(member, day):
        found = await listing(member, f"2037-05-0{day}T00:00-10:00", f"2037-05-0{day + 1}T00:00-10:00")
        return [each["title"] for each in found["occurrences"] + found["tasks"]]

    assert [await on(ben, day) for day in (3, 4, 5, 6)] == [[], ["Retreat"], ["Retreat", "Book it"], []]
    assert await on(maya, 5) == ["Retreat", "Book it", "Cake"]


async def test_this_one_this_and_following_and_all(crew):
    maya = await crew.person("maya")
    event = await create(maya, "2037-01-03T09:00", rrule="FREQ=WEEKLY;BYDAY=MO;COUNT=6")
    assert event["start"] == "2037-01-05T09:00:00"

    async def change(event, scope, day, verb="calendar_update", **args):
        return await maya.call(verb, event=event["id"], scope=scope, occurrence=f"2037-{day}", **args)

    await change(event, "this", "01-12T09:00", start="2037-01-14T15:00", title="Moved", private=False)
    await change(event, "this", "02-02T09:00", title="Demo")
    await change(event, "this", "01-26T09:00", "calendar_delete")
    rest = await change(event, "following", "01-19T09:00", start="2037-01-20T10:00", title="Sync")
    assert rest["rrule"] == "FREQ=WEEKLY;BYDAY=TU;COUNT=4"
    await change(event, "all", "01-05T09:00", start="2037-01-05T08:00")
    assert await shown(maya) == [
        ("01-05T08:00", "Standup"),
        ("01-14T15:00", "Moved"),
        ("01-20T10:00", "Sync"),
        ("02-03T10:00", "Demo"),
        ("02-10T10:00", "Sync"),
    ]

    for reason, args in {
        "stale_version": {"version": 1, "title": "Mine"},
        "occurrence_needed": {"scope": "this"},
        "no_such_occurrence": {"scope": "this", "occurrence": "2037-01-19T08:00"},
        "series_only": {"scope": "this", "occurrence": "2037-01-05T08:00", "private": True},
        "ends_before_start": {"end": "2037-01-01T00:00"},
    }.items():
        assert (await maya.refused("calendar_update", event=event["id"], **args)).reason == reason

    await change(rest, "following", "02-03T10:00", "calendar_delete")
    await change(event, "following", "01-05T08:00", "calendar_delete")
    assert await shown(maya) == [("01-20T10:00", "Sync")]
    await change(rest, "this", "01-20T10:00", "calendar_delete")
    assert (await maya.refused("calendar_get", event=rest["id"])).status == 404


async def test_a_series_follows_the_occurrence_that_is_dragged(crew):
    maya = await crew.person("maya")
    for start, rule, dragged, args, days in [
        ("01-13", "MONTHLY;BYDAY=2TU;COUNT=3", "02-10", {"start": "2037-02-05T09:00"}, "01-01 02-05 03-05"),
        ("01-28", "MONTHLY;COUNT=3", "02-28", {"start": "2037-03-02T09:00"}, "02-02 03-02 04-02"),
        (
            "01-05",
            "DAILY;UNTIL=20370107T080000Z",
            "01-06",
            {"start": "2037-01-06T23:00"},
            "01-05 01-06 01-07",
        ),
        ("01-05", "DAILY;UNTIL=20370107", "01-06", {"all_day": True}, "01-05 01-06 01-07"),
        ("01-05", "DAILY", "01-08", {"rrule": None}, "01-08"),
    ]:
        event = await create(maya, f"2037-{start}T09:00", rrule=f"FREQ={rule}")
        await maya.call("calendar_update", event=event["id"], occurrence=f"2037-{dragged}T09:00", **args)
        assert [each[5:10] for each in await starts(maya)] == days.split(), rule
        await maya.call("calendar_delete", event=event["id"])


async def test_a_rule_that_fires_each_second_or_never_is_refused_and_a_dense_one_is_bounded(crew):
    maya = await crew.person("maya")
    for rule, reason in {
        "FREQ=SECONDLY": "too_frequent",
        "FREQ=MINUTELY;BYSECOND=0,1,2": "too_frequent",
        "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30": "never_occurs",
        "FREQ=DAILY;BYSETPOS=2": "never_occurs",
        "FREQ=DAILY;INTERVAL=7;BYDAY=TU": "never_occurs",
        "FREQ=DAILY;UNTIL=00010101T000000Z": "never_occurs",
        "FREQ=MINUTELY;INTERVAL=2;BYMINUTE=1": "bad_rule",
        "FREQ=DAILY;INTERVAL=0": "bad_rule",
        "FREQ=DAILY;COUNT=999999999": "bad_rule",
        "FREQ=DAILY;UNTIL=20371301": "bad_rule",
        "FREQ=WEEKLY;BYDAY=2MO": "bad_rule",
        "every day": "bad_rule",
    }.items():
        args = {"title": "T", "start": "2037-01-05T09:00", "timezone": "UTC", "rrule": rule}
        assert (await maya.refused("calendar_create", **args)).reason == reason, rule
    for field, value in [("start", "2037-01-05T09:00Z"), ("timezone", "../etc"), ("title", " ")]:
        refusal = await maya.refused("calendar_create", **args | {"rrule": None, field: value})
        assert [*refusal.data["fields"]] == [field]

    await create(maya, "1700-01-01T00:00", "Tick", rrule="rrule:freq=minutely;until=99991231T235959Z;")
    await create(maya, "2037-12-24T18:00", "Dinner")
    found = await listing(maya)
    assert (len(found["occurrences"]), found["more"]) == (2_001, True)
    assert found["occurrences"][-1]["title"] == "Dinner"


async def test_who_sees_an_event_who_changes_it_and_who_hears_of_it(crew):
    admin, maya, ben = [await crew.person(each) for each in ("admin", "maya", "ben")]
    async with admin.socket() as admins, ben.socket() as bens:
        secret = await create(maya, "2037-01-05T09:00", "Interview", private=True, attendees=["BEN"])
        public = await create(maya, "2037-01-06T09:00", "Lunch")
        assert (await bens.next("calendar.changed"))["event"] == secret["id"]
        assert (await admins.next("calendar.changed"))["event"] == public["id"]
        assert [len(await starts(each)) for each in (admin, maya, ben)] == [1, 2, 2]
        assert len(await starts(maya, member="ben")) == 1
        assert (await admin.refused("calendar_get", event=secret["id"])).status == 404
        assert (await ben.refused("calendar_delete", event=secret["id"])).reason == "not_yours"
        assert (await ben.refused("calendar_respond", event=public["id"], response="accepted")).status == 403
        await admin.call("calendar_update", event=public["id"], location="Roof")

        (invitation,) = await needs(ben, "invitation")
        await ben.call(invitation["actions"][0]["verb"], **invitation["actions"][0]["args"])
        assert await needs(ben, "invitation") == []
        kept = await maya.call("calendar_update", event=secret["id"], attendees=["ben"], version=1)
        assert kept["attendees"] == [{"member": "ben", "response": "accepted"}]

        await maya.call("calendar_update", event=secret["id"], attendees=[])
        for _ in range(3):
            await bens.next("calendar.changed", event=secret["id"])
        assert len(await starts(ben)) == 1


async def test_reminders_reach_those_who_come_and_none_is_for_what_is_over(crew, monkeypatch):
    clock = Clock(monkeypatch, "2037-01-05T07:00+01:00")
    maya, ben, eve = [await crew.person(each) for each in ("maya", "ben", "eve")]
    event = await create(
        maya, "2037-01-05T09:00", rrule="FREQ=DAILY", attendees=["ben", "eve"], reminders=[10, 60]
    )
    await eve.call("calendar_respond", event=event["id"], response="declined")

    await clock.strikes(maya, "2037-01-05T07:59+01:00")
    assert await needs(ben, "reminder") == []
    async with ben.socket() as socket:
        await clock.strikes(maya, "2037-01-05T08:00+01:00")
        await socket.next("inbox.changed")
    (first,) = await needs(ben, "reminder")
    assert first["title"] == "Standup: Mon 05 Jan, 09:00 Europe/Berlin"
    assert [len(await needs(each, "reminder")) for each in (maya, eve)] == [1, 0]

    await ben.call("inbox_dismiss", items=[first["id"]])
    await clock.strikes(maya, "2037-01-05T08:49+01:00")
    assert await needs(ben, "reminder") == []
    await clock.strikes(maya, "2037-01-05T08:50+01:00")
    assert len(await needs(ben, "reminder")) == 1

    await maya.call("calendar_delete", event=event["id"], scope="this", occurrence="2037-01-05T09:00")
    await clock.strikes(maya, "2037-01-09T12:00+01:00")
    assert await needs(maya, "reminder") == []
