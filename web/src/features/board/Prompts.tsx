import { useNavigate } from "@tanstack/react-router";
import {
  Ban,
  CalendarDays,
  CornerLeftUp,
  Link,
  ListPlus,
  type LucideIcon,
  Network,
  RotateCw,
  Share2,
  SignalHigh,
  Tag,
  UserRound,
  Workflow,
} from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { call, type Task } from "@/api";
import { myHandle } from "@/features/roster";
import {
  CHOICES,
  Chooser,
  changeTask,
  type FieldName,
  rememberTask,
  StateIcon,
  startNewTask,
  startSharing,
  TaskLine,
  taskName,
} from "@/features/tasks";
import { matching } from "@/lib/matching";
import { ConfirmDialog, copyText, Kbd, Modal, ModalTitle, toastRefusal } from "@/ui";
import { COLUMNS, columnOf } from "./columns";
import { type Move, meaningOf } from "./moves";
import { makeMove } from "./moving";
import { focusCard, prompt, useScreen } from "./screen";
import { t } from "./strings";
import type { Board } from "./useBoard";

const close = () => useScreen.setState({ prompt: undefined });

/** What a card's keys and buttons open. */
export function Prompts({ board }: { board: Board }) {
  const asked = useScreen((screen) => screen.prompt);
  const task =
    asked &&
    Object.values(board.columns)
      .flat()
      .find(({ id }) => id === asked.task);
  // An edit can take its card out of the filters.
  useEffect(() => {
    if (!task) close();
  }, [task]);
  useEffect(() => close, []);
  if (!asked || !task) return null;

  const name = taskName(task);
  if (asked.name === "stopAndFinish" || asked.name === "cancel") {
    const outcome = asked.name === "cancel" ? "cancelled" : "done";
    return (
      <ConfirmDialog
        danger
        title={t(`${asked.name}Title`, { name })}
        description={t("closeHint")}
        action={t(asked.name === "cancel" ? "cancel" : "move_stopAndFinish")}
        cancel={t("keepOpen")}
        onConfirm={() => call("worklist_close", { task: task.id, outcome }).then(rememberTask)}
        onClose={close}
      />
    );
  }
  const Choices = asked.name === "actions" ? undefined : CHOICES[asked.name];
  return (
    <Modal
      key={asked.name}
      onClose={close}
      aria-describedby={undefined}
      className="floating fixed inset-x-2 top-2 mx-auto flex max-w-md flex-col rounded-xl sm:top-[14dvh]"
    >
      <ModalTitle className="flex items-center gap-1.5 px-3.5 pt-3 pb-1 text-sm text-soft">
        <TaskLine task={task} />
      </ModalTitle>
      {Choices ? (
        <Choices task={task} onChange={(change) => changeTask(task, change)} onDone={close} />
      ) : (
        <Actions task={task} />
      )}
    </Modal>
  );
}

const FIELDS: [Exclude<FieldName, "project">, LucideIcon, string?][] = [
  ["assignee", UserRound, "A"],
  ["priority", SignalHigh, "P"],
  ["labels", Tag, "L"],
  ["due", CalendarDays, "D"],
  ["dependsOn", Workflow],
  ["parent", CornerLeftUp],
];

function Actions({ task }: { task: Task }) {
  const [query, setQuery] = useState("");
  const navigate = useNavigate();
  const { plan } = task;
  const action = (icon: ReactNode, name: string, run: () => void, key?: string) => ({
    name,
    pick() {
      close();
      run();
    },
    look: (
      <>
        <span className="text-faint">{icon}</span>
        <span className="flex-1 truncate">{name}</span>
        {key && (
          <span className="-mr-6 touch:hidden">
            <Kbd>{key}</Kbd>
          </span>
        )}
      </>
    ),
  });
  const moves = new Map<Move, Task["state"]>();
  // Onward first, since that is where most cards go.
  const here = COLUMNS.indexOf(columnOf(task));
  for (const column of [...COLUMNS.slice(here + 1), ...COLUMNS.slice(0, here).reverse()]) {
    const { move } = meaningOf(task, column, myHandle());
    if (move && move !== "retry" && !moves.has(move)) moves.set(move, column);
  }
  const retry = () => call("dispatch_retry", { task: task.id }).then(rememberTask, toastRefusal);
  const actions = [
    ...(task.halted ? [action(<RotateCw />, t("move_retry"), retry)] : []),
    ...[...moves].map(([move, state]) =>
      action(<StateIcon task={{ state }} />, t(`move_${move}`), () => {
        makeMove(task, move);
        focusCard(task);
      }),
    ),
    ...FIELDS.map(([field, Icon, key]) =>
      action(<Icon />, t(`set_${field}`), () => prompt(field, task), key),
    ),
    action(<ListPlus />, t("addSubtask"), () => startNewTask({ parent: task.id })),
    ...(plan
      ? [action(<Network />, t("openPlan"), () => navigate({ to: "/plans/$plan", params: { plan } }))]
      : []),
    action(<Share2 />, t("share"), () => startSharing(task)),
    action(<Link />, t("copyLink"), () => copyText(`${location.origin}/tasks/${task.id}`)),
    ...(task.state === "closed" ? [] : [action(<Ban />, t("cancel"), () => prompt("cancel", task))]),
  ];
  return (
    <Chooser
      label={t("whatToDo")}
      query={query}
      onQuery={setQuery}
      choices={matching(actions, query.trim(), ({ name }) => [name])}
    />
  );
}
