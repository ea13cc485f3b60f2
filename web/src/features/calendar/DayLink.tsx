import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import { type Day, dateOf } from "./time";
import { dayInWords, said } from "./words";

interface DayLinkProps {
  day: Day;
  today: Day;
  chosen?: boolean;
  faint?: boolean;
  withMonth?: boolean;
}

/** A day's number, which opens that day. */
export function DayLink({ day, today, chosen, faint, withMonth }: DayLinkProps) {
  const plain = faint ? "text-faint hover:bg-active" : "hover:bg-active";
  return (
    <Link
      from="/calendar"
      to="/calendar"
      search={(old) => ({ ...old, view: "day", date: day })}
      aria-label={withMonth ? undefined : dayInWords(day)}
      draggable={false}
      className={clsx(
        "reach pointer-events-auto grid h-6 min-w-6 shrink-0 place-items-center whitespace-nowrap rounded-full px-1.5 font-medium text-sm",
        day === today ? "bg-accent text-on-accent" : plain,
        chosen && "ring-2 ring-accent ring-offset-1 ring-offset-surface",
      )}
    >
      {withMonth ? said(day, { month: "short", day: "numeric" }) : dateOf(day)}
    </Link>
  );
}
