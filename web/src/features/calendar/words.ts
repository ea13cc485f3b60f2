import { language, locale } from "@/i18n";
import { formatList } from "@/i18n/format";
import { lastDayOf, type Span } from "./layout";
import { firstWeekdayIn } from "./period";
import { type Anchor, nthOf, type Repeat, readRule, WORKDAYS } from "./recurrence";
import { t } from "./strings";
import { addDays, asUtc, DAY_MINUTES, type Day, dateOf, dayOf, type Wall, weekdayOf } from "./time";

const formats = new Map<string, Intl.DateTimeFormat>();

function format(options: Intl.DateTimeFormatOptions) {
  const key = locale() + JSON.stringify(options);
  const made = formats.get(key) ?? new Intl.DateTimeFormat(locale(), { ...options, timeZone: "UTC" });
  formats.set(key, made);
  return made;
}

export const said = (at: Day | Wall, options: Intl.DateTimeFormatOptions) =>
  format(options).format(asUtc(at));

/** Chinese ranges come as bare numbers from `formatRange`. */
export const saidRange = (from: Day | Wall, to: Day | Wall, options: Intl.DateTimeFormatOptions) =>
  language() === "zh"
    ? [...new Set([said(from, options), said(to, options)])].join(" – ")
    : format(options).formatRange(asUtc(from), asUtc(to));

const CLOCK = { timeStyle: "short" } as const;
const DATE = { weekday: "short", month: "short", day: "numeric" } as const;
const A_MONDAY = "2024-01-01";

export const firstWeekday = () => firstWeekdayIn(locale());
export const dayInWords = (day: Day) => said(day, { dateStyle: "full" });
export const weekdayName = (weekday: number, width: "long" | "short" | "narrow") =>
  said(addDays(A_MONDAY, weekday), { weekday: width });

/** "9 AM" and "9:30 AM", or "09:00". */
export const clockInWords = (wall: Wall) =>
  said(wall, wall.endsWith(":00") && format(CLOCK).resolvedOptions().hour12 ? { hour: "numeric" } : CLOCK);

export const hoursInWords = ({ start, end }: Span) =>
  dayOf(start) === dayOf(end) ? saidRange(start, end, CLOCK) : `${said(start, CLOCK)} – ${said(end, CLOCK)}`;

export function spanInWords(span: Span): string {
  const { start, end, allDay } = span;
  const date = start.startsWith(`${new Date().getFullYear()}`)
    ? DATE
    : ({ ...DATE, year: "numeric" } as const);
  if (allDay) return saidRange(dayOf(start), lastDayOf(span), date);
  if (dayOf(start) === lastDayOf(span)) return `${said(start, date)} · ${hoursInWords(span)}`;
  return [start, end].map((wall) => `${said(wall, date)} ${said(wall, CLOCK)}`).join(" – ");
}

export const zoneInWords = (zone: string) => zone.replaceAll("_", " ");

export function monthlyInWords(monthly: Repeat["monthly"], day: Day): string {
  if (monthly === "date") return t("onDate", { date: dateOf(day) });
  if (monthly === "end") return t("onLastDay");
  const nth = (["first", "second", "third", "fourth"] as const)[nthOf(day) - 1];
  return t("onNth", {
    nth: t((monthly === "nth" && nth) || "last"),
    weekday: weekdayName(weekdayOf(day), "long"),
  });
}

function rhythmInWords({ frequency, interval: count, weekdays, monthly }: Repeat, day: Day): string {
  const each = count === 1;
  if (frequency === "DAILY") return each ? t("everyDay") : t("everyFewDays", { count });
  if (frequency === "MONTHLY") {
    const on = monthlyInWords(monthly, day);
    return each ? t("everyMonth", { on }) : t("everyFewMonths", { count, on });
  }
  if (frequency === "YEARLY") {
    const date = said(day, { month: "long", day: "numeric" });
    return each ? t("everyYear", { date }) : t("everyFewYears", { count, date });
  }
  if (each && `${weekdays}` === `${WORKDAYS}`) return t("everyWeekday");
  const width = weekdays.length > 1 || language() === "zh" ? "short" : "long";
  const days = formatList(weekdays.map((weekday) => weekdayName(weekday, width)));
  return each ? t("everyWeek", { days }) : t("everyFewWeeks", { count, days });
}

export function repeatInWords(repeat: Repeat, day: Day): string {
  const rhythm = rhythmInWords(repeat, day);
  if (repeat.until) return t("repeatsUntil", { rhythm, date: said(repeat.until, { dateStyle: "medium" }) });
  return repeat.count ? t("repeatsTimes", { rhythm, count: repeat.count }) : rhythm;
}

export function ruleInWords(rule: string, anchor: Anchor): string {
  const repeat = readRule(rule, anchor);
  return repeat ? repeatInWords(repeat, anchor.day) : t("byRule", { rule });
}

export function reminderInWords(minutes: number): string {
  if (minutes === 0) return t("atStart");
  const units = { week: 7 * DAY_MINUTES, day: DAY_MINUTES, hour: 60, minute: 1 };
  const [unit, size] = Object.entries(units).find(([, each]) => minutes % each === 0) ?? ["minute", 1];
  const amount = (minutes / size).toLocaleString(locale(), { style: "unit", unit, unitDisplay: "long" });
  return t("before", { amount });
}
