import clsx from "clsx";
import { useLayoutEffect, useRef, useState } from "react";
import { Bars, LANE_PX } from "./Bars";
import { DayLink } from "./DayLink";
import type { Item } from "./items";
import { type Day, dateOf, daysFrom, startOfMonth } from "./time";
import { useDragging } from "./useDragging";
import { said } from "./words";

const DATE_PX = 30;

export function Month({ days, date, items, today }: { days: Day[]; date: Day; items: Item[]; today: Day }) {
  const dragging = useDragging(items);
  const grid = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState(0);
  useLayoutEffect(() => {
    const watching = new ResizeObserver(([seen]) => setHeight(seen?.contentRect.height ?? 0));
    if (grid.current) watching.observe(grid.current);
    return () => watching.disconnect();
  }, []);
  const weeks = days.filter((_, index) => index % 7 === 0).map((first) => daysFrom(first, 7));
  const lanes = Math.max(1, Math.floor((height / weeks.length - DATE_PX) / LANE_PX));
  const outside = (day: Day) => startOfMonth(day) !== startOfMonth(date);

  return (
    <div {...dragging} className="@container flex min-h-0 flex-1 select-none flex-col">
      <div aria-hidden className="grid grid-cols-7 py-1 text-center text-faint text-xs">
        {weeks[0]?.map((day) => (
          <span key={day}>{said(day, { weekday: "short" })}</span>
        ))}
      </div>
      <div ref={grid} className="flex min-h-0 flex-1 flex-col">
        {weeks.map((week) => (
          <div key={week[0]} className="relative min-h-0 flex-1 border-t" style={{ paddingTop: DATE_PX }}>
            <div className="absolute inset-0 grid grid-cols-7 divide-x">
              {week.map((day) => (
                <div
                  key={day}
                  data-day={day}
                  className={clsx("flex justify-center pt-1", outside(day) && "bg-sunken")}
                >
                  <DayLink day={day} today={today} faint={outside(day)} withMonth={dateOf(day) === 1} />
                </div>
              ))}
            </div>
            {height > 0 && <Bars days={week} items={items} lanes={lanes} />}
          </div>
        ))}
      </div>
    </div>
  );
}
