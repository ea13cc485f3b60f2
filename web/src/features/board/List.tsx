import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { Ban } from "lucide-react";
import { memo, useCallback, useMemo, useRef } from "react";
import type { Task } from "@/api";
import { StateIcon, taskName, WaitNote, WhereItStands } from "@/features/tasks";
import { COLUMNS, type Column } from "./columns";
import { useDropZone } from "./Dragging";
import { Heading, OlderButton, type ViewProps } from "./Heading";
import { Chips, DropLine, Item, useDrawnRange } from "./Item";

interface Line {
  column: Column;
  /** With none, it is the column's heading. */
  task?: Task;
}

export function List(view: ViewProps) {
  const { columns } = view.board;
  const lines = useMemo<Line[]>(
    () => COLUMNS.flatMap((column) => [{ column }, ...columns[column].map((task) => ({ column, task }))]),
    [columns],
  );
  const ids = useMemo(() => lines.map(({ column, task }) => task?.id ?? column), [lines]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: ids.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => ids[index] ?? index, [ids]),
    estimateSize: () => 37,
    rangeExtractor: useDrawnRange(ids),
    overscan: 8,
  });
  const entry = lines.findIndex(({ task }, index) => task && index >= (list.range?.startIndex ?? 0));
  return (
    <div ref={scroller} className="@container min-h-0 flex-1 overflow-y-auto">
      <ul className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ key, index, start }) => (
          <li
            key={key}
            ref={list.measureElement}
            data-index={index}
            className="absolute inset-x-0"
            style={{ top: start }}
          >
            <ListLine {...view} {...(lines[index] as Line)} entry={index === entry} />
          </li>
        ))}
      </ul>
      <OlderButton board={view.board} />
    </div>
  );
}

function ListLine({ column, task, entry, ...view }: ViewProps & Line & { entry: boolean }) {
  const { refusal, welcoming, before } = useDropZone(view.board, column);
  if (task)
    return (
      <div className={clsx(refusal && "opacity-45")}>
        {before === task.id && <DropLine className="-top-px" />}
        <Row task={task} entry={entry} />
        {before === null && task === view.board.columns[column].at(-1) && <DropLine className="-bottom-px" />}
      </div>
    );
  return (
    <div
      data-column={column}
      className={clsx(
        "flex h-9 items-center gap-2 border-b px-3 md:pl-5",
        welcoming ? "bg-accent-soft" : "bg-sunken",
      )}
    >
      <Heading column={column} {...view} />
      {refusal && (
        <p className="flex min-w-0 items-center gap-1.5 text-soft text-xs">
          <Ban className="size-3 text-faint" />
          <span className="truncate">{refusal}</span>
        </p>
      )}
    </div>
  );
}

const Row = memo(function Row({ task, entry }: { task: Task; entry: boolean }) {
  return (
    <Item
      task={task}
      entry={entry}
      className="border-b hover:bg-hover"
      linkClass="flex min-h-9 flex-wrap items-center gap-x-2 gap-y-1 py-2 touch:py-3 pr-17 touch:pr-24 pl-3 text-sm -outline-offset-2! md:pl-5 @2xl:flex-nowrap"
      controlsClass="top-1.5 touch:top-0 right-3 touch:right-1"
    >
      <span className="flex min-w-0 basis-full gap-2 [&>svg]:mt-0.5 @2xl:min-w-56 @2xl:flex-1">
        <StateIcon task={task} labelled />
        <span className="shrink-0 text-faint @2xl:min-w-11">{taskName(task)}</span>
        <span
          className={clsx(
            "wrap-anywhere line-clamp-2 font-medium @2xl:line-clamp-1",
            task.state === "closed" && "text-soft",
          )}
        >
          {task.title}
        </span>
      </span>
      <span className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1 pl-6 text-faint text-xs not-has-[*:not(:empty)]:hidden @2xl:flex-nowrap @2xl:pl-0">
        <WhereItStands task={task} />
        <WaitNote task={task} className="@2xl:*:line-clamp-1" />
        <Chips task={task} className="min-w-0 @max-2xl:contents" />
      </span>
    </Item>
  );
});
