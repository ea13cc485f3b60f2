// What a card and a row have in common.
import { useDraggable } from "@dnd-kit/core";
import { Link } from "@tanstack/react-router";
import { defaultRangeExtractor, type Range } from "@tanstack/react-virtual";
import clsx from "clsx";
import { Ellipsis, FolderGit2, ListChecks, Workflow } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useRef } from "react";
import type { Task } from "@/api";
import { usePlanTitle } from "@/features/plans/state";
import { useProject, useProjects } from "@/features/projects";
import {
  AssigneeFace,
  Chip,
  DEFAULT_PRIORITY,
  DueChip,
  LabelChip,
  PriorityChip,
  taskName,
  useAssigneeName,
  useIsWorking,
} from "@/features/tasks";
import { isTouchScreen } from "@/lib/keys";
import { columnOf } from "./columns";
import { useDraggedId } from "./Dragging";
import { prompt, useScreen } from "./screen";
import { t } from "./strings";

const MOST_LABELS = 3;

interface ItemProps {
  task: Task;
  /** Tab stops here, and the arrows go on. */
  entry: boolean;
  className: string;
  linkClass: string;
  controlsClass: string;
  children: ReactNode;
}

export function Item({ task, entry, className, linkClass, controlsClass, children }: ItemProps) {
  const link = useRef<HTMLAnchorElement>(null);
  const { setNodeRef, listeners, isDragging } = useDraggable({ id: task.id });
  const current = useScreen(({ cursor }) => cursor === task.id);
  const seeking = useScreen(({ cursor, seeking }) => seeking && cursor === task.id);
  const assignee = useAssigneeName(task);
  const working = useIsWorking(task);

  useEffect(() => {
    if (seeking) {
      if (!document.activeElement?.matches("input, textarea")) link.current?.focus({ preventScroll: true });
      link.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
      useScreen.setState({ seeking: false });
    } else if (current && document.activeElement === document.body) {
      // It was drawn anew in another column.
      link.current?.focus({ preventScroll: true });
    }
  }, [current, seeking]);

  return (
    <div
      ref={setNodeRef}
      {...listeners}
      data-task={task.id}
      data-column={columnOf(task)}
      className={clsx(
        "group/item relative touch-manipulation select-none",
        isDragging && "opacity-40",
        className,
      )}
    >
      <Link
        ref={link}
        to="/tasks/$task"
        params={{ task: task.id }}
        draggable={false}
        tabIndex={entry || current ? 0 : -1}
        onFocus={() => useScreen.setState({ cursor: task.id })}
        onContextMenu={(event) => {
          event.preventDefault();
          // A finger that rests on it is picking it up.
          if (!isTouchScreen()) prompt("actions", task);
        }}
        className={clsx(
          "scroll-m-10 rounded-[inherit] -outline-offset-1 [-webkit-touch-callout:none]",
          linkClass,
        )}
      >
        {children}
        <span className="sr-only">{assignee}</span>
      </Link>
      <div className={clsx("absolute flex items-center", controlsClass)}>
        <button
          type="button"
          tabIndex={-1}
          aria-label={t("actionsFor", { name: taskName(task) })}
          onClick={() => prompt("actions", task)}
          className="grid size-6 touch:size-11 place-items-center rounded text-faint opacity-0 touch:opacity-100 hover:bg-active group-focus-within/item:opacity-100 group-hover/item:opacity-100"
        >
          <Ellipsis />
        </button>
        <button
          type="button"
          tabIndex={-1}
          aria-label={t("assigneeOf", { name: taskName(task), assignee })}
          title={assignee}
          onClick={() => prompt("assignee", task)}
          className="relative grid size-6 touch:size-11 place-items-center rounded hover:bg-active"
        >
          <AssigneeFace task={task} />
          {working && (
            <span className="absolute size-6 animate-pulse rounded-lg border-[1.5px] border-accent" />
          )}
        </button>
      </div>
    </div>
  );
}

/** Only what is set, and the priority only when it is not the usual one. */
export function Chips({ task, className }: { task: Task; className: string }) {
  const project = useProject(task.project);
  const planSaysIt = useProjects().length === 1 && task.plan;
  const { priority, labels, subtasks, subtasks_done } = task;
  const progress = t("subtasksDone", { done: subtasks_done, total: subtasks });
  return (
    <span className={clsx("flex gap-1 empty:hidden", className)}>
      {priority !== DEFAULT_PRIORITY && <PriorityChip priority={priority} />}
      <DueChip task={task} />
      {subtasks > 0 && (
        <Chip role="img" aria-label={progress} title={progress} className="shrink-0 tabular-nums">
          <ListChecks />
          {subtasks_done}/{subtasks}
        </Chip>
      )}
      {labels.slice(0, MOST_LABELS).map((label) => (
        <LabelChip key={label} label={label} />
      ))}
      {labels.length > MOST_LABELS && (
        <Chip title={labels.slice(MOST_LABELS).join(", ")}>+{labels.length - MOST_LABELS}</Chip>
      )}
      {task.plan && <PlanChip plan={task.plan} />}
      {project && !planSaysIt && (
        <Chip>
          <FolderGit2 />
          <span className="truncate">{project.name}</span>
        </Chip>
      )}
    </span>
  );
}

function PlanChip({ plan }: { plan: string }) {
  const title = usePlanTitle(plan);
  return (
    <Chip title={title}>
      <Workflow className="shrink-0" />
      <span className="truncate">{title}</span>
    </Chip>
  );
}

/** Besides those in sight, the card with the focus and the one that is held stay drawn. */
export function useDrawnRange(ids: string[]) {
  const cursor = useScreen(({ cursor }) => ids.indexOf(cursor ?? ""));
  const dragged = ids.indexOf(useDraggedId() ?? "");
  return useCallback(
    (range: Range) =>
      [...new Set([...defaultRangeExtractor(range), cursor, dragged])]
        .filter((index) => index >= 0)
        .sort((a, b) => a - b),
    [cursor, dragged],
  );
}

export const DropLine = ({ className }: { className: string }) => (
  <span
    className={clsx("pointer-events-none absolute inset-x-0 z-10 h-0.5 rounded-full bg-accent", className)}
  />
);
