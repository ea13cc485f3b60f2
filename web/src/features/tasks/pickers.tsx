import clsx from "clsx";
import { CalendarDays, CornerLeftUp, FolderGit2, Tag, Workflow } from "lucide-react";
import { type ComponentType, type ReactNode, useState } from "react";
import type { Task } from "@/api";
import { useProject } from "@/features/projects";
import { Popover } from "@/ui";
import { changeTask } from "./changes";
import { AssigneeFace, LabelDot, PriorityIcon, useAssigneeName } from "./chips";
import {
  AssigneeChoices,
  type ChoicesProps,
  DependencyChoices,
  DueChoices,
  type Fields,
  KnownTask,
  LabelChoices,
  ParentChoices,
  PriorityChoices,
  ProjectChoices,
} from "./choices";
import { t } from "./strings";
import { dueInWords, priorityInWords } from "./words";

export const CHOICES = {
  assignee: AssigneeChoices,
  priority: PriorityChoices,
  labels: LabelChoices,
  due: DueChoices,
  dependsOn: DependencyChoices,
  parent: ParentChoices,
  project: ProjectChoices,
} satisfies Record<string, ComponentType<ChoicesProps>>;
export type FieldName = keyof typeof CHOICES;

/** Given a task, a picker saves each change. Given `onChange`, it edits fields that are not a task yet. */
type PickerProps = (
  | { task: Task; onChange?: undefined }
  | { task: Fields; onChange: ChoicesProps["onChange"] }
) & {
  /** With no border until it is pointed at, for a column of fields. */
  quiet?: boolean;
  disabled?: boolean;
  className?: string;
};

function Picker({ name, children, ...props }: PickerProps & { name: FieldName; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  const Choices = CHOICES[name];
  const trigger = (
    <button
      type="button"
      disabled={props.disabled}
      className={clsx(
        "reach inline-flex h-7 touch:h-9 min-w-0 max-w-full items-center gap-1.5 whitespace-nowrap rounded-md px-2 text-sm enabled:hover:bg-active aria-expanded:bg-active [&>.lucide]:text-faint",
        !props.quiet && "border border-line-strong",
        props.className,
      )}
    >
      <span className="sr-only">{t(name)}: </span>
      {children}
    </button>
  );
  return (
    <Popover
      trigger={trigger}
      label={t(name)}
      open={open}
      onOpenChange={setOpen}
      className={name === "due" || name === "priority" ? "w-60" : "w-84"}
    >
      <Choices
        task={props.task}
        onChange={(change) => (props.onChange ? props.onChange(change) : changeTask(props.task, change))}
        onDone={() => setOpen(false)}
      />
    </Popover>
  );
}

const Unset = ({ children }: { children: string }) => <span className="text-faint">{children}</span>;

export function AssigneePicker(props: PickerProps) {
  return (
    <Picker name="assignee" {...props}>
      <AssigneeFace task={props.task} size={16} />
      <span className="truncate">{useAssigneeName(props.task)}</span>
    </Picker>
  );
}

export function PriorityPicker(props: PickerProps) {
  const { priority } = props.task;
  return (
    <Picker name="priority" {...props}>
      <PriorityIcon priority={priority} />
      {priorityInWords(priority)} <span className="text-faint tabular-nums">{priority}</span>
    </Picker>
  );
}

export function LabelsPicker(props: PickerProps) {
  const { labels } = props.task;
  return (
    <Picker name="labels" {...props}>
      {labels.length === 0 ? (
        <Tag />
      ) : (
        labels.slice(0, 3).map((label) => <LabelDot key={label} label={label} />)
      )}
      {labels.length === 0 ? (
        <Unset>{t("addLabels")}</Unset>
      ) : (
        <span className="truncate">{labels.join(", ")}</span>
      )}
    </Picker>
  );
}

export function DuePicker(props: PickerProps) {
  const { due } = props.task;
  return (
    <Picker name="due" {...props}>
      <CalendarDays />
      {due ? dueInWords(due) : <Unset>{t("noDue")}</Unset>}
    </Picker>
  );
}

export function DependenciesPicker(props: PickerProps) {
  const count = props.task.depends_on.length;
  return (
    <Picker name="dependsOn" {...props}>
      <Workflow />
      {count ? t("dependencies", { count }) : <Unset>{t("addDependency")}</Unset>}
    </Picker>
  );
}

export function TaskProjectPicker(props: PickerProps) {
  const project = useProject(props.task.project);
  return (
    <Picker name="project" {...props}>
      <FolderGit2 />
      {project ? <span className="truncate">{project.name}</span> : <Unset>{t("noProject")}</Unset>}
    </Picker>
  );
}

export function ParentPicker(props: PickerProps) {
  const { parent } = props.task;
  return (
    <Picker name="parent" {...props}>
      {parent ? (
        <KnownTask id={parent} />
      ) : (
        <>
          <CornerLeftUp />
          <Unset>{t("noParent")}</Unset>
        </>
      )}
    </Picker>
  );
}
