import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import { Bot, Lock, Square, SquareCheck } from "lucide-react";
import { type CSSProperties, type ReactNode, useEffect, useRef } from "react";
import { myHandle } from "@/features/roster";
import type { Item } from "./items";
import { isBar, type Span } from "./layout";
import { useAddress, useScreen } from "./screen";
import { t } from "./strings";
import { clockInWords, hoursInWords, spanInWords } from "./words";

const responseTo = ({ occurrence }: Item) =>
  occurrence?.attendees.find(({ member }) => member === myHandle())?.response;

function tintOf({ task, occurrence }: Item) {
  if (task) return "[--tint:var(--color-chart-2)]";
  return occurrence?.agents.length ? "[--tint:var(--color-chart-5)]" : "[--tint:var(--color-chart-1)]";
}

function labelOf(item: Item) {
  const { title, task, occurrence } = item;
  const response = responseTo(item);
  return [
    title,
    task ? t("dueOn", { when: spanInWords(item) }) : spanInWords(item),
    occurrence?.agents.length && t("wakesAgent"),
    occurrence?.private && t("private"),
    response && response !== "accepted" && t(response),
  ]
    .filter(Boolean)
    .join(", ");
}

interface OpenerProps {
  item: Item;
  className?: string;
  style?: CSSProperties;
  children: ReactNode;
}

/** The link to an item: its task's page, or its event beside the calendar. */
export function Opener({ item, className, style, children }: OpenerProps) {
  const { key, task, occurrence } = item;
  const link = useRef<HTMLAnchorElement>(null);
  const address = useAddress();
  const inHand = useScreen(({ held }) => held?.item?.key === key);
  const sought = useScreen(({ seeking, question }) => seeking === key && !question);
  useEffect(() => {
    if (!sought) return;
    if (document.activeElement === document.body) link.current?.focus({ preventScroll: true });
    useScreen.setState({ seeking: undefined });
  }, [sought]);

  const which = {
    event: occurrence?.event,
    occurrence: occurrence?.recurring ? occurrence.occurrence : undefined,
  };
  const open = !task && address.event === which.event && address.occurrence === which.occurrence;
  useEffect(() => void (open && link.current?.scrollIntoView({ block: "nearest" })), [open]);
  const shared = {
    style,
    ref: link,
    draggable: false,
    title: labelOf(item),
    children: (
      <>
        <span aria-hidden className="contents">
          {children}
        </span>
        <span className="sr-only">{labelOf(item)}</span>
      </>
    ),
    "data-item": key,
    className: clsx(
      "pointer-events-auto select-none -outline-offset-1 [-webkit-touch-callout:none]",
      tintOf(item),
      open && "ring-(--tint) ring-2",
      inHand && "opacity-45",
      className,
    ),
  };
  if (task) return <Link to="/tasks/$task" params={{ task: task.id }} {...shared} />;
  return <Link from="/calendar" to="/calendar" search={(old) => ({ ...old, ...which })} {...shared} />;
}

export function Title({ item, wraps }: { item: Item; wraps?: boolean }) {
  const { task, occurrence } = item;
  const closed = task?.state === "closed";
  const icon = "mr-1 inline size-3 align-[-0.125em] @max-[4rem]:hidden";
  return (
    <span
      className={clsx(
        "min-w-0 font-medium",
        wraps ? "overflow-hidden text-ellipsis" : "truncate max-md:text-clip",
        (closed || responseTo(item) === "declined") && "text-soft line-through",
      )}
    >
      {task && (closed ? <SquareCheck className={icon} /> : <Square className={icon} />)}
      {!!occurrence?.agents.length && <Bot className={icon} />}
      {occurrence?.private && <Lock className={icon} />}
      {item.title}
    </span>
  );
}

export const Dot = ({ className }: { className?: string }) => (
  <span className={clsx("size-2 shrink-0 rounded-full bg-(--tint)", className)} />
);

/** An invitation that is open or declined is only outlined. */
const fillOf = (item: Item) =>
  ["invited", "declined"].includes(responseTo(item) ?? "")
    ? "border border-(--tint) border-dashed bg-surface"
    : "border-(--tint) border-l-3 bg-[color-mix(in_oklab,var(--tint)_18%,var(--color-surface))] hover:bg-[color-mix(in_oklab,var(--tint)_26%,var(--color-surface))]";

interface ChipProps {
  item: Item;
  style: CSSProperties;
  /** Whether its real start and end are here, to be dragged. */
  starts: boolean;
  ends: boolean;
}

/** One line, in a month or above a week's hours. */
export function BarChip({ item, style, starts, ends }: ChipProps) {
  const filled = isBar(item) || !starts || !ends;
  const resizable = isBar(item) && item.occurrence?.may_edit;
  return (
    <Opener
      item={item}
      style={style}
      className={clsx(
        "relative mr-0.5 flex h-5 min-w-0 items-center gap-1.5 overflow-hidden rounded px-0.5 text-2xs md:mr-1.5 md:px-1.5 md:text-xs",
        filled ? fillOf(item) : "border-(--tint) hover:bg-active max-md:border-l-2",
        starts ? "ml-0.5" : "rounded-l-none border-l-0!",
        !ends && "mr-0! rounded-r-none",
      )}
    >
      {!filled && <Dot className="max-md:hidden" />}
      {!item.allDay && starts && (
        <span className="shrink-0 text-soft @max-2xl:hidden">{clockInWords(item.start)}</span>
      )}
      <Title item={item} />
      {resizable && starts && (
        <span data-edge="start" className="absolute inset-y-0 left-0 w-1.5 cursor-ew-resize" />
      )}
      {resizable && ends && (
        <span data-edge="end" className="absolute inset-y-0 right-0 w-1.5 cursor-ew-resize" />
      )}
    </Opener>
  );
}

/** Among a day's hours. `minutes` is how tall it is drawn. */
export function BlockChip({ item, style, starts, ends, minutes }: ChipProps & { minutes: number }) {
  const resizable = item.occurrence?.may_edit;
  const short = minutes < 45;
  const place = item.occurrence?.location;
  return (
    <Opener
      item={item}
      style={style}
      className={clsx(
        "@container absolute flex overflow-hidden rounded px-1 text-xs leading-4 shadow-[0_0_0_1px_var(--color-surface)]",
        short ? "items-center gap-1.5" : "flex-col py-0.5",
        fillOf(item),
      )}
    >
      <Title item={item} wraps={minutes >= 75} />
      <span
        className={clsx(
          "shrink-0 truncate text-2xs text-soft",
          short ? "@max-[9rem]:hidden" : "@max-[4rem]:hidden",
        )}
      >
        {short ? clockInWords(item.start) : hoursInWords(item)}
      </span>
      {place && minutes >= 90 && <span className="shrink-0 truncate text-2xs text-soft">{place}</span>}
      {resizable && starts && !short && (
        <span data-edge="start" className="absolute inset-x-0 top-0 h-1 cursor-ns-resize" />
      )}
      {resizable && ends && (
        <span data-edge="end" className="absolute inset-x-0 bottom-0 h-1.5 cursor-ns-resize" />
      )}
    </Opener>
  );
}

/** Where what is in hand would land. */
export function Ghost({ span, className, style }: { span: Span; className: string; style: CSSProperties }) {
  const { item, byKeys } = useScreen(({ held }) => held) ?? {};
  return (
    <div
      ref={(ghost) => void (byKeys && ghost?.scrollIntoView({ block: "nearest" }))}
      aria-hidden
      style={style}
      className={clsx(
        "pointer-events-none z-100 flex gap-x-1.5 overflow-hidden whitespace-nowrap rounded bg-accent px-1.5 py-0.5 text-on-accent text-xs leading-4 shadow-float",
        className,
      )}
    >
      {!span.allDay && <span>{hoursInWords(span)}</span>}
      <span className="font-medium">{item?.title ?? t("newEvent")}</span>
    </div>
  );
}
