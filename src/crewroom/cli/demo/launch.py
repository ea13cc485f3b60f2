"""The week of tipjar's launch: its room, its calendar, and the tasks that people have."""

from datetime import UTC, date, datetime, time, timedelta

from crewroom.cli.client import Client

ROOM = "launch"

_TOPIC = "Getting version 1.0 out."
_SUMMARY = "Summarise the board"


def prepare(maya: Client, ben: Client) -> None:
    room = maya.call("room_create", name=ROOM, members=["ben", "scout", "forge"], topic=_TOPIC)["id"]
    maya.call("room_project", room=room, project="tipjar")

    maya.call(
        "worklist_create",
        title="Write the launch post",
        assignee="maya",
        labels=["launch"],
        priority=7,
        due=_day(2),
    )
    maya.call("worklist_create", title="Choose a logo", labels=["launch", "design"], due=_day(1))
    maya.call("worklist_create", title="Split in other currencies", labels=["idea"], priority=2, draft=True)

    maya.call("calendar_create", title="Look at logos", **_at(0, 14), attendees=["ben"])
    ben.call(
        "calendar_create", title="Launch rehearsal", **_at(1, 11), attendees=["maya"], location="The kitchen"
    )
    maya.call("calendar_create", title="Launch day", start=f"{_day(3)}T00:00", timezone="UTC", all_day=True)
    maya.call(
        "calendar_create",
        title=_SUMMARY,
        **_at(1, 9),
        rrule="FREQ=DAILY",
        attendees=["scout"],
        room=room,
        instruction=f"{_SUMMARY}.",
    )


def set_going(maya: Client) -> None:
    """Forge asks before each command, so its question waits in Needs me."""
    week = {"from": f"{_day(-1)}T00:00:00Z", "to": f"{_day(4)}T00:00:00Z"}
    summary = next(
        each for each in maya.call("calendar_list", **week)["occurrences"] if each["title"] == _SUMMARY
    )
    maya.call("calendar_run", event=summary["event"])
    maya.call("chat_post", room=ROOM, text="@forge pack a release, and tell us how big it is.")


def _day(from_today: int) -> str:
    return str(date.today() + timedelta(days=from_today))


def _at(from_today: int, hour: int) -> dict[str, str]:
    """That hour on this machine's clock, whose zone has no name that every system gives."""
    local = datetime.combine(date.fromisoformat(_day(from_today)), time(hour))
    return {"start": f"{local.astimezone(UTC):%Y-%m-%dT%H:%M}", "timezone": "UTC"}
