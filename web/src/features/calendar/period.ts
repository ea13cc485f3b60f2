import type { View } from "./address";
import {
  addDays,
  addMonths,
  type Day,
  daysBetween,
  daysFrom,
  daysInMonth,
  startOfMonth,
  startOfWeek,
} from "./time";

const AGENDA_DAYS = 30;
const LENGTHS = { day: 1, week: 7, agenda: AGENDA_DAYS };

/** The days that a view shows around a date. A month has whole weeks. */
export function daysShown(view: View, date: Day, firstWeekday: number): Day[] {
  if (view !== "month")
    return daysFrom(view === "week" ? startOfWeek(date, firstWeekday) : date, LENGTHS[view]);
  const first = startOfWeek(startOfMonth(date), firstWeekday);
  return daysFrom(first, Math.ceil((daysBetween(first, startOfMonth(date)) + daysInMonth(date)) / 7) * 7);
}

export const turned = (view: View, date: Day, by: number) =>
  view === "month" ? addMonths(date, by) : addDays(date, by * LENGTHS[view]);

type WithWeek = Intl.Locale & { getWeekInfo?: () => { firstDay: number }; weekInfo?: { firstDay: number } };

/** 0 is Monday, which is also what a browser gets that does not know. */
export function firstWeekdayIn(tag: string): number {
  const place: WithWeek = new Intl.Locale(tag);
  return ((place.getWeekInfo?.() ?? place.weekInfo)?.firstDay ?? 1) - 1;
}
