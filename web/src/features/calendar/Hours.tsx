import clsx from "clsx";
import { useLayoutEffect, useRef } from "react";
import { locale } from "@/i18n";
import { Bars, columnsFor, LANE_PX } from "./Bars";
import { BlockChip, Ghost } from "./Chip";
import { DayLink } from "./DayLink";
import type { Item } from "./items";
import { type Block, blocksOn, isBar, lastDayOf, minutesOn, touches } from "./layout";
import { useScreen, wallNow } from "./screen";
import { t } from "./strings";
import { addMinutes, type Day, dayOf, instantOf, minutesBetween, myZone, type Wall } from "./time";
import { useDragging } from "./useDragging";
import { clockInWords, dayInWords, said } from "./words";

const HOUR_PX = 48;
const ALL_DAY_LANES = 4;
const MORNING = 7.5 * 60;
const HOURS = Array.from({ length: 23 }, (_, index) => index + 1);
const GUTTER = "w-14 shrink-0 pr-1.5 text-right text-2xs text-faint";
// The heading leaves the same room for a scrollbar as the hours take.
const ALIGNED = "[scrollbar-gutter:stable]";

const px = (minutes: number) => (minutes * HOUR_PX) / 60;
const tall = ({ top, bottom }: { top: number; bottom: number }) => ({
  top: px(top),
  height: px(bottom - top) - 1,
});

/** Each reaches a little under its right-hand neighbour, which leaves more of its title to read. */
const wide = ({ column, width, columns }: Block<Item>) => ({
  left: `${(100 * column) / columns}%`,
  width: `${(100 * Math.min(width + 0.7, columns - column)) / columns}%`,
  zIndex: column,
});

const offsetOn = (day: Day) =>
  new Intl.DateTimeFormat(locale(), { timeZoneName: "shortOffset" })
    .formatToParts(new Date(instantOf(`${day}T12:00`, myZone())))
    .find(({ type }) => type === "timeZoneName")?.value;

interface HoursProps {
  days: Day[];
  /** The days named above: of a single day, its whole week. */
  week: Day[];
  items: Item[];
  now: Wall;
}

/** A week or a day, by the viewer's clock. */
export function Hours({ days, week, items, now }: HoursProps) {
  const dragging = useDragging(items);
  const scroller = useRef<HTMLElement>(null);
  const [first = ""] = days;
  useLayoutEffect(() => {
    const { current } = scroller;
    const present = px(minutesBetween(dayOf(wallNow()), wallNow()) + 90);
    current?.scrollTo({ top: Math.max(px(MORNING), present - current.clientHeight) });
  }, []);

  return (
    <div {...dragging} className="@container flex min-h-0 flex-1 select-none flex-col">
      <div className={clsx("shrink-0 overflow-hidden border-b", ALIGNED)}>
        <div className="flex items-center py-1.5">
          <span className={clsx(GUTTER, "truncate")} title={myZone()}>
            {offsetOn(first)}
          </span>
          <div className="grid flex-1 grid-cols-7">
            {week.map((day) => (
              <div key={day} className="flex @max-xl:flex-col items-center justify-center gap-x-1 gap-y-0.5">
                <span aria-hidden className="text-faint text-xs">
                  {said(day, { weekday: "short" })}
                </span>
                <DayLink day={day} today={dayOf(now)} chosen={days.length === 1 && day === first} />
              </div>
            ))}
          </div>
        </div>
        <div className="flex border-t">
          <span className={clsx(GUTTER, "pt-1")}>{t("allDay")}</span>
          <div className="relative min-w-0 flex-1 pt-0.5 pb-1.5" style={{ minHeight: LANE_PX + 8 }}>
            <div className="absolute inset-0 grid" style={columnsFor(days)}>
              {days.map((day) => (
                <div key={day} data-day={day} className="border-l" />
              ))}
            </div>
            <Bars days={days} items={items} lanes={ALL_DAY_LANES} barsOnly />
          </div>
        </div>
      </div>
      <section
        ref={scroller}
        data-scroller
        aria-label={t("hours")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className={clsx("min-h-0 flex-1 overflow-y-auto -outline-offset-2", ALIGNED)}
      >
        <div className="flex" style={{ height: 24 * HOUR_PX }}>
          <div aria-hidden className={clsx(GUTTER, "relative")}>
            {HOURS.map((hour) => (
              <span
                key={hour}
                className="absolute right-1.5 -translate-y-1/2"
                style={{ top: hour * HOUR_PX }}
              >
                {clockInWords(addMinutes(first, hour * 60))}
              </span>
            ))}
          </div>
          {days.map((day) => (
            <Column key={day} day={day} items={items} now={now} />
          ))}
        </div>
      </section>
    </div>
  );
}

function Column({ day, items, now }: { day: Day; items: Item[]; now: Wall }) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: it is no part of a form
    <div
      role="group"
      aria-label={dayInWords(day)}
      data-day={day}
      data-hours
      style={{ backgroundSize: `100% ${HOUR_PX}px` }}
      className="relative min-w-0 flex-1 border-l bg-[linear-gradient(to_top,var(--color-line)_1px,transparent_1px)]"
    >
      <div className="pointer-events-none absolute isolate inset-y-0 right-2 left-px">
        {blocksOn(day, items).map((block) => (
          <BlockChip
            key={block.item.key}
            item={block.item}
            minutes={block.bottom - block.top}
            starts={dayOf(block.item.start) === day}
            ends={lastDayOf(block.item) === day}
            style={{ ...tall(block), ...wide(block) }}
          />
        ))}
        <HeldBlock day={day} />
      </div>
      {dayOf(now) === day && (
        <div
          data-now
          style={{ top: px(minutesBetween(day, now)) }}
          className="pointer-events-none absolute inset-x-0 h-px bg-signal before:absolute before:-top-1 before:-left-1 before:size-2.25 before:rounded-full before:bg-signal"
        />
      )}
    </div>
  );
}

function HeldBlock({ day }: { day: Day }) {
  const span = useScreen(({ held }) => (held && touches(held.span, day) ? held.span : undefined));
  if (!span || isBar(span)) return null;
  return <Ghost span={span} className="absolute inset-x-0 flex-col" style={tall(minutesOn(span, day))} />;
}
