// What a drag or a key does to an event's times.
import { lengthOf, type Span } from "./layout";
import { addMinutes, DAY_MINUTES, dayOf, daysBetween, minutesBetween, type Wall } from "./time";

export const STEP_MINUTES = 15;
const USUAL_MINUTES = 60;

/** The quarter of an hour, or the whole day, that is under the pointer. */
export interface Spot {
  at: Wall;
  wholeDay: boolean;
}

export const shifted = (span: Span, minutes: number): Span => ({
  allDay: span.allDay,
  start: addMinutes(span.start, minutes),
  end: addMinutes(span.end, minutes),
});

export function stretched(span: Span, minutes: number): Span {
  const least = span.allDay ? DAY_MINUTES : Math.min(STEP_MINUTES, lengthOf(span));
  return { ...shifted(span, 0), end: addMinutes(span.start, Math.max(least, lengthOf(span) + minutes)) };
}

/** A new event where one clicked. */
export const spanAt = ({ at, wholeDay }: Spot): Span => ({
  start: at,
  end: addMinutes(at, wholeDay ? DAY_MINUTES : USUAL_MINUTES),
  allDay: wholeDay,
});

export function drawn(from: Spot, to: Spot): Span {
  const [start, last] = from.at <= to.at ? [from.at, to.at] : [to.at, from.at];
  return { start, end: addMinutes(last, from.wholeDay ? DAY_MINUTES : STEP_MINUTES), allDay: from.wholeDay };
}

/** Carried between the hours and the all-day row, it becomes the other kind. */
export function moved(span: Span, from: Spot, to: Spot): Span {
  if (from.wholeDay === to.wholeDay) return shifted(span, minutesBetween(from.at, to.at));
  if (to.wholeDay || span.allDay) return spanAt(to);
  return shifted(span, minutesBetween(from.at, dayOf(to.at)));
}

export function resized(span: Span, edge: "start" | "end", to: Spot): Span {
  const unit = span.allDay ? DAY_MINUTES : STEP_MINUTES;
  const edgeDay = dayOf(edge === "start" ? span.start : addMinutes(span.end, -1));
  const by = to.wholeDay
    ? daysBetween(edgeDay, dayOf(to.at)) * DAY_MINUTES
    : minutesBetween(span[edge], to.at) + (edge === "end" ? unit : 0);
  if (edge === "end") return stretched(span, by);
  return { ...shifted(span, 0), start: addMinutes(span.start, Math.min(by, lengthOf(span) - unit)) };
}

export const sameSpan = (a: Span, b: Span) => a.start === b.start && a.end === b.end && a.allDay === b.allDay;
