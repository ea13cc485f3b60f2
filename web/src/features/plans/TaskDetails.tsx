import { Link } from "@tanstack/react-router";
import { ArrowUpRight, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call, type Plan, type Task } from "@/api";
import { Markdown } from "@/features/markdown";
import {
  AssigneePicker,
  PriorityPicker,
  rememberTask,
  TaskLink,
  taskName,
  useTask,
  WaitNote,
} from "@/features/tasks";
import { formatList } from "@/i18n/format";
import { Badge, Button, buttonClass, ConfirmDialog, IconButton } from "@/ui";
import { setDependency } from "./dependencies";
import { downstreamOf, sharing } from "./graph";
import { isEditable, isUnstarted } from "./state";
import { t } from "./strings";
import { TaskDialog } from "./TaskDialog";

export function TaskDetails({ plan, task, tasks }: { plan: Plan; task: Task; tasks: Task[] }) {
  const whole = useTask(task.id).data;
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const close = () => setDialog(undefined);
  const { description } = whole ?? task;
  const editable = isEditable(task);
  return (
    <div className="flex flex-col gap-4 text-sm">
      <div className="flex flex-wrap gap-1.5">
        <AssigneePicker task={task} disabled={!editable || task.state === "delivered"} />
        <PriorityPicker task={task} disabled={!editable} />
      </div>
      {task.state !== "draft" && <WaitNote task={task} full />}
      {description && <Markdown text={description} />}
      {task.criteria.length > 0 && (
        <Part title={t("criteria")}>
          <ul className="wrap-anywhere list-disc pl-4 marker:text-faint">
            {[...new Set(task.criteria)].map((criterion) => (
              <li key={criterion}>{criterion}</li>
            ))}
          </ul>
        </Part>
      )}
      {task.files.length > 0 && (
        <Part title={t("files")}>
          <ul className="flex flex-col gap-1">
            {task.files.map((file) => {
              const others = sharing(tasks, task, file).map(taskName);
              return (
                <li key={file}>
                  <code className="wrap-anywhere font-mono text-xs">{file}</code>
                  {others.length > 0 && (
                    <p className="text-warn text-xs">{t("alsoIn", { tasks: formatList(others) })}</p>
                  )}
                </li>
              );
            })}
          </ul>
        </Part>
      )}
      {task.capabilities.length > 0 && (
        <Part title={t("capabilities")}>
          <p className="flex flex-wrap gap-1">
            {task.capabilities.map((each) => (
              <Badge key={each}>{each}</Badge>
            ))}
          </p>
        </Part>
      )}
      <Dependencies task={task} tasks={tasks} />
      <div className="flex flex-wrap gap-1.5">
        {editable && (
          <Button size="sm" icon={Pencil} disabled={!whole} onClick={() => setDialog("edit")}>
            {t("edit")}
          </Button>
        )}
        <Link to="/tasks/$task" params={{ task: task.id }} className={buttonClass({ size: "sm" })}>
          <ArrowUpRight />
          {t("openTask")}
        </Link>
        {editable && (
          <IconButton
            icon={Trash2}
            label={t("remove")}
            onClick={() => setDialog("remove")}
            className="ml-auto"
          />
        )}
      </div>
      {dialog === "edit" && whole && <TaskDialog plan={plan} task={whole} onClose={close} />}
      {dialog === "remove" && (
        <ConfirmDialog
          danger
          title={t("removeTitle", { task: taskName(task) })}
          description={t(task.state === "draft" ? "removeDraftHint" : "removeHint")}
          action={t("remove")}
          onConfirm={() => call("worklist_close", { task: task.id }).then(rememberTask)}
          onClose={close}
        />
      )}
    </div>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium text-faint text-xs">{title}</legend>
      {children}
    </fieldset>
  );
}

function Dependencies({ task, tasks }: { task: Task; tasks: Task[] }) {
  const [unsaved, setUnsaved] = useState<Record<string, boolean | undefined>>({});
  const later = downstreamOf(tasks, task.id);
  // By number, so that ticking one does not move the rest.
  const offered = isUnstarted(task)
    ? tasks.filter(({ id }) => !later.has(id)).sort((a, b) => a.number - b.number)
    : [];
  const fixed = task.depends_on.filter((id) => !offered.some((each) => each.id === id));
  if (offered.length + fixed.length === 0) return null;

  async function tick(needed: string, on: boolean) {
    setUnsaved((old) => ({ ...old, [needed]: on }));
    await setDependency(task, needed, on);
    setUnsaved((old) => (old[needed] === on ? { ...old, [needed]: undefined } : old));
  }

  return (
    <Part title={t("startsAfter")}>
      {offered.map((other) => (
        <label key={other.id} className="flex h-7 touch:h-11 items-center gap-2">
          <input
            type="checkbox"
            checked={unsaved[other.id] ?? task.depends_on.includes(other.id)}
            onChange={({ target }) => tick(other.id, target.checked)}
            className="size-3.5 shrink-0 accent-accent"
          />
          <span className="shrink-0 text-faint tabular-nums">{taskName(other)}</span>
          <span className="truncate">{other.title}</span>
        </label>
      ))}
      {fixed.map((id) => (
        <p key={id} className="py-1">
          <TaskLink task={id} />
        </p>
      ))}
    </Part>
  );
}
