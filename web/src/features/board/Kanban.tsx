import { useDroppable } from "@dnd-kit/core";
import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { Ban } from "lucide-react";
import { memo, useCallback, useMemo, useRef } from "react";
import type { Task } from "@/api";
import { StateIcon, taskName, WaitNote, WhereItStands } from "@/features/tasks";
import { COLUMNS, type Column } from "./columns";
import { useDraggedId, useDropZone } from "./Dragging";
import { Heading, OlderButton, type ViewProps } from "./Heading";
import { Chips, DropLine, Item, useDrawnRange } from "./Item";
import { t } from "./strings";

export function Kanban(props: ViewProps) {
  const dragging = useDraggedId();
  return (
    <div
      className={clsx(
        "flex min-h-0 flex-1 scroll-px-2 gap-1.5 overflow-x-auto p-2",
        !dragging && "max-sm:snap-x max-sm:snap-mandatory",
      )}
    >
      {COLUMNS.map((column) => (
        <Lane key={column} column={column} {...props} />
      ))}
    </div>
  );
}

function Lane({ column, ...view }: ViewProps & { column: Column }) {
  const { board } = view;
  const { refusal, welcoming, before } = useDropZone(board, column);
  // Most boards have nothing in these two, most of the time.
  const folded = board.columns[column].length === 0 && (column === "draft" || column === "merging");
  return (
    <section
      aria-label={t(column)}
      data-column={column}
      className={clsx(
        "relative flex flex-col rounded-xl",
        welcoming ? "bg-accent-soft" : "bg-sunken",
        folded
          ? "w-8 shrink-0 items-center gap-2 py-3"
          : "min-w-48 max-w-88 flex-1 snap-start max-sm:min-w-[82vw]",
      )}
    >
      {folded ? (
        <>
          {refusal ? <Ban className="text-faint" /> : <StateIcon task={{ state: column }} />}
          <h2 className="font-medium text-faint text-sm [writing-mode:vertical-rl]">{t(column)}</h2>
        </>
      ) : (
        <>
          <div className="flex h-10 shrink-0 items-center gap-2 pr-1.5 pl-3">
            <Heading column={column} {...view} />
          </div>
          <Cards column={column} before={before} {...view} />
          {refusal && (
            <div className="absolute inset-0 top-10 z-10 rounded-xl bg-sunken/85 p-1.5">
              <p className="flex gap-2 rounded-lg border bg-raised p-2.5 text-soft text-xs">
                <Ban className="text-faint" />
                {refusal}
              </p>
            </div>
          )}
        </>
      )}
    </section>
  );
}

function Cards({ board, column, before }: ViewProps & { column: Column; before?: string | null }) {
  const tasks = board.columns[column];
  const ids = useMemo(() => tasks.map(({ id }) => id), [tasks]);
  const scroller = useRef<HTMLDivElement>(null);
  // It is by this that the column scrolls when a card is held near its edge.
  const { setNodeRef } = useDroppable({ id: column });
  const list = useVirtualizer({
    count: ids.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => ids[index] ?? index, [ids]),
    estimateSize: () => 84,
    rangeExtractor: useDrawnRange(ids),
    overscan: 4,
    paddingStart: 4,
  });
  return (
    <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto px-1.5">
      <ul ref={setNodeRef} className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ key, index, start }) => (
          <li
            key={key}
            ref={list.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={ids.length}
            className="absolute inset-x-0 pb-1.5"
            style={{ top: start }}
          >
            {before === key && <DropLine className="-top-1" />}
            <Card task={tasks[index] as Task} entry={index === list.range?.startIndex} />
            {before === null && index === ids.length - 1 && <DropLine className="bottom-0.5" />}
          </li>
        ))}
      </ul>
      {ids.length === 0 && <p className="px-1.5 text-faint text-xs">{t(`empty_${column}`)}</p>}
      {column === "closed" && <OlderButton board={board} />}
    </div>
  );
}

const Card = memo(function Card({ task, entry }: { task: Task; entry: boolean }) {
  return (
    <Item
      task={task}
      entry={entry}
      className={clsx(
        "rounded-lg border bg-raised shadow-card",
        task.halted ? "border-danger/50" : "hover:border-line-strong",
      )}
      linkClass="flex flex-col gap-1 px-2.5 py-2"
      controlsClass="top-1.25 right-1.5 touch:-top-1 touch:right-0"
    >
      <span className="flex h-4.5 items-center gap-2 pr-6 touch:pr-20 text-faint text-xs">
        <span className="shrink-0">{taskName(task)}</span>
        <WhereItStands task={task} />
      </span>
      <span
        className={clsx(
          "wrap-anywhere line-clamp-3 font-medium text-sm",
          task.state === "closed" && "text-soft",
        )}
      >
        {task.title}
      </span>
      <WaitNote task={task} />
      <Chips task={task} className="mt-0.5 flex-wrap" />
    </Item>
  );
});
