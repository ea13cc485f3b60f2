"""Random edits of random series, without a server."""

import random
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest

from crewroom.calendar import editing, moving, progress
from crewroom.calendar.inputs import UpdateEvent
from crewroom.calendar.store import Stored
from crewroom.kernel.refusals import Refusal

START = datetime(2037, 3, 24, 12)
BEFORE = datetime(2037, 3, 1, tzinfo=UTC)
RULES = ["DAILY", "WEEKLY", "WEEKLY;INTERVAL=2;BYDAY=TU,SU", "MONTHLY", "MONTHLY;BYDAY=4TU", "YEARLY"]


def stored(rule, **fields):
    names = dict.fromkeys(("id", "uid", "title", "organizer", "creator"), "x")
    times = dict.fromkeys(("created_at", "updated_at", "reminded_through"), BEFORE)
    span = {"start": START, "end": START + timedelta(hours=1), "timezone": "Europe/Berlin"}
    return editing.settled(Stored(**names, **times, **span, version=1, rrule=f"FREQ={rule}", **fields))


def slots(event):
    return [(each.start, each.end) for each in event.series().starting(BEFORE)]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("end", ["COUNT=6", "UNTIL=20370801T000000Z"])
def test_a_series_cut_anywhere_has_the_same_occurrences(rule, end):
    event = stored(f"{rule};{end}", rdates=[START + timedelta(days=days, hours=1) for days in (-1, 3, 9_000)])
    keys = [*event.series().keys()]
    event = editing.without(event, keys.pop(2))
    for key in keys[1:6] + keys[-1:]:
        parts = [editing.settled(cut(event, key)) for cut in (moving.head, moving.tail)]
        assert slots(parts[0]) + slots(parts[1]) == slots(event), key


@pytest.mark.parametrize("rule", RULES)
def test_each_occurrence_runs_once_however_it_is_moved_meanwhile(rule):
    for seed in range(6):
        dice, event, taken = random.Random(seed), stored(f"{rule};COUNT=6"), 0
        now = BEFORE
        for _ in range(12):
            slot = event.series().slot(dice.choice([*event.series().keys()]))
            if following := progress.upcoming(event.series(), event.progress):
                now = max(now, following.start + timedelta(hours=dice.randint(-5, 2)))
            _, count, event.progress = progress.take_due(event.series(), event.progress, now)
            taken += count
            start = event.series().wall(slot.start)
            if dice.random() < 0.5:
                change, start = editing.one_changed, start + timedelta(hours=dice.randint(-60, 60))
            else:
                hour = dice.randint(4, 23)
                change, start = editing.all_changed, start + timedelta(hours=hour - slot.key.hour)
            event = change(event, UpdateEvent(event="x", occurrence=slot.key, start=start), now)
        taken += progress.take_due(event.series(), event.progress, BEFORE.replace(year=2050))[1]
        assert taken == 6, seed


def test_any_edit_is_made_or_refused():
    dice, made = random.Random(1), 0
    times = [
        "1600-01-01T00:00",
        "2037-03-29T02:30",
        "2037-01-31T23:59:59",
        "2040-02-29T09:00",
        "2999-12-31T23:59",
    ]
    values = {
        "start": times,
        "end": times,
        "all_day": [True, False],
        "timezone": ["Pacific/Kiritimati", "Etc/GMT+12"],
        "rrule": [None, " ", *(f"FREQ={each}" for each in [*RULES, "HOURLY", "YEARLY;BYWEEKNO=53"])],
    }
    for _ in range(60):
        event = stored(dice.choice(RULES), rdates=[START - timedelta(days=2)])
        for _ in range(4):
            keys = [key for key, _ in zip(event.series().keys(), range(4), strict=False)]
            args = {name: dice.choice(each) for name, each in values.items() if dice.random() < 0.3}
            change = dice.choice([editing.all_changed, editing.one_changed])
            with suppress(Refusal):
                event = change(event, UpdateEvent(event="x", occurrence=dice.choice(keys), **args), BEFORE)
                assert event.series().first_from(datetime(1599, 1, 1, tzinfo=UTC))
                made += 1
    assert made > 100
