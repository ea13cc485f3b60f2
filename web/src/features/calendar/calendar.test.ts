import { beforeEach, expect, test, vi } from "vitest";
import type { CalendarEvent } from "@/api";
import { setLanguage } from "@/i18n";
import { changesBetween, draftOf, fitsOneOccurrence, ruleOf, startingAt } from "./draft";
import { drawn, moved, resized } from "./gestures";
import { barsAcross, blocksOn, type Span } from "./layout";
import { daysShown, firstWeekdayIn, turned } from "./period";
import { following, readRule, usualRepeats, writeRule } from "./recurrence";
import { daysFrom, instantOf, inZone, isDay, wallIn } from "./time";
import { ruleInWords } from "./words";

vi.stubGlobal("localStorage", { setItem() {} });
beforeEach(() => setLanguage("en"));

const MONDAY = "2030-03-11";
const on = (day: string) => ({ day, clock: "09:00", zone: "America/New_York" });
const hours = (from: string, to: string): Span => ({
  start: `${MONDAY}T${from}`,
  end: `${MONDAY}T${to}`,
  allDay: false,
});
const dates = (from: number, to: number): Span => ({
  start: `2030-03-${from}T00:00`,
  end: `2030-03-${to}T00:00`,
  allDay: true,
});
const spot = (clock: string, day = MONDAY) => ({ at: `${day}T${clock}`, wholeDay: false });

test.each([
  ["2030-03-10T01:30", "America/New_York", "2030-03-10T06:30"],
  ["2030-03-10T02:30", "America/New_York", "2030-03-10T07:30"],
  ["2030-03-10T09:00", "America/New_York", "2030-03-10T13:00"],
  ["2030-11-03T01:30", "America/New_York", "2030-11-03T05:30"],
  ["2030-11-03T02:00", "America/New_York", "2030-11-03T07:00"],
  ["2030-10-06T02:15", "Australia/Lord_Howe", "2030-10-05T15:45"],
  ["2030-01-01T00:00", "Asia/Kathmandu", "2029-12-31T18:15"],
])("%s in %s is %s in UTC", (wall, zone, utc) => {
  expect(instantOf(wall, zone)).toBe(`${utc}:00.000Z`);
});

test("two zones drift apart while only one has changed its clocks", () => {
  const inBerlin = (day: string) => inZone(`${day}T09:00`, "America/New_York", "Europe/Berlin").slice(11);
  expect(["2030-03-08", "2030-03-11", "2030-04-01"].map(inBerlin)).toEqual(["15:00", "14:00", "15:00"]);
  expect(wallIn("2030-03-10T16:00:00Z", "Asia/Shanghai")).toBe("2030-03-11T00:00");
});

test("a month has whole weeks that start as the locale's do", () => {
  const [us, britain] = ["en-US", "en-GB"].map((tag) => daysShown("month", MONDAY, firstWeekdayIn(tag)));
  expect([us?.[0], us?.length, britain?.[0], britain?.length]).toEqual(["2030-02-24", 42, "2030-02-25", 35]);
  expect(turned("month", "2028-01-31", 1)).toBe("2028-02-29");
  expect(["2030-02-30", "2030-13-01", "0002-01-01", "soon"].filter(isDay)).toEqual([]);
});

test("events that overlap share a day's width, and widen where there is room", () => {
  const spans = [
    hours("09:00", "12:00"),
    hours("09:00", "10:00"),
    hours("09:30", "10:00"),
    hours("10:00", "11:00"),
    hours("12:00", "13:00"),
  ];
  expect(
    blocksOn(MONDAY, spans).map(({ column, width, columns }) => `${column}+${width}/${columns}`),
  ).toEqual(["0+1/3", "1+1/3", "2+1/3", "1+2/3", "0+1/1"]);
});

test("a night's event is on both days, and one that ends at midnight on one", () => {
  const spans = ["02:00", "00:00"].map((end) => ({ ...hours("22:00", end), end: `2030-03-12T${end}` }));
  expect(blocksOn("2030-03-12", spans)).toMatchObject([{ top: 0, bottom: 120 }]);
  expect(blocksOn(MONDAY, spans).map(({ bottom }) => bottom)).toEqual([1440, 1440]);
});

test("bars are cut at a week's ends, and a full day counts what it hides", () => {
  const spans = [hours("09:00", "10:00"), dates(10, 13), dates(12, 25), hours("10:00", "11:00")];
  const { bars, hidden } = barsAcross(daysFrom(MONDAY, 7), spans, 2);
  expect(bars).toMatchObject([
    { first: 0, last: 1, lane: 0 },
    { first: 1, last: 6, lane: 1 },
  ]);
  expect(hidden).toEqual([2, 0, 0, 0, 0, 0, 0]);
});

test("a drag draws either way, keeps its grip, and never turns an event inside out", () => {
  const meeting = hours("09:10", "10:10");
  expect(drawn(spot("10:45"), spot("09:00"))).toEqual(hours("09:00", "11:00"));
  expect(moved(meeting, spot("09:30"), spot("11:00"))).toEqual(hours("10:40", "11:40"));
  expect(moved(meeting, spot("09:30"), { at: "2030-03-12T00:00", wholeDay: true })).toEqual(dates(12, 13));
  expect(resized(meeting, "end", spot("11:45"))).toEqual(hours("09:10", "12:00"));
  expect(resized(meeting, "end", spot("07:00"))).toEqual(hours("09:10", "09:25"));
  expect(resized(dates(11, 13), "start", { at: "2030-03-20T00:00", wholeDay: true })).toEqual(dates(12, 13));
});

test("every rule that the picker writes reads back the same", () => {
  for (const day of daysFrom("2028-01-20", 45))
    for (const usual of usualRepeats(day))
      for (const more of [{}, { interval: 3, count: 4 }, { until: "2030-03-10" }])
        for (const anchor of [on(day), { day, zone: "Asia/Shanghai" }])
          expect(readRule(writeRule({ ...usual, ...more }, anchor), anchor)).toEqual({ ...usual, ...more });
});

test.each([
  ["FREQ=DAILY;BYDAY=MO,TU,WE,TH,FR", "Every weekday", "每个工作日（周一至周五）"],
  ["FREQ=WEEKLY", "Every week on Monday", "每周一"],
  [
    "FREQ=WEEKLY;INTERVAL=2;BYDAY=TH,MO;COUNT=6",
    "Every 2 weeks on Mon and Thu, 6 times",
    "每 2 周的周一和周四，共 6 次",
  ],
  ["FREQ=MONTHLY;BYDAY=2MO", "Every month on the second Monday", "每月第二个星期一"],
  ["FREQ=MONTHLY;BYMONTHDAY=11", "Every month on day 11", "每月11日"],
  ["FREQ=YEARLY", "Every year on March 11", "每年3月11日"],
  ["FREQ=DAILY;UNTIL=20300320T125959Z", "Every day, until Mar 19, 2030", "每天，直到2030年3月19日"],
])("%s is said in both languages", async (rule, english, chinese) => {
  expect(ruleInWords(rule, on(MONDAY))).toBe(english);
  await setLanguage("zh");
  expect(ruleInWords(rule, on(MONDAY))).toBe(chinese);
});

test.each([
  "FREQ=HOURLY",
  "FREQ=MONTHLY;BYMONTHDAY=1,15",
  "FREQ=WEEKLY;BYDAY=MO;BYHOUR=9,17",
  "FREQ=MONTHLY;BYDAY=1FR",
  "FREQ=DAILY;UNTIL=never",
  "=",
])("%s is beyond the picker, which leaves it alone", (rule) => {
  expect(readRule(rule, on(MONDAY))).toBeUndefined();
  expect(following(rule, on(MONDAY), on("2030-03-13"))).toBe(rule);
});

test.each([
  ["FREQ=WEEKLY;BYDAY=MO,FR", "FREQ=WEEKLY;BYDAY=FR,SA"],
  ["FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"],
  ["FREQ=MONTHLY;BYDAY=2MO", "FREQ=MONTHLY;BYDAY=-1SA"],
])("%s follows its start to a month's fifth Saturday", (rule, after) => {
  expect(following(rule, on(MONDAY), on("2030-03-30"))).toBe(after);
});

test("the editor sends only what was changed", () => {
  const event = {
    title: "Sync",
    start: `${MONDAY}T09:00:00`,
    end: `${MONDAY}T09:30:00`,
    all_day: false,
    timezone: "Europe/Berlin",
    rrule: "FREQ=WEEKLY;WKST=SU;BYDAY=MO,TH",
    overrides: [],
    attendees: [],
  } as unknown as CalendarEvent;
  const before = draftOf(event, "2030-03-14T09:00:00");
  const later = { ...before, ...startingAt(before, "2030-03-15T10:00") };
  expect(changesBetween(before, { ...before, title: "Standup" })).toEqual({ title: "Standup" });
  expect(changesBetween(before, later)).toEqual({ start: "2030-03-15T10:00", end: "2030-03-15T10:30" });
  expect(ruleOf(later)).toBe("FREQ=WEEKLY;BYDAY=TU,FR;WKST=SU");
  expect(
    [later, { ...later, private: true }].map((each) => fitsOneOccurrence(changesBetween(before, each))),
  ).toEqual([true, false]);
});
