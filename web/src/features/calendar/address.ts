import { textIn } from "@/lib/panels";

export const VIEWS = ["day", "week", "month", "agenda"] as const;
export type View = (typeof VIEWS)[number];

export interface CalendarAddress {
  view?: View;
  /** With none, today. */
  date?: string;
  /** The handle of the member whose events alone are shown. */
  who?: string;
  /** The event that is open, and which of its occurrences. */
  event?: string;
  occurrence?: string;
}

export const readCalendarAddress = (search: Record<string, unknown>): CalendarAddress => ({
  view: VIEWS.find((view) => view === search.view),
  date: textIn(search.date),
  who: textIn(search.who),
  event: textIn(search.event),
  occurrence: textIn(search.occurrence),
});
