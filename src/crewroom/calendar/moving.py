"""Moving a whole series, and cutting one in two. Nothing here touches the database."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from crewroom.calendar import checking, rules
from crewroom.calendar.series import DAY, SECOND, Series
from crewroom.calendar.store import Stored
from crewroom.kernel.refusals import BadInput

_BY_MONTHS = ("MONTHLY", "YEARLY")


@dataclass(frozen=True, slots=True)
class Move:
    """One occurrence goes from `old` to `new`, and the others as far."""

    old: datetime
    new: datetime

    @property
    def by(self) -> timedelta:
        return self.new - self.old

    @property
    def days(self) -> int:
        return (self.new.date() - self.old.date()).days

    def month_of(self, key: datetime) -> datetime:
        """The first of the month that a key goes to, at the new time of day."""
        months = (key.year + self.new.year - self.old.year) * 12 + key.month + self.new.month - self.old.month
        return datetime.combine(
            datetime((months - 1) // 12, (months - 1) % 12 + 1, 1), (key + self.by).time()
        )

    def key_in(self, series: Series, key: datetime) -> datetime:
        """An exception, such as a holiday, keeps its date if the series still has that date."""
        for near in (key + self.by - self.days * DAY, key + self.by):
            if any(series.rule_keys(near, near)):
                return near
        if self.days and series.rule and series.rule.frequency in _BY_MONTHS:
            month = checking.midnight(self.month_of(key))
            return next(series.rule_keys(month, month + 31 * DAY), key + self.by)
        day = checking.midnight(key + self.by)
        same_day = [*islice(series.rule_keys(day, day + DAY - SECOND), 2)]
        return same_day[0] if len(same_day) == 1 else key + self.by


def rule_after(series: Series, move: Move) -> tuple[datetime, str | None]:
    """The first start and the rule of a series that is dragged by one of its occurrences."""
    rule, text, first = series.rule, series.entry.rrule, series.entry.start + move.by
    if not (rule and text and move.by):
        return first, text
    until = checking.until_of(series)
    changes = {"UNTIL": checking.until_text(series, until + move.by) if until else None}
    if move.old.time() != move.new.time():
        for name, named, value in (
            ("BYHOUR", rule.hours, move.new.hour),
            ("BYMINUTE", rule.minutes, move.new.minute),
            ("BYSECOND", rule.seconds, move.new.second),
        ):
            _require(len(named) <= 1)
            changes[name] = str(value) if named else None
    if move.days and rule.frequency in _BY_MONTHS:
        first = _within_months(rule, move, series.entry.start, changes)
    elif move.days and rule.weekdays:
        days = sorted((day + move.days) % 7 for _, day in rule.weekdays)
        changes["BYDAY"] = ",".join(rules.WEEKDAYS[day] for day in days)
        if rule.interval > 1 and len(days) > 1:
            changes["WKST"] = rules.WEEKDAYS[(rule.week_start + move.days) % 7]
    return first, rules.rewritten(text, **changes)


def rule_at_another_time(series: Series, move: Move) -> str | None:
    """A new first date leaves the rule's days as they are."""
    return rule_after(series, Move(move.old, move.new - move.days * DAY))[1]


def _within_months(rule: rules.Rule, move: Move, start: datetime, changes: dict[str, str | None]) -> datetime:
    _require(not (rule.year_days or rule.weeks or rule.positions))
    _require(len(rule.month_days) + len(rule.weekdays) <= 1)
    month, new = move.month_of(start), move.new
    if rule.months and (len(rule.months) == 1 or new.month != move.old.month):
        _require(len(rule.months) == 1)
        changes["BYMONTH"] = str(new.month)
    if rule.weekdays:
        ((which, _),) = rule.weekdays
        _require(rule.frequency == "MONTHLY" or bool(rule.months))
        is_last = (new + 7 * DAY).month != new.month and (which < 0 or new.day > 28)
        place = -1 if is_last else (new.day + 6) // 7
        changes["BYDAY"] = f"{place if which else ''}{rules.WEEKDAYS[new.weekday()]}"
        return month
    if not rule.month_days and (first := month + (new.day - 1) * DAY).month == month.month:
        return first
    changes["BYMONTHDAY"] = str(new.day)
    if rule.frequency == "YEARLY" and not (rule.months or rule.month_days):
        changes["BYMONTH"] = str(new.month)
    return month


def _require(can_follow: bool) -> None:
    if not can_follow:
        raise BadInput(
            "cannot_move", "This rule names its own days or times. Change the rule, or move only this one."
        )


def head(event: Stored, key: datetime) -> Stored:
    """What comes before an occurrence, which is not the first."""
    series, part = event.series(), _with_exceptions(event, before=key)
    if event.start >= key:
        return _starting_at(part, part.rdates.pop(0), None)
    if event.rrule and any(series.rule_keys(key)):
        part.rrule = rules.rewritten(event.rrule, COUNT=None, UNTIL=checking.until_text(series, key - SECOND))
    return part


def tail(event: Stored, key: datetime) -> Stored:
    """An occurrence and all that follow it."""
    series, part = event.series(), _with_exceptions(event, since=key)
    if part.progress.last_run and part.progress.last_run < key:
        part.progress.last_run = None
    first = next(series.rule_keys(key), None)
    if first is None:
        return _starting_at(part, part.rdates.pop(0), None)
    if event.rrule and series.rule and series.rule.count:
        left = sum(1 for _ in series.rule_keys(key))
        return _starting_at(part, first, rules.rewritten(event.rrule, COUNT=str(left)))
    return _starting_at(part, first, event.rrule)


def _with_exceptions(
    event: Stored, *, since: datetime = datetime.min, before: datetime = datetime.max
) -> Stored:
    part = event.model_copy(deep=True)
    part.rdates = [key for key in part.rdates if since <= key < before]
    part.exdates = [key for key in part.exdates if since <= key < before]
    part.overrides = [each for each in part.overrides if since <= each.occurrence < before]
    return part


def _starting_at(event: Stored, start: datetime, rrule: str | None) -> Stored:
    event.start, event.end, event.rrule = start, start + (event.end - event.start), rrule
    if rrule is None:
        event.rule_ends = start
    return event
