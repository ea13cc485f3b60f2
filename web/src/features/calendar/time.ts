/** "2027-03-14". Days and wall times are in no zone, and sort as text. */
export type Day = string;
/** "2027-03-14T09:30": what a clock on the wall shows. */
export type Wall = string;

export const DAY_MINUTES = 1440;
const MINUTE_MS = 60_000;
const DAY_MS = DAY_MINUTES * MINUTE_MS;

/** UTC has no clock changes, so sums on a calendar are done there. */
export const asUtc = (at: Day | Wall) => new Date(at.length > 10 ? `${at}Z` : at);
const written = (ms: number): Wall => new Date(ms).toISOString().slice(0, 16);

export const dayOf = (wall: Wall): Day => wall.slice(0, 10);
export const clockOf = (wall: Wall) => wall.slice(11, 16);
export const addMinutes = (at: Day | Wall, minutes: number): Wall =>
  written(+asUtc(at) + minutes * MINUTE_MS);
export const addDays = (day: Day, days: number): Day => dayOf(addMinutes(day, days * DAY_MINUTES));
export const minutesBetween = (from: Day | Wall, to: Day | Wall) => (+asUtc(to) - +asUtc(from)) / MINUTE_MS;
export const daysBetween = (from: Day, to: Day) => minutesBetween(from, to) / DAY_MINUTES;
export const daysFrom = (first: Day, count: number) =>
  Array.from({ length: count }, (_, index) => addDays(first, index));

export const isDay = (text: string) =>
  /^[12]\d{3}-\d\d-\d\d$/.test(text) && asUtc(text).toJSON()?.startsWith(text);

export const isWall = (text: string) =>
  isDay(dayOf(text)) && /^.{10}T([01]\d|2[0-3])(:[0-5]\d){1,2}$/.test(text);

/** 0 is Monday. */
export const weekdayOf = (day: Day) => (asUtc(day).getUTCDay() + 6) % 7;
export const dateOf = (day: Day) => asUtc(day).getUTCDate();
export const startOfWeek = (day: Day, firstWeekday: number) =>
  addDays(day, -((weekdayOf(day) - firstWeekday + 7) % 7));
export const startOfMonth = (day: Day): Day => `${day.slice(0, 8)}01`;

export function daysInMonth(day: Day): number {
  const date = asUtc(startOfMonth(day));
  date.setUTCMonth(date.getUTCMonth() + 1, 0);
  return date.getUTCDate();
}

/** The same date, or the last of a shorter month. */
export function addMonths(day: Day, months: number): Day {
  const date = asUtc(startOfMonth(day));
  const first = dayOf(written(date.setUTCMonth(date.getUTCMonth() + months)));
  return addDays(first, Math.min(dateOf(day), daysInMonth(first)) - 1);
}

export const myZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

const clocks = new Map<string, Intl.DateTimeFormat>();

export function wallIn(instant: string | number, timeZone: string): Wall {
  // Swedish writes dates as ISO 8601 does.
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" });
  clocks.set(timeZone, clock);
  return clock.format(new Date(instant)).replace(" ", "T");
}

/** As RFC 5545 reads it: a time that comes twice is the first, and a skipped one keeps the earlier offset. */
export function instantOf(wall: Day | Wall, zone: string): string {
  const naive = +asUtc(wall);
  const offsetAt = (ms: number) => +asUtc(wallIn(ms, zone)) - ms;
  const [early, late] = [naive - offsetAt(naive - DAY_MS), naive - offsetAt(naive + DAY_MS)];
  const shows = (ms: number) => ms + offsetAt(ms) === naive;
  return new Date(shows(early) || !shows(late) ? early : late).toISOString();
}

export const inZone = (wall: Wall, from: string, to: string) =>
  from === to ? wall : wallIn(instantOf(wall, from), to);
