"""Events as tests make and read them, and a clock for the calendar."""

from datetime import datetime

from crewroom.calendar import saving, store
from crewroom.kernel.duties import DUTIES_MOVED
from crewroom.kernel.shapes import Done
from tests.support.crew import eventually


class Clock:
    """Its times lie years ahead of the database's, so nothing falls due until a test says so."""

    def __init__(self, monkeypatch, time):
        self.set(time)

        async def now(_change):
            return self.time

        monkeypatch.setattr(store, "now", now)

    def set(self, time):
        self.time = datetime.fromisoformat(time)

    async def strikes(self, person, time):
        """Wakes every event's duty, due or not, and waits until they have all gone back to sleep."""
        self.set(time)
        workspace = (await person.call("session_get"))["workspace"]["id"]
        async with person.crew.node.change(workspace) as change:
            await change.db.execute("UPDATE duties SET due_at = now() WHERE kind = $1", saving.DUTY)
            await change.emit(DUTIES_MOVED, Done())

        async def asleep():
            async with person.crew.node.change(workspace) as change:
                return not await change.db.fetchval(
                    "SELECT true FROM duties WHERE kind = $1 AND (fence IS NOT NULL OR due_at <= now())",
                    saving.DUTY,
                )

        await eventually(asleep)


async def create(member, start, title="Standup", timezone="Europe/Berlin", **args):
    return await member.call("calendar_create", title=title, start=start, timezone=timezone, **args)


async def listing(member, /, since="2037-01-01T00:00Z", to="2038-01-01T00:00Z", **args):
    return await member.call("calendar_list", **{"from": since, "to": to}, **args)


async def starts(member, /, *span, **args):
    return [each["start"] for each in (await listing(member, *span, **args))["occurrences"]]


async def runs_of(member, event):
    """Oldest first."""
    return (await member.call("calendar_runs", event=event["id"], limit=200))["runs"][::-1]


async def needs(person, kind):
    return [item for item in (await person.call("inbox_list"))["items"] if item["kind"] == kind]
