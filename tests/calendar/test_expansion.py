"""The expansion against two libraries that share no code with it: ical.js and dateutil."""

import json
import random
import subprocess
from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise
from pathlib import Path

import pytest
from dateutil.rrule import rrulestr

from crewroom.calendar import checking
from crewroom.calendar.rules import WEEKDAYS
from crewroom.calendar.series import Series
from crewroom.calendar.shapes import Entry
from crewroom.kernel.refusals import BadInput

COMPARED = 25
ICAL_JS = f"""
import ICAL from "ical.js";
import {{ readFileSync }} from "node:fs";
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(([start, rule]) => {{
  const iterator = ICAL.Recur.fromString(rule).iterator(ICAL.Time.fromDateTimeString(start));
  const found = [];
  for (let next; found.length < {COMPARED} && (next = iterator.next()); ) found.push(next.toString());
  return found;
}})));
"""


def series_of(start, rule, timezone="UTC", hours=1):
    start = datetime.fromisoformat(start) if isinstance(start, str) else start
    entry = Entry(
        uid="1", title="T", start=start, end=start + timedelta(hours=hours), timezone=timezone, rrule=rule
    )
    return Series(*checking.checked(entry))


def first_keys(series, count=COMPARED):
    return [key.isoformat() for key in islice(series.keys(), count)]


def some(dice, values, most=3):
    return ",".join(map(str, dice.sample([*values], dice.randint(1, most))))


def either_end(most):
    return [*range(1, most + 1), *range(-most, 0)]


def any_start(dice):
    return datetime(2020, 1, 1) + timedelta(days=dice.randrange(4_000), minutes=dice.randrange(1_440))


def with_an_end(dice, rule, start):
    until = start + timedelta(days=dice.randrange(900))
    return rule + dice.choice(["", f";COUNT={dice.randint(1, 20)}", f";UNTIL={until:%Y%m%dT%H%M%SZ}"])


def everyday_rule(dice):
    """What calendar programs write."""
    numbered = f"{dice.choice([1, 2, 3, 4, -1, -2])}{dice.choice(WEEKDAYS)}"
    rule = dice.choice(
        [
            "HOURLY",
            "DAILY",
            "WEEKLY",
            f"WEEKLY;BYDAY={some(dice, WEEKDAYS, 5)};WKST={dice.choice(['MO', 'SU'])}",
            "MONTHLY",
            f"MONTHLY;BYDAY={numbered}",
            f"MONTHLY;BYMONTHDAY={dice.choice([*range(1, 32), -1])}",
            f"MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS={dice.choice([1, 2, -1])}",
            "YEARLY",
            f"YEARLY;BYMONTH={dice.randint(1, 12)};BYDAY={numbered}",
        ]
    )
    return f"FREQ={rule};INTERVAL={dice.randint(1, 4)}"


def any_rule(dice):
    """Leaves out three things in which dateutil departs from RFC 5545. They are tested by example below."""
    frequency = dice.choice(
        ["MINUTELY", "HOURLY", "DAILY", "WEEKLY", "MONTHLY", "MONTHLY", "YEARLY", "YEARLY"]
    )
    fine = frequency in ("MINUTELY", "HOURLY")
    parts = {
        "BYMONTH": some(dice, range(1, 13), 6),
        "BYDAY": some(dice, WEEKDAYS, 5),
        "WKST": dice.choice(WEEKDAYS),
    }
    parts |= {
        "BYHOUR": some(dice, range(24)),
        "BYMINUTE": some(dice, range(60)),
        "BYSECOND": dice.randrange(60),
    }
    parts["INTERVAL"] = dice.choice([7, 11, 13, 49] if fine else [2, 3, 5])
    if frequency != "WEEKLY":
        parts |= {
            "BYMONTHDAY": some(dice, either_end(31), 6),
            "BYSETPOS": some(dice, [1, -1] if fine else either_end(3), 2),
        }
    if frequency == "YEARLY" and dice.random() < 0.5:
        parts |= {
            "BYYEARDAY": some(dice, either_end(366), 20),
            "BYWEEKNO": some(dice, [*range(2, 52), *range(-51, -1)], 9),
        }
    elif frequency in ("MONTHLY", "YEARLY") and dice.random() < 0.5:
        parts["BYDAY"] = some(dice, [f"{place}{day}" for place in either_end(5) for day in WEEKDAYS])
    kept = {name: value for name, value in parts.items() if dice.random() < 0.35}
    if "BYWEEKNO" in kept:
        kept["BYDAY"] = parts["BYDAY"]
    return ";".join(f"{name}={value}" for name, value in {"FREQ": frequency, **kept}.items())


def cases(make_rule, count):
    dice = random.Random(5545)
    for _ in range(count):
        start = any_start(dice)
        rule = with_an_end(dice, make_rule(dice), start)
        try:
            yield start, rule, series_of(start, rule)
        except BadInput as refusal:
            assert refusal.reason in ("never_occurs", "bad_rule"), rule


def test_everyday_rules_expand_as_in_ical_js():
    # ical.js turns a yearly 29 February into 1 March, where RFC 5545 has no occurrence.
    made = [each for _, _, each in cases(everyday_rule, 300) if f"{each.entry.start:%m%d}" != "0229"]
    answer = subprocess.run(
        ["node", "--input-type=module", "-e", ICAL_JS],
        input=json.dumps([(each.entry.start.isoformat(), each.entry.rrule) for each in made]),
        cwd=Path(__file__).parents[2] / "web",
        capture_output=True,
        text=True,
        check=True,
    )
    assert len(made) > 250
    for series, expected in zip(made, json.loads(answer.stdout), strict=True):
        assert first_keys(series) == expected, (series.entry.start, series.entry.rrule)


@pytest.mark.parametrize("count", [250, pytest.param(4_000, marks=pytest.mark.full)])
def test_any_rule_expands_as_in_dateutil_and_a_range_is_a_slice_of_the_whole(count):
    compared = 0
    for start, rule, series in cases(any_rule, count):
        ours = [*islice(series.keys(through=start + timedelta(days=30 * 365)), COMPARED)]
        # Asked for one too many only where the rule ends, since dateutil would search for ever.
        ends = bool(series.rule.count and len(ours) == series.rule.count)
        theirs = islice(rrulestr(rule.replace("Z", ""), dtstart=start), len(ours) + ends)
        assert ours == [*theirs], (start, rule)
        if len(ours) > 4:
            since, before = ours[2].replace(tzinfo=UTC), ours[-1].replace(tzinfo=UTC)
            assert [slot.key for slot in series.starting(since, before)] == ours[2:-1], (start, rule)
            compared += 1
    assert compared > count / 2


@pytest.mark.parametrize(
    ("start", "rule", "days"),
    [
        # dateutil takes only the days that match both kinds of BYDAY.
        ("2037-01-01", "FREQ=MONTHLY;BYDAY=1TH,FR", "2037-01-01 2037-01-02 2037-01-09"),
        # dateutil counts positions in the first week from the start, not from the week's first day.
        ("2037-01-07", "FREQ=WEEKLY;BYDAY=MO,WE,FR;BYSETPOS=2", "2037-01-07 2037-01-14 2037-01-21"),
        # A week belongs to one year with all its days, and a missing weekday is the start's.
        ("2036-12-29", "FREQ=YEARLY;INTERVAL=2;BYWEEKNO=1", "2036-12-29 2039-01-03 2040-12-31"),
        ("2036-02-29", "FREQ=YEARLY", "2036-02-29 2040-02-29 2044-02-29"),
        ("2037-01-31", "FREQ=MONTHLY;COUNT=3", "2037-01-31 2037-03-31 2037-05-31"),
    ],
)
def test_where_a_library_departs_from_the_rfc(start, rule, days):
    assert [key[:10] for key in first_keys(series_of(start, rule), 3)] == days.split()


@pytest.mark.parametrize(
    "zone", ["America/New_York", "Europe/Berlin", "Australia/Lord_Howe", "America/Santiago", "Africa/Cairo"]
)
def test_ranges_that_meet_give_each_occurrence_once_through_a_year_of_clock_changes(zone):
    dice, opening = random.Random(zone), datetime(2037, 1, 1, tzinfo=UTC)
    for rule in ("FREQ=DAILY;BYHOUR=0,2", "FREQ=HOURLY"):
        series = series_of("2036-12-01T00:15", rule, zone)
        whole = [slot.start for slot in series.starting(opening, opening + timedelta(days=365))]
        changes = [
            each for each in whole if series.wall(each + timedelta(days=1)).time() != series.wall(each).time()
        ]
        cuts = [each + timedelta(minutes=dice.randrange(1_440)) for each in changes for _ in range(3)]
        cuts = sorted([opening, *cuts, opening + timedelta(days=365)])
        pieces = [slot.start for since, to in pairwise(cuts) for slot in series.starting(since, to)]
        assert changes
        assert pieces == whole == sorted(set(whole))
