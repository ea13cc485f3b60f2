"""Import, export and the feed. The files in exports/ are written by hand, each in one program's manner."""

from datetime import timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st
from icalendar import Calendar

from crewroom.calendar.ics.reading import entries_in
from crewroom.kernel.refusals import Refusal

EXPORTS = {path.stem: path.read_bytes() for path in sorted((Path(__file__).parent / "exports").iterdir())}
SPRING = {"from": "2030-03-01T00:00:00Z", "to": "2030-05-01T00:00:00Z"}
EXPECTED = [
    ("Stand-up", "2030-03-18T09:00:00+01:00", "2030-03-18T09:30:00+01:00", False),
    ("Lunch with Zoë", "2030-04-02T12:30:00+02:00", "2030-04-02T13:30:00+02:00", False),
    ("Stand-up (moved)", "2030-04-03T14:00:00+02:00", "2030-04-03T14:30:00+02:00", False),
    ("Offsite", "2030-04-04T00:00:00+02:00", "2030-04-06T00:00:00+02:00", True),
    ("Stand-up", "2030-04-08T09:00:00+02:00", "2030-04-08T09:30:00+02:00", False),
]


async def imported(person, content, **args):
    file = await person.upload("calendar.ics", content)
    return await person.call("calendar_import", file=file["id"], timezone="Europe/Berlin", **args)


async def spring(person):
    found = (await person.call("calendar_list", **SPRING))["occurrences"]
    return [(each["title"], each["start"], each["end"], each["all_day"]) for each in found]


def calendar_of(*events):
    return "\n".join(
        ["BEGIN:VCALENDAR", *(f"BEGIN:VEVENT\n{each}\nEND:VEVENT" for each in events), "END:VCALENDAR"]
    )


async def test_each_programs_export_gives_the_same_calendar_and_so_does_ours(crew):
    outlook = EXPORTS["outlook"]
    files = EXPORTS | {
        "windows": b"\xef\xbb\xbf" + outlook.replace(b"\n", b"\r\n"),
        "custom": outlook.replace(b"W. Europe Standard Time", b"Customized Time Zone"),
        "folded": EXPORTS["google"].replace("周".encode(), b"\xe5\r\n \x91\xa8"),
    }
    for name, content in files.items():
        person, twin = await crew.person(name), await crew.person(f"{name}-again")
        assert (await imported(person, content))["created"] == 3, name
        assert (await imported(person, content))["unchanged"] == 3, name
        assert await spring(twin) == []
        exported = (await person.call("calendar_export"))["text"]
        assert not any(each.errors for each in Calendar.from_ical(exported).walk())
        await twin.call("calendar_import", text=exported, timezone="Europe/Berlin")
        for each in (person, twin):
            assert await spring(each) == EXPECTED, name
            first = (await each.call("calendar_list", **SPRING))["occurrences"][0]
            event = await each.call("calendar_get", event=first["event"])
            assert event["description"] == "Say what is next, and what blocks it.\n每周站会"
            assert (event["location"], event["reminders"]) == ("Room 4; second floor", [10])


def test_one_files_own_zone_is_not_taken_for_anothers():
    berlin = EXPORTS["outlook"].replace(b"W. Europe Standard Time", b"Customized Time Zone")
    athens = berlin.replace(b"+0200", b"+0300").replace(b"+0100", b"+0200")
    athens = athens.replace(b"28T030000", b"28T040000").replace(b"25T020000", b"25T030000")
    for content, hours in [(berlin, 1), (athens, 2)]:
        entry = entries_in(content, "Asia/Tokyo")[0]
        assert entry.start.replace(tzinfo=ZoneInfo(entry.timezone)).utcoffset() == timedelta(hours=hours)


async def test_what_cannot_be_imported_is_named_and_the_rest_is_kept(crew):
    maya = await crew.person("maya")
    start = "DTSTART:20300402T090000"
    text = calendar_of(
        f"SUMMARY:Floating\n{start}",
        f"SUMMARY:Each second\n{start}\nRRULE:FREQ=SECONDLY",
        f"SUMMARY:Never\n{start}\nRRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30",
        "SUMMARY:On Mars\nDTSTART;TZID=Mars/Olympus:20300402T090000",
        "SUMMARY:No such day\nDTSTART:20300231T090000",
        "SUMMARY:No start",
        f"SUMMARY:Called off\n{start}\nSTATUS:CANCELLED",
        "UID:theirs\nSUMMARY:Just this one\nRECURRENCE-ID:20300403T090000Z\nDTSTART:20300403T090000Z",
    )
    outcome = await maya.call("calendar_import", text=text, timezone="Asia/Tokyo", private=False)
    assert {each["title"]: each["code"] for each in outcome["skipped"]} == {
        "Each second": "too_frequent",
        "Never": "never_occurs",
        "On Mars": "unknown_zone",
        "No such day": "bad_event",
        "No start": "bad_event",
        "Called off": "cancelled",
    }
    assert [each[:2] for each in await spring(await crew.person("omar"))] == [
        ("Floating", "2030-04-02T09:00:00+09:00"),
        ("Just this one", "2030-04-03T18:00:00+09:00"),
    ]

    for content, reason in [
        (b"PK\x03\x04", "not_a_calendar"),
        (b"title,start\n", "not_a_calendar"),
        (EXPORTS["google"][:-200], "cut_off"),
        (EXPORTS["google"].decode().encode("utf-16"), "not_utf8"),
        (b"BEGIN:VCALENDAR\n" * 100, "not_a_calendar"),
        (calendar_of(*[""] * 20_001).encode(), "too_many_events"),
    ]:
        file = await maya.upload("calendar.ics", content)
        assert (await maya.refused("calendar_import", file=file["id"])).reason == reason


async def test_a_long_file_imported_again_updates_its_events_and_keeps_their_instructions(crew):
    maya = await crew.person("maya")
    await crew.external(maya, "bot")
    text = calendar_of(*(f"UID:{each}\nSUMMARY:Talk\nDTSTART:20300402T090000" for each in range(120)))
    assert (await maya.call("calendar_import", text=f"{text}\n{text}"))["created"] == 120

    events = [each["event"] for each in (await maya.call("calendar_list", **SPRING))["occurrences"][:2]]
    for event, room in zip(events, [await maya.room("open"), closed := await maya.room("old")], strict=True):
        await maya.call("calendar_update", event=event, attendees=["bot"], instruction="Listen.", room=room)
    await maya.call("room_update", room=closed, archived=True)
    outcome = await maya.call("calendar_import", text=text.replace("T09", "T10"))
    assert (outcome["updated"], len(outcome["skipped"])) == (119, 1)
    assert [(await maya.call("calendar_get", event=each))["next_run"] for each in events] == [
        "2030-04-02T10:00:00Z",
        "2030-04-02T09:00:00Z",
    ]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.sampled_from(sorted(EXPORTS)),
    st.lists(st.tuples(st.integers(0, 1_500), st.binary(max_size=3)), max_size=6),
)
def test_a_damaged_file_is_read_or_refused(name, damage):
    content = bytearray(EXPORTS[name])
    for place, written in damage:
        content[place : place + 2] = bytes(byte % 128 for byte in written)
    try:
        found = entries_in(bytes(content), "UTC")
    except Refusal as refusal:
        assert refusal.reason in ("not_a_calendar", "cut_off", "not_utf8", "bad_event")
    else:
        assert all(each.title for each in found)


async def test_a_feed_has_what_its_person_may_see_until_it_is_revoked(crew):
    maya, omar = await crew.person("maya"), await crew.person("omar")
    await crew.external(maya, "scout")
    at = {"start": "2030-04-02T09:00", "timezone": "Asia/Shanghai"}
    await maya.call("calendar_create", title="Dentist", private=True, **at)
    await maya.call("calendar_create", title="Launch\nBEGIN:VEVENT", location="a;b,c", **at)
    await omar.call("calendar_create", title="Gym", description="Legs\r\nEND:VEVENT", **at)
    await maya.call("calendar_create", title="Digest", attendees=["scout"], instruction="Sum it up", **at)

    async def titles(feed):
        response = await crew.http.get(feed["url"])
        assert (
            response.headers["content-type"].startswith("text/calendar") and "Sum it up" not in response.text
        )
        return [str(each["summary"]) for each in Calendar.from_ical(response.content).events]

    own, everything = await omar.call("calendar_subscribe"), await omar.call("calendar_subscribe", mine=False)
    mayas = await maya.call("calendar_subscribe")
    assert await titles(own) == ["Gym"]
    assert await titles(everything) == ["Launch BEGIN:VEVENT", "Gym"]
    assert await titles(mayas) == ["Dentist", "Launch BEGIN:VEVENT", "Digest"]
    assert [bool(each["fetched_at"]) for each in (await omar.call("calendar_feeds"))["feeds"]] == [True, True]

    assert (await maya.refused("calendar_unsubscribe", feed=own["id"])).status == 404
    await omar.call("calendar_unsubscribe", feed=own["id"])
    assert (await omar.call("calendar_subscribe"))["url"] != own["url"]
    await maya.call("member_remove", member="omar")
    for url in (own["url"], everything["url"], mayas["url"].replace(".ics", "0.ics")):
        assert (await crew.http.get(url)).status_code == 404
