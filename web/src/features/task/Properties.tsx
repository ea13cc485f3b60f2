import { Link } from "@tanstack/react-router";
import { Paperclip, Plus, X } from "lucide-react";
import { useRef, useState } from "react";
import { relayedFileUrl, type Task, type TaskRecord, upload, useVerb } from "@/api";
import { useProject } from "@/features/projects";
import { useRoom } from "@/features/rooms";
import {
  changeTask,
  DependenciesPicker,
  EVERY_STATE,
  ParentPicker,
  startNewTask,
  TaskLink,
  TaskProjectPicker,
  TaskRow,
  useTasks,
} from "@/features/tasks";
import { formatBytes, formatList } from "@/i18n/format";
import { Button, CopyButton, IconButton, Section, toastRefusal } from "@/ui";
import { Editable, itemsIn } from "./Editable";
import { Fact, Facts, Unset } from "./parts";
import { t } from "./strings";
import { nameOf } from "./words";

const ADD = "-ml-2.5 font-normal! text-faint!";

export function Properties({ task, record: { claims, dependants } }: { task: Task; record: TaskRecord }) {
  const project = useProject(task.project);
  const room = useRoom(task.id);
  const subtasks = useTasks({ parent: task.id, states: EVERY_STATE }).tasks;
  const frozen = task.state === "merging" || task.state === "closed";
  return (
    <Section title={t("details")}>
      <Facts>
        <Fact name={t("project")}>
          {frozen || claims.length > 0 ? (
            project ? (
              <Link to="/projects" search={{ project: project.id }} className="link reach">
                {project.name}
              </Link>
            ) : (
              <Unset>{t("none")}</Unset>
            )
          ) : (
            <TaskProjectPicker quiet task={task} className="-ml-2" />
          )}
        </Fact>
        {project && task.outcome !== "done" && (
          <Fact name={t("branch")}>
            <span className="flex items-center gap-1">
              <code className="font-mono text-xs">{task.branch}</code>
              <CopyButton text={task.branch} label={t("copyBranch")} />
            </span>
          </Fact>
        )}
        {task.plan && (
          <Fact name={t("plan")}>
            <PlanLink plan={task.plan} />
          </Fact>
        )}
        <Fact name={t("files")}>
          <Editable
            label={t("files")}
            value={task.files.join("\n")}
            hint={t("filesHint")}
            disabled={frozen}
            onSave={(text) => changeTask(task, { files: itemsIn(text) })}
          >
            {task.files.length === 0 && <Unset>{t("none")}</Unset>}
            {task.files.map((file) => (
              <code key={file} className="block font-mono text-xs leading-5">
                {file}
              </code>
            ))}
          </Editable>
        </Fact>
        <Fact name={t("capabilities")}>
          <Editable
            oneLine
            label={t("capabilities")}
            value={task.capabilities.join(", ")}
            hint={t("capabilitiesHint")}
            onSave={(text) => changeTask(task, { capabilities: itemsIn(text, /[,，、]/) })}
          >
            {task.capabilities.join(", ") || <Unset>{t("none")}</Unset>}
          </Editable>
        </Fact>
        <Fact name={t("dependsOn")}>
          <Links tasks={task.depends_on} />
          <DependenciesPicker quiet task={task} className="-ml-2" />
        </Fact>
        {dependants.length > 0 && (
          <Fact name={t("neededBy")}>
            <Links tasks={dependants} />
          </Fact>
        )}
        <Fact name={t("parent")}>
          <span className="flex items-center gap-1">
            <ParentPicker quiet task={task} className="-ml-2" />
            {task.parent && (
              <Link to="/tasks/$task" params={{ task: task.parent }} className="link reach shrink-0">
                {t("openParent")}
              </Link>
            )}
          </span>
        </Fact>
        <Fact name={t("subtasks")}>
          <div className="-mx-2">
            {subtasks.map((subtask) => (
              <TaskRow key={subtask.id} task={subtask} />
            ))}
          </div>
          <Button
            size="sm"
            variant="ghost"
            icon={Plus}
            onClick={() => startNewTask({ parent: task.id })}
            className={ADD}
          >
            {t("addSubtask")}
          </Button>
        </Fact>
        {room?.private && (
          <Fact name={t("seenBy")}>
            <p className="py-1">{formatList(room.members.map(nameOf))}</p>
          </Fact>
        )}
        <Fact name={t("attachments")}>
          <Attached task={task} frozen={frozen} />
        </Fact>
      </Facts>
    </Section>
  );
}

const Links = ({ tasks }: { tasks: string[] }) =>
  tasks.map((task) => (
    <p key={task} className="py-1">
      <TaskLink task={task} />
    </p>
  ));

function PlanLink({ plan }: { plan: string }) {
  const { data, error } = useVerb("plan_get", { plan });
  if (!data) return <Unset>{error ? t("inPrivate") : "…"}</Unset>;
  return (
    <Link to="/plans/$plan" params={{ plan }} className="link reach">
      {data.title}
    </Link>
  );
}

function Attached({ task, frozen }: { task: Task; frozen: boolean }) {
  const chooser = useRef<HTMLInputElement>(null);
  const [busy, setBusy] = useState(false);
  const ids = task.attachments.map(({ id }) => id);

  async function add(files: File[]) {
    const added = await Promise.all(files.map((file) => upload(file)));
    await changeTask(task, { attachments: [...ids, ...added.map(({ id }) => id)] });
  }

  return (
    <>
      {task.attachments.map(({ id, name, size }) => (
        <p key={id} className="flex min-h-7 items-center gap-2">
          <a href={relayedFileUrl(id)} download={name} className="link truncate">
            {name}
          </a>
          <span className="shrink-0 text-faint text-xs">{formatBytes(size)}</span>
          {!frozen && (
            <IconButton
              icon={X}
              size="sm"
              label={t("detach", { name })}
              disabled={busy}
              onClick={() => changeTask(task, { attachments: ids.filter((each) => each !== id) })}
            />
          )}
        </p>
      ))}
      {frozen ? (
        ids.length === 0 && <Unset>{t("none")}</Unset>
      ) : (
        <Button
          size="sm"
          variant="ghost"
          icon={Paperclip}
          busy={busy}
          onClick={() => chooser.current?.click()}
          className={ADD}
        >
          {t("attach")}
        </Button>
      )}
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={async ({ target }) => {
          const files = [...(target.files ?? [])];
          target.value = "";
          setBusy(true);
          await add(files).catch(toastRefusal);
          setBusy(false);
        }}
      />
    </>
  );
}
