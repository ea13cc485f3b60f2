// An event as the editor holds it.
import type { CalendarEvent, Input } from "@/api";
import { anchorAt, occurrenceOf } from "./items";
import { lengthOf, type Span } from "./layout";
import { type Anchor, following } from "./recurrence";
import { addMinutes, minutesBetween, myZone, type Wall } from "./time";

/** Its times are in its own zone. */
export interface Draft extends Span {
  title: string;
  timezone: string;
  /** As it was stored or last chosen, with the start that it had then. Empty if it does not repeat. */
  rule: {
    text: string;
    anchor: Anchor;
    /** It is a series' own, which the server makes follow the occurrence that is being edited. */
    carried?: boolean;
  };
  /** How many minutes earlier than its series this occurrence starts. */
  drift: number;
  attendees: string[];
  reminders: number[];
  location: string;
  description: string;
  private: boolean;
  /** Whether it has an instruction, or is about to. */
  wakes: boolean;
  instruction: string;
  /** Empty for the DM with its agent. */
  room: string;
}

const LONGEST_BORROWED_TITLE = 60;
const OF_ONE_OCCURRENCE = ["title", "description", "location", "start", "end"];

export const newDraft = ({ start, end, allDay }: Span, more: Partial<Draft> = {}): Draft => ({
  start,
  end,
  allDay,
  title: "",
  timezone: myZone(),
  rule: { text: "", anchor: anchorAt(start, allDay, myZone()) },
  drift: 0,
  attendees: [],
  reminders: [],
  location: "",
  description: "",
  private: false,
  wakes: false,
  instruction: "",
  room: "",
  ...more,
});

export function draftOf(event: CalendarEvent, occurrence?: string): Draft {
  const { span, planned, ...texts } = occurrenceOf(event, occurrence);
  return {
    ...span,
    ...texts,
    timezone: event.timezone,
    rule: {
      text: event.rrule ?? "",
      anchor: anchorAt(planned, span.allDay, event.timezone),
      carried: !!occurrence,
    },
    drift: minutesBetween(span.start, planned),
    attendees: event.attendees.map(({ member }) => member),
    reminders: event.reminders,
    private: event.private,
    wakes: !!event.instruction,
    instruction: event.instruction,
    room: event.room ?? "",
  };
}

export const anchorOf = ({ start, drift, allDay, timezone }: Draft) =>
  anchorAt(addMinutes(start, drift), allDay, timezone);
export const ruleOf = (draft: Draft) =>
  following(draft.rule.text, draft.rule.anchor, anchorOf(draft), draft.rule.carried);

/** The end keeps its distance. */
export const startingAt = (draft: Draft, start: Wall) => ({
  start,
  end: addMinutes(start, Math.max(0, lengthOf(draft))),
});

/** An instruction needs no title of its own. */
export function borrowedTitle({ wakes, instruction }: Draft): string {
  const letters = [...(wakes ? (instruction.trim().split("\n")[0] ?? "") : "")];
  return (
    letters.slice(0, LONGEST_BORROWED_TITLE).join("") + (letters.length > LONGEST_BORROWED_TITLE ? "…" : "")
  );
}

export const fieldsOf = (draft: Draft) =>
  ({
    title: draft.title.trim() || borrowedTitle(draft),
    start: draft.start,
    end: draft.end,
    all_day: draft.allDay,
    timezone: draft.timezone,
    rrule: ruleOf(draft).trim() || null,
    attendees: draft.attendees,
    reminders: draft.reminders,
    location: draft.location,
    description: draft.description,
    private: draft.private,
    instruction: draft.wakes ? draft.instruction : "",
    room: (draft.wakes && draft.room) || null,
  }) satisfies Input<"calendar_create">;

type Fields = ReturnType<typeof fieldsOf>;

/** Only what was changed is sent, so the rest stays exactly as it is stored. */
export function changesBetween(before: Draft, after: Draft): Partial<Fields> {
  const [old, now] = [fieldsOf(before), fieldsOf(after)];
  const changed: Partial<Fields> = Object.fromEntries(
    Object.entries(now).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(old[name as keyof Fields]),
    ),
  );
  if (after.rule.carried) delete changed.rrule;
  return changed.start || changed.end || changed.timezone
    ? { ...changed, start: now.start, end: now.end }
    : changed;
}

export const fitsOneOccurrence = (changes: Partial<Fields>) =>
  Object.keys(changes).every((name) => OF_ONE_OCCURRENCE.includes(name));

export function copyOf(event: CalendarEvent, occurrence?: string): Draft {
  const draft = draftOf(event, occurrence);
  return { ...draft, drift: 0, rule: { ...draft.rule, carried: false } };
}
