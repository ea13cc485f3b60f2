import clsx from "clsx";
import { useRoster } from "@/features/roster";
import { Avatar } from "@/ui";
import { Dot, Opener, Title } from "./Chip";
import { DayLink } from "./DayLink";
import type { Item } from "./items";
import { inDayOrder, lastDayOf, touches } from "./layout";
import { t } from "./strings";
import { type Day, dayOf } from "./time";
import { clockInWords, dayInWords, hoursInWords, said } from "./words";

const MOST_FACES = 4;

function whenOn(day: Day, item: Item) {
  if (item.task) return t("due");
  const [starts, ends] = [dayOf(item.start) === day, lastDayOf(item) === day];
  if (item.allDay || (!starts && !ends)) return t("allDay");
  if (starts && ends) return hoursInWords(item);
  return starts
    ? t("fromTime", { time: clockInWords(item.start) })
    : t("untilTime", { time: clockInWords(item.end) });
}

export function DayList({ day, items, onOpen }: { day: Day; items: Item[]; onOpen?: () => void }) {
  const named = useRoster();
  const facesOf = ({ task, occurrence }: Item) =>
    occurrence?.attendees.map(({ member }) => member) ?? (task?.assignee ? [task.assignee] : []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Enter on a link clicks it
    <ul className="@container min-w-0 flex-1" onClick={onOpen}>
      {items
        .filter((item) => touches(item, day))
        .sort(inDayOrder)
        .map((item) => (
          <li key={item.key}>
            <Opener
              item={item}
              className="relative flex min-h-8 touch:min-h-11 items-center gap-2.5 rounded-md px-2 py-1 text-sm hover:bg-hover"
            >
              <Dot />
              <span className="flex min-w-0 flex-1 @max-md:flex-col-reverse gap-x-2.5">
                <span className="@md:w-36 shrink-0 @max-md:text-xs text-soft">{whenOn(day, item)}</span>
                <Title item={item} />
                <span className="@max-md:hidden min-w-0 flex-1 truncate text-faint">
                  {item.occurrence?.location}
                </span>
              </span>
              <span className="flex gap-0.5">
                {facesOf(item)
                  .slice(0, MOST_FACES)
                  .map((handle) => (
                    <Avatar key={handle} member={named(handle)} size={18} />
                  ))}
              </span>
            </Opener>
          </li>
        ))}
    </ul>
  );
}

export function Agenda({ days, items, today }: { days: Day[]; items: Item[]; today: Day }) {
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      {days
        .filter((day) => items.some((item) => touches(item, day)))
        .map((day) => (
          <section
            key={day}
            aria-label={dayInWords(day)}
            className="flex items-start gap-1 border-b p-2 md:px-4"
          >
            <h2 className="flex min-h-8 w-14 shrink-0 items-center gap-x-2 max-md:flex-col md:w-32">
              <DayLink day={day} today={today} />
              <span className={clsx("text-2xs md:text-xs", day === today ? "text-accent" : "text-faint")}>
                {said(day, { month: "short" })} · {said(day, { weekday: "short" })}
              </span>
            </h2>
            <DayList day={day} items={items} />
          </section>
        ))}
    </div>
  );
}
