import { useState } from "react";
import { Popover } from "@/ui";
import { DayList } from "./Agenda";
import { BarChip, Ghost } from "./Chip";
import type { Item } from "./items";
import { barsAcross, isBar, lastDayOf } from "./layout";
import { useScreen } from "./screen";
import { t } from "./strings";
import { type Day, dayOf } from "./time";
import { dayInWords } from "./words";

export const LANE_PX = 22;
export const columnsFor = (days: Day[]) => ({
  gridTemplateColumns: `repeat(${days.length}, minmax(0, 1fr))`,
});

interface BarsProps {
  days: Day[];
  items: Item[];
  lanes: number;
  /** Above a week's hours, where shorter events do not belong. */
  barsOnly?: boolean;
}

/** The events of a row of days, laid over its cells. */
export function Bars({ days, items: all, lanes, barsOnly }: BarsProps) {
  const items = barsOnly ? all.filter(isBar) : all;
  const { bars, hidden } = barsAcross(days, items, lanes);
  return (
    <div
      className="pointer-events-none relative isolate grid"
      style={{ ...columnsFor(days), gridAutoRows: LANE_PX }}
    >
      {bars
        .sort((a, b) => a.first - b.first || a.lane - b.lane)
        .map(({ item, first, last, lane }) => (
          <BarChip
            key={item.key}
            item={item}
            starts={dayOf(item.start) === days[first]}
            ends={lastDayOf(item) === days[last]}
            style={{ gridRow: lane + 1, gridColumn: `${first + 1} / ${last + 2}` }}
          />
        ))}
      {days.map(
        (day, index) =>
          !!hidden[index] && (
            <More key={day} day={day} items={items} count={hidden[index]} row={lanes} column={index + 1} />
          ),
      )}
      <HeldBar days={days} barsOnly={barsOnly} />
    </div>
  );
}

function HeldBar({ days, barsOnly }: Pick<BarsProps, "days" | "barsOnly">) {
  const span = useScreen(({ held }) => held?.span);
  const [bar] = span && (isBar(span) || !barsOnly) ? barsAcross(days, [span], 1).bars : [];
  if (!bar) return null;
  const style = { gridRow: 1, gridColumn: `${bar.first + 1} / ${bar.last + 2}` };
  return <Ghost span={bar.item} className="mx-0.5 h-5" style={style} />;
}

function More(props: { day: Day; items: Item[]; count: number; row: number; column: number }) {
  const { day, items, count, row, column } = props;
  const [open, setOpen] = useState(false);
  return (
    <Popover
      label={dayInWords(day)}
      open={open}
      onOpenChange={setOpen}
      className="w-96 p-2"
      trigger={
        <button
          type="button"
          style={{ gridRow: row, gridColumn: column }}
          className="pointer-events-auto mx-0.5 h-5 overflow-hidden whitespace-nowrap rounded px-0.5 text-left font-medium text-2xs text-soft hover:bg-active md:px-1.5 md:text-xs"
        >
          {t("more", { count })}
        </button>
      }
    >
      <h2 className="px-2 pb-1 font-semibold text-sm">{dayInWords(day)}</h2>
      <DayList day={day} items={items} onOpen={() => setOpen(false)} />
    </Popover>
  );
}
