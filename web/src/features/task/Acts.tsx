import { Link } from "@tanstack/react-router";
import { PackageCheck, PenLine, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call, type Delivery, type Task, type TaskRecord } from "@/api";
import { useUnaddedCount } from "@/features/diff/drafts";
import { Markdown } from "@/features/markdown";
import { useOffer } from "@/features/navigation/offers";
import { myHandle } from "@/features/roster";
import { changeTask, ObstacleLink, startDelivery, TextDialog, taskName } from "@/features/tasks";
import type { InBoth } from "@/i18n";
import { useOpenPanel } from "@/lib/panels";
import { Button, buttonClass, ConfirmDialog, Notice, toastRefusal } from "@/ui";
import { claim, move } from "./acting";
import { findingsOn, questionOf } from "./record";
import { t } from "./strings";

const TOO_LATE_TO_RETURN: string[] = ["landing", "landed"];

interface ActsProps {
  record: TaskRecord;
  /** The one on show, which is the one that may be accepted. */
  delivery: Delivery | undefined;
  showsChanges: boolean;
}

/** What a person can do next, the likeliest last. */
export function Acts({ record, delivery, showsChanges }: ActsProps) {
  const { task, turns } = record;
  const { id, state, stage, assignee, halted } = task;
  const openPanel = useOpenPanel();
  const me = myHandle();
  const live = turns.findLast(({ ended_at }) => !ended_at);
  const watch = live && <Button onClick={() => openPanel({ turn: live.id })}>{t("watch")}</Button>;
  const mayDeliver = assignee === me && (state === "active" || state === "on_hold");
  useOffer(mayDeliver && { names: t.inBoth("deliver"), icon: PackageCheck, run: () => startDelivery(task) });
  const retry = halted && (
    <Act names={t.inBoth("retry")} primary run={() => move("dispatch_retry", { task: id })} />
  );

  switch (state) {
    case "draft":
      return task.plan ? (
        <Link to="/plans/$plan" params={{ plan: task.plan }} className={buttonClass({ variant: "primary" })}>
          {t("openPlan")}
        </Link>
      ) : (
        <Act names={t.inBoth("send")} primary run={() => move("dispatch_send", { task: id })} />
      );
    case "open":
      return (
        <>
          {!assignee && !task.for_crew && (
            <Act names={t.inBoth("toCrew")} run={() => changeTask(task, { for_crew: true })} />
          )}
          {(assignee ?? me) === me && task.blocked_by.length === 0 && (
            <Act names={t.inBoth("claim")} primary={!halted} run={() => claim(id)} />
          )}
          {retry}
        </>
      );
    case "active":
    case "on_hold":
      return assignee === me ? (
        <>
          <Writing
            kind="release"
            optional
            task={task}
            send={(reason) => move("dispatch_release", { task: id, reason })}
          />
          {state === "active" && (
            <Writing
              kind="ask"
              task={task}
              send={(question) => move("dispatch_ask", { task: id, question })}
            />
          )}
          <Button variant="primary" onClick={() => startDelivery(task)}>
            {t("deliver")}
          </Button>
        </>
      ) : (
        <>
          <Act names={t.inBoth("takeOver")} run={() => changeTask(task, { assignee: me })} />
          {live && live.agent === assignee && (
            <Act names={t.inBoth("stop")} run={() => call("turn_stop", { turn: live.id })} />
          )}
          {watch}
          {state === "on_hold" && (
            <Writing primary kind="answer" task={task} send={(text) => call("chat_post", { room: id, text })}>
              <div className="order-first border-l-2 pl-3 text-soft">
                <Markdown text={questionOf(record)} />
              </div>
            </Writing>
          )}
        </>
      );
    case "delivered":
    case "merging": {
      if (!delivery) return null;
      const commented = findingsOn(record, record.deliveries.at(-1)?.id ?? "").length > 0;
      return (
        <>
          {watch}
          {delivery.changed && !showsChanges && (
            <Link
              to="/tasks/$task"
              params={{ task: id }}
              search={{ view: "changes" }}
              className={buttonClass()}
            >
              {t("seeChanges")}
            </Link>
          )}
          {(halted || !TOO_LATE_TO_RETURN.includes(stage ?? "")) && (
            <Writing
              kind="sendBack"
              task={task}
              optional={commented}
              send={(reason) =>
                move("dispatch_return", {
                  task: id,
                  reason: commented && !reason.trim() ? t("seeComments") : reason,
                })
              }
            >
              <WhatGoesBack record={record} />
            </Writing>
          )}
          {state === "delivered" && delivery.author !== me && <Accept record={record} delivery={delivery} />}
          <ObstacleLink task={task} />
          {retry}
        </>
      );
    }
    case "closed":
      return <Act names={t.inBoth("reopen")} run={() => move("worklist_reopen", { task: id })} />;
  }
}

function Act({ names, primary, run }: { names: InBoth; primary?: boolean; run: () => Promise<unknown> }) {
  const [busy, setBusy] = useState(false);
  useOffer(!busy && { names, icon: Play, run: () => act({ detail: 1 }) });
  async function act({ detail: clicks }: { detail: number }) {
    // The second click of two would fall on whatever button the first one brought here.
    if (clicks > 1) return;
    setBusy(true);
    await run().catch(toastRefusal);
    setBusy(false);
  }
  return (
    <Button variant={primary ? "primary" : "secondary"} busy={busy} onClick={act}>
      {names[0]}
    </Button>
  );
}

interface WritingProps {
  kind: "ask" | "release" | "answer" | "sendBack";
  task: Task;
  primary?: boolean;
  optional?: boolean;
  send: (text: string) => Promise<unknown>;
  children?: ReactNode;
}

/** An act that takes some words. */
function Writing({ kind, task, primary, optional, send, children }: WritingProps) {
  const [open, setOpen] = useState(false);
  useOffer({ names: t.inBoth(kind), icon: PenLine, run: () => setOpen(true) });
  return (
    <>
      <Button variant={primary ? "primary" : "secondary"} onClick={() => setOpen(true)}>
        {t(kind)}
      </Button>
      {open && (
        <TextDialog
          title={t(`${kind}Title`, { name: taskName(task) })}
          hint={t(`${kind}Hint`)}
          field={t(`${kind}Field`)}
          action={t(kind)}
          optional={optional}
          send={send}
          onClose={() => setOpen(false)}
        >
          {children}
        </TextDialog>
      )}
    </>
  );
}

function Accept({ record, delivery }: { record: TaskRecord; delivery: Delivery }) {
  const { id, stage, halted } = record.task;
  const [asking, setAsking] = useState(false);
  const without_change = delivery.changed === false;
  const names = t.inBoth(without_change ? "closeUnchanged" : stage === "ready" ? "accept" : "acceptNow");
  const accept = () => move("dispatch_accept", { task: id, delivery: delivery.id, without_change });
  const count = findingsOn(record, delivery.id).filter(({ author }) => author === myHandle()).length;
  return (
    <>
      <Act
        names={names}
        primary={stage === "ready" && !halted}
        run={count > 0 ? async () => setAsking(true) : accept}
      />
      {asking && (
        <ConfirmDialog
          title={t("acceptTitle", { name: taskName(record.task) })}
          description={t("acceptHint", { count })}
          action={names[0]}
          onConfirm={accept}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

function WhatGoesBack({ record }: { record: TaskRecord }) {
  const newest = record.deliveries.at(-1)?.id ?? "";
  const count = findingsOn(record, newest).length;
  const unadded = useUnaddedCount(newest);
  return (
    <>
      {count > 0 && <Notice tone="accent">{t("commentsGo", { count })}</Notice>}
      {unadded > 0 && <Notice tone="warn">{t("commentsStay", { count: unadded })}</Notice>}
    </>
  );
}
