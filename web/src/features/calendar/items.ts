import type { CalendarEvent, DueTask, Occurrence } from "@/api";
import type { Span } from "./layout";
import type { Anchor } from "./recurrence";
import { addMinutes, clockOf, DAY_MINUTES, dayOf, inZone, minutesBetween, myZone, wallIn } from "./time";

/** What is drawn on the calendar: an event's occurrence, or a task's due date. */
export interface Item extends Span {
  key: string;
  title: string;
  occurrence?: Occurrence;
  task?: DueTask;
}

/** The server writes seconds too. */
const toMinute = (wall: string) => wall.slice(0, 16);

export function ofOccurrence(occurrence: Occurrence): Item {
  const { event, recurring, title, all_day: allDay } = occurrence;
  const seen = (at: string) => (allDay ? toMinute(at) : wallIn(at, myZone()));
  const [start, end] = [seen(occurrence.start), seen(occurrence.end)];
  const key = recurring ? `${event} ${occurrence.occurrence}` : event;
  // Where the clocks go back, it can end at an earlier time than it began.
  return { key, title, allDay, start, end: minutesBetween(start, end) < 0 ? start : end, occurrence };
}

export const ofTask = (task: DueTask): Item => ({
  key: task.id,
  title: `${task.name} ${task.title}`,
  allDay: true,
  start: addMinutes(task.due, 0),
  end: addMinutes(task.due, DAY_MINUTES),
  task,
});

export const spanIn = ({ start, end, allDay }: Span, from: string, to: string): Span =>
  allDay ? { start, end, allDay } : { start: inZone(start, from, to), end: inZone(end, from, to), allDay };

export const repeats = (event: CalendarEvent) => !!event.rrule || event.rdates.length > 0;

/** One occurrence of an event, by default its first, in the event's own zone. */
export function occurrenceOf(event: CalendarEvent, occurrence = event.start) {
  const planned = toMinute(occurrence);
  const own = event.overrides.find((each) => toMinute(each.occurrence) === planned);
  const span: Span = {
    start: toMinute(own?.start ?? planned),
    end: toMinute(own?.end ?? addMinutes(planned, minutesBetween(event.start, event.end))),
    allDay: event.all_day,
  };
  return {
    span,
    planned,
    title: own?.title ?? event.title,
    description: own?.description ?? event.description,
    location: own?.location ?? event.location,
  };
}

export const anchorAt = (start: string, allDay: boolean, zone: string): Anchor => ({
  day: dayOf(start),
  clock: allDay ? undefined : clockOf(start),
  zone,
});
