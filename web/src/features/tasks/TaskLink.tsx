import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import type { Task } from "@/api";
import { AssigneeFace, useAssigneeName } from "./chips";
import { taskName, useTask } from "./state";
import { t } from "./strings";
import { StateIcon, WaitNote } from "./TaskState";

/** A task's state, number and title, for a line of a list. */
export function TaskLine({ task }: { task: Task }) {
  return (
    <>
      <StateIcon task={task} labelled />
      <span className="shrink-0 text-faint">{taskName(task)}</span>
      <span className="truncate">{task.title}</span>
    </>
  );
}

/** A live link to the task with this id. */
export function TaskLink({ task: id, className }: { task: string; className?: string }) {
  const { data: task, error } = useTask(id);
  const look = clsx("inline-flex min-w-0 max-w-full items-center gap-1.5 align-bottom", className);
  if (task)
    return (
      <Link
        to="/tasks/$task"
        params={{ task: task.id }}
        className={clsx(look, "reach rounded hover:underline")}
      >
        <TaskLine task={task} />
      </Link>
    );
  return (
    <span className={clsx(look, "text-faint")}>
      {error?.status === 404 && <Lock />}
      {error ? t(error.status === 404 ? "hidden" : "unloaded") : "…"}
    </span>
  );
}

/** A compact row that opens the task. `children` go at its end. */
export function TaskRow({ task, children }: { task: Task; children?: ReactNode }) {
  const name = useAssigneeName(task);
  return (
    <div className="flex h-8 touch:h-11 min-w-0 items-center gap-2 rounded-md px-2 text-sm hover:bg-hover">
      <Link
        to="/tasks/$task"
        params={{ task: task.id }}
        className="flex h-full min-w-0 flex-1 items-center gap-2 rounded"
      >
        <TaskLine task={task} />
      </Link>
      <WaitNote task={task} className="max-w-[35%] *:line-clamp-1" />
      <span role="img" aria-label={name} title={name}>
        <AssigneeFace task={task} />
      </span>
      {children}
    </div>
  );
}
