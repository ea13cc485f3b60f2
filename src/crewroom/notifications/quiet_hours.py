"""The hours of each day in which a person is left alone, by the clock on their wall."""

from datetime import datetime, timedelta
from functools import cache
from typing import Annotated, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import StringConstraints, model_validator

from crewroom.kernel.shapes import Id, Input

ClockTime = Annotated[str, StringConstraints(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$")]

_MINUTE = timedelta(minutes=1)
_zones = cache(lambda: available_timezones() - {"localtime"})


class QuietHours(Input):
    start: ClockTime
    """Such as `22:00`."""
    end: ClockTime
    """One before `start` is on the next day."""
    timezone: Id
    """An IANA name."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.start == self.end:
            raise ValueError("must end at another time than they start")
        if self.timezone not in _zones():
            raise ValueError("need an IANA time zone, such as Europe/Berlin")
        return self

    def cover(self, moment: datetime) -> bool:
        there = moment.astimezone(ZoneInfo(self.timezone))
        clock = f"{there.hour:02}:{there.minute:02}"
        if self.start < self.end:
            return self.start <= clock < self.end
        return clock >= self.start or clock < self.end

    def next_change(self, now: datetime) -> datetime:
        """When they next begin or end. Walking there is right even where the clock skips or repeats."""
        quiet, moment = self.cover(now), now.replace(second=0, microsecond=0)
        while self.cover(moment) == quiet:
            moment += _MINUTE
        return moment
