"""What an edit of one occurrence, or of a series, makes of an event's times and texts."""

from datetime import datetime

from crewroom.calendar import checking, moving, progress, rules
from crewroom.calendar.inputs import UpdateEvent, WhichOccurrences
from crewroom.calendar.moving import Move
from crewroom.calendar.series import SECOND, Series
from crewroom.calendar.shapes import Override, Scope
from crewroom.calendar.store import Stored
from crewroom.kernel.refusals import BadInput, NotFound

_TEXTS = ("title", "description", "location")
_OF_THE_SERIES = ("timezone", "all_day", "private", "reminders", "instruction")


def settled(event: Stored) -> Stored:
    plain, rule_ends = checking.checked(event)
    plain.rule_ends = rule_ends
    return plain


def scope_of(event: Stored, args: WhichOccurrences) -> Scope:
    """The scope that it comes to: "this and following" from the first occurrence is all of them."""
    series, key = event.series(), args.occurrence
    if key is None:
        if args.scope != "all" and series.repeats:
            raise BadInput("occurrence_needed", "Say which one: give its `occurrence` from calendar_list.")
        return "all"
    if not series.has(key):
        raise NotFound("no_such_occurrence", "The event has no such occurrence any more. Look at it again.")
    if not series.repeats or (args.scope == "following" and not any(series.keys(through=key - SECOND))):
        return "all"
    return args.scope


def without(event: Stored, key: datetime) -> Stored | None:
    """None if that was its last."""
    event = settled(event.model_copy(update={"exdates": [*event.exdates, key]}))
    return event if any(event.series().keys()) else None


def one_changed(event: Stored, args: UpdateEvent, now: datetime) -> Stored:
    assert args.occurrence
    series = event.series()
    override = _as_it_stands(series, args.occurrence).model_copy()
    override.start, override.end = _times(override, args, all_day=event.all_day, was_all_day=event.all_day)
    for name in _TEXTS:
        if (text := getattr(args, name)) is not None:
            setattr(override, name, None if text == getattr(event, name) else text)
    changed = settled(event.model_copy(update={"overrides": [*event.overrides, override]}))
    changed.progress = progress.once_overridden(
        series, event.progress, changed.series().slot(args.occurrence), now
    )
    return changed


def require_one_only(event: Stored, args: UpdateEvent, *, others_differ: bool) -> None:
    """A form may send all its fields back, so only those that differ count."""
    sent = args.model_dump(include={*_OF_THE_SERIES}, exclude_none=True)
    sent["reminders"] = sorted(set(sent.get("reminders", event.reminders)))
    if others_differ or _is_a_new_rule(event, args) or any(getattr(event, k) != v for k, v in sent.items()):
        raise BadInput(
            "series_only",
            "One occurrence can have its own title, time, location and description, and no more. "
            "Change the rest for this and following, or for all.",
        )


def all_changed(event: Stored, args: UpdateEvent, now: datetime) -> Stored:
    old = event.series()
    new = event.model_copy(update=args.model_dump(include={*_OF_THE_SERIES}, exclude_none=True), deep=True)
    held = _as_it_stands(old, args.occurrence) if args.occurrence else _in_place(event, event.start)
    start, end = _times(held, args, all_day=new.all_day, was_all_day=event.all_day)
    is_recast = new.all_day != event.all_day
    moved_to = held.occurrence + (start - held.start)
    move = Move(held.occurrence, datetime.combine(moved_to, start.time()) if is_recast else moved_to)
    is_resized = is_recast or end - start != held.end - held.start
    if _is_a_new_rule(event, args):
        new.rrule = args.rrule
        new.start = event.start + move.by if (args.rrule or "").strip() else start
    elif args.occurrence:
        new.start, new.rrule = moving.rule_after(old, move)
    else:
        new.start, new.rrule = start, moving.rule_at_another_time(old, move)
    new.end = new.start + (end - start if is_resized else event.end - event.start)
    for name in _TEXTS:
        if (text := getattr(args, name)) not in (None, getattr(held, name)):
            setattr(new, name, text)
    is_single = old.rule and not (new.rrule or "").strip()
    new.rdates = [] if is_single else [key + move.by for key in event.rdates]
    new.exdates, new.overrides = [], []
    new = settled(new)
    bare = new.series()

    def new_key(key: datetime) -> datetime:
        return key + move.by if key in added else move.key_in(bare, key)

    added = set(event.rdates)
    if bare.repeats:
        new.exdates = [new_key(key) for key in event.exdates]
        for each in event.overrides:
            override = each.model_copy(update={"occurrence": new_key(each.occurrence)})
            if each is held:
                override.start, override.end = start, end
                for name in _TEXTS:
                    if getattr(new, name) != getattr(event, name):
                        setattr(override, name, None)
            elif is_recast or _keeps_its_place(event, each):
                override.start, override.end = _usual_times(new, override.occurrence)
            new.overrides.append(override)
        new = settled(new)
    if is_single:
        new.progress = progress.of_one(old, event.progress, held.occurrence, new.series(), now)
    else:
        new.progress = progress.carried(old, new.series(), event.progress, new_key, move.by, now)
    return new


def _is_a_new_rule(event: Stored, args: UpdateEvent) -> bool:
    return args.given("rrule") and rules.parts_of(args.rrule or "") != rules.parts_of(event.rrule or "")


def _usual_times(event: Stored, key: datetime) -> tuple[datetime, datetime]:
    return key, key + (event.end - event.start)


def _keeps_its_place(event: Stored, override: Override) -> bool:
    return (override.start, override.end) == _usual_times(event, override.occurrence)


def _in_place(event: Stored, key: datetime) -> Override:
    start, end = _usual_times(event, key)
    return Override(occurrence=key, start=start, end=end)


def _as_it_stands(series: Series, key: datetime) -> Override:
    assert isinstance(series.entry, Stored)
    return series.overrides.get(key) or _in_place(series.entry, key)


def _times(
    held: Override, args: UpdateEvent, *, all_day: bool, was_all_day: bool
) -> tuple[datetime, datetime]:
    start = args.start or held.start
    if all_day and not args.end:
        start = checking.midnight(start)
    kept_end = start + (held.end - held.start) if all_day == was_all_day else None
    return checking.spanned(start, args.end or kept_end, all_day=all_day)
