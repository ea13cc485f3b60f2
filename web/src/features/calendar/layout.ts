import { addMinutes, DAY_MINUTES, type Day, dayOf, daysBetween, minutesBetween, type Wall } from "./time";

/** On the viewer's clock. The end is not part of it: one whole day ends at the next midnight. */
export interface Span {
  start: Wall;
  end: Wall;
  allDay: boolean;
}

/** Anything shorter is drawn this long, so that its title fits. */
const SHORTEST_DRAWN = 25;

export const lengthOf = ({ start, end }: Span) => minutesBetween(start, end);
export const lastDayOf = ({ start, end }: Span) => dayOf(end > start ? addMinutes(end, -1) : start);
export const touches = (span: Span, day: Day) => dayOf(span.start) <= day && day <= lastDayOf(span);
/** Whether it lies across the top of a week, and not among the hours. */
export const isBar = (span: Span) => span.allDay || lengthOf(span) >= DAY_MINUTES;

export const inDayOrder = (a: Span, b: Span) =>
  +isBar(b) - +isBar(a) || minutesBetween(b.start, a.start) || lengthOf(b) - lengthOf(a);

export interface Block<T> {
  item: T;
  /** Minutes after midnight. */
  top: number;
  bottom: number;
  column: number;
  /** How many of the `columns` it covers. */
  width: number;
  columns: number;
}

export function minutesOn(span: Span, day: Day) {
  const top = Math.min(Math.max(0, minutesBetween(day, span.start)), DAY_MINUTES - SHORTEST_DRAWN);
  return {
    top,
    bottom: Math.min(DAY_MINUTES, Math.max(minutesBetween(day, span.end), top + SHORTEST_DRAWN)),
  };
}

/** One day's events among its hours. Those that overlap share the width, and each widens into free room. */
export function blocksOn<T extends Span>(day: Day, items: T[]): Block<T>[] {
  const blocks = items
    .filter((item) => touches(item, day) && !isBar(item))
    .map((item) => ({ item, ...minutesOn(item, day), column: 0, width: 1, columns: 1 }))
    .sort((a, b) => a.top - b.top || b.bottom - a.bottom);
  let columns: Block<T>[][] = [];
  let bottom = 0;

  function closeGroup() {
    for (const block of columns.flat()) {
      const inTheWay = (other: Block<T>) => other.top < block.bottom && block.top < other.bottom;
      const blocked = columns.findIndex((column, index) => index > block.column && column.some(inTheWay));
      block.columns = columns.length;
      block.width = (blocked < 0 ? columns.length : blocked) - block.column;
    }
    columns = [];
  }

  for (const block of blocks) {
    if (block.top >= bottom) closeGroup();
    const free = columns.findIndex((column) => (column.at(-1)?.bottom ?? 0) <= block.top);
    block.column = free < 0 ? columns.push([]) - 1 : free;
    columns[block.column]?.push(block);
    bottom = Math.max(bottom, block.bottom);
  }
  closeGroup();
  return blocks;
}

export interface Bar<T> {
  item: T;
  /** Indexes of its first and last day in the row. */
  first: number;
  last: number;
  lane: number;
}

/** A row of days with at most `lanes` lines. A day with more gives its last line to the count of the `hidden`. */
export function barsAcross<T extends Span>(days: Day[], items: T[], lanes: number) {
  const [from = "", to = ""] = [days[0], days.at(-1)];
  const taken = days.map(() => new Set<number>());
  const all = items
    .filter((item) => dayOf(item.start) <= to && lastDayOf(item) >= from)
    .sort(inDayOrder)
    .map((item): Bar<T> => {
      const first = Math.max(0, daysBetween(from, dayOf(item.start)));
      const last = Math.min(days.length - 1, daysBetween(from, lastDayOf(item)));
      const covered = taken.slice(first, last + 1);
      let lane = 0;
      while (covered.some((day) => day.has(lane))) lane++;
      for (const day of covered) day.add(lane);
      return { item, first, last, lane };
    });
  const full = taken.map((day) => [...day].some((lane) => lane >= lanes));
  const fits = ({ first, last, lane }: Bar<T>) => lane < lanes - +full.slice(first, last + 1).includes(true);
  const left = all.filter((bar) => !fits(bar));
  return {
    bars: all.filter(fits),
    hidden: days.map((_, index) => left.filter(({ first, last }) => first <= index && index <= last).length),
  };
}
