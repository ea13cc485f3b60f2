// The RFC 5545 rules that the picker can show. The server alone expands them.
import {
  addDays,
  clockOf,
  type Day,
  dateOf,
  dayOf,
  daysInMonth,
  instantOf,
  isDay,
  wallIn,
  weekdayOf,
} from "./time";

export const FREQUENCIES = ["DAILY", "WEEKLY", "MONTHLY", "YEARLY"] as const;
const CODES = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
export const WORKDAYS = [0, 1, 2, 3, 4];

export interface Repeat {
  frequency: (typeof FREQUENCIES)[number];
  interval: number;
  /** Of a weekly rule. 0 is Monday. */
  weekdays: number[];
  /** Of a monthly rule: the start's date, its weekday counted from either end of the month, or the last day. */
  monthly: "date" | "nth" | "last" | "end";
  until?: Day;
  count?: number;
  /** WKST, which matters to a rule that skips weeks. */
  weekStart?: string;
}

/** What a rule leaves unsaid, it takes from its event's start. */
export interface Anchor {
  day: Day;
  /** HH:MM. All-day events have none. */
  clock?: string;
  zone: string;
}

export const nthOf = (day: Day) => Math.ceil(dateOf(day) / 7);

export function monthlyChoices(day: Day): Repeat["monthly"][] {
  const left = daysInMonth(day) - dateOf(day);
  const possible = { date: true, nth: nthOf(day) < 5, last: left < 7, end: left === 0 };
  return (["date", "nth", "last", "end"] as const).filter((choice) => possible[choice]);
}

export const every = (frequency: Repeat["frequency"], day: Day, more: Partial<Repeat> = {}): Repeat => ({
  frequency,
  interval: 1,
  weekdays: [weekdayOf(day)],
  monthly: "date",
  ...more,
});

function monthlyPart(monthly: Repeat["monthly"], day: Day) {
  const code = CODES[weekdayOf(day)];
  return { date: "", nth: `BYDAY=${nthOf(day)}${code}`, last: `BYDAY=-1${code}`, end: "BYMONTHDAY=-1" }[
    monthly
  ];
}

export function writeRule(repeat: Repeat, { day, clock, zone }: Anchor): string {
  const { frequency, interval, weekdays, monthly, until, count, weekStart } = repeat;
  const last = until && (clock ? instantOf(`${until}T23:59`, zone).replace("00.000", "59") : until);
  return [
    `FREQ=${frequency}`,
    interval > 1 && `INTERVAL=${interval}`,
    frequency === "WEEKLY" && `BYDAY=${CODES.filter((_, index) => weekdays.includes(index))}`,
    frequency === "MONTHLY" && monthlyPart(monthly, day),
    weekStart && `WKST=${weekStart}`,
    last ? `UNTIL=${last.replace(/[-:]/g, "")}` : count && `COUNT=${count}`,
  ]
    .filter(Boolean)
    .join(";");
}

/** The last day on which UNTIL lets the event start. */
function readUntil(text: string, { clock = "00:00", zone }: Anchor): Day | undefined {
  const [, year, month, date, hour = "23", minute = "59", utc] =
    /^(\d{4})(\d\d)(\d\d)(?:T([01]\d|2[0-3])([0-5]\d)\d\d(Z)?)?$/.exec(text) ?? [];
  if (!isDay(`${year}-${month}-${date}`)) return undefined;
  const given = `${year}-${month}-${date}T${hour}:${minute}`;
  const wall = utc ? wallIn(`${given}Z`, zone) : given;
  return addDays(dayOf(wall), clockOf(wall) < clock ? -1 : 0);
}

/** Nothing, for a rule that says more than the picker can. */
export function readRule(rule: string, anchor: Anchor): Repeat | undefined {
  const { day } = anchor;
  const pairs = rule
    .toUpperCase()
    .replace(/^RRULE:/, "")
    .split(";")
    .filter(Boolean);
  const parts: Record<string, string | undefined> = Object.fromEntries(pairs.map((pair) => pair.split("=")));
  const { FREQ, INTERVAL = "1", COUNT, UNTIL, WKST, ...rest } = parts;
  const frequency = FREQUENCIES.find((each) => each === FREQ);
  const until = UNTIL && readUntil(UNTIL, anchor);
  if (!frequency || (UNTIL && !until) || ![INTERVAL, COUNT ?? "1"].every((n) => /^[1-9]\d*$/.test(n))) return;
  const repeat = every(frequency, day, {
    interval: Number(INTERVAL),
    ...(until ? { until } : COUNT && { count: Number(COUNT) }),
    ...(WKST && { weekStart: WKST }),
  });
  const by = Object.entries(rest)
    .map((pair) => pair.join("="))
    .sort()
    .join(";");
  if (!by) return repeat;

  const onDate = `BYMONTHDAY=${dateOf(day)}`;
  const inMonth = `BYMONTH=${Number(day.slice(5, 7))}`;
  if (frequency === "YEARLY") return [inMonth, `${inMonth};${onDate}`].includes(by) ? repeat : undefined;
  if (frequency === "MONTHLY") {
    const monthly = monthlyChoices(day).find((choice) => by === (monthlyPart(choice, day) || onDate));
    return monthly && { ...repeat, monthly };
  }
  const weekdays = by
    .replace(/^BYDAY=/, "")
    .split(",")
    .map((code) => CODES.indexOf(code));
  if (weekdays.includes(-1) || (frequency === "DAILY" && repeat.interval > 1)) return undefined;
  return { ...repeat, frequency: "WEEKLY", weekdays: [...new Set(weekdays)].sort() };
}

/** The rule for an event whose start has changed: "weekly on Monday" moved to a Tuesday is "weekly on Tuesday".
 * Where a whole series is `carried` by one occurrence, each of its weekdays moves as far. */
export function following(rule: string, from: Anchor, to: Anchor, carried = false): string {
  const repeat = readRule(rule, from);
  if (!repeat || (from.day === to.day && !from.clock === !to.clock)) return rule;
  const [was, is] = [weekdayOf(from.day), weekdayOf(to.day)];
  const kept = repeat.weekdays.includes(is) || `${repeat.weekdays}` === `${WORKDAYS}`;
  const after = (weekday: number) =>
    carried || (weekday === was && !kept) ? (weekday + is - was + 7) % 7 : weekday;
  const choices = monthlyChoices(to.day);
  const instead = repeat.monthly === "end" ? "date" : choices[1];
  return writeRule(
    {
      ...repeat,
      weekdays: repeat.weekdays.map(after),
      monthly: choices.includes(repeat.monthly) ? repeat.monthly : (instead ?? "date"),
    },
    to,
  );
}

/** The rules that most events want. */
export const usualRepeats = (day: Day): Repeat[] => [
  every("DAILY", day),
  every("WEEKLY", day, { weekdays: WORKDAYS }),
  every("WEEKLY", day),
  ...monthlyChoices(day).map((monthly) => every("MONTHLY", day, { monthly })),
  every("YEARLY", day),
];
