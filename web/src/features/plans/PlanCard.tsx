import { Link } from "@tanstack/react-router";
import { Workflow } from "lucide-react";
import type { Message, Task } from "@/api";
import { DocumentLink } from "@/features/documents/links";
import { AssigneeFace, TaskLine, useAssigneeName, WaitNote } from "@/features/tasks";
import { buttonClass, RefusalNotice } from "@/ui";
import { Deciding } from "./Deciding";
import { inRunningOrder } from "./graph";
import { Decision, PlanBadge } from "./Standing";
import { hasEnded, usePlan } from "./state";
import { t } from "./strings";
import { after } from "./TaskSummary";

const MOST_ROWS = 6;

export function PlanCard({ message }: { message: Message }) {
  const { plan: id = "", title } = message.notice?.values ?? {};
  const { plan, tasks, error, refetch } = usePlan(id);
  const page = { to: "/plans/$plan", params: { plan: id } } as const;
  const rows = plan?.state === "rejected" ? [] : inRunningOrder(tasks);
  return (
    <section aria-label={t("plan")} className="my-1 max-w-xl rounded-lg border bg-raised shadow-card">
      <div className="flex items-center gap-2 px-3 pt-2.5 pb-1.5">
        <Workflow className="text-accent" />
        <Link {...page} className="min-w-0 truncate touch:-my-3 touch:py-3 font-semibold hover:underline">
          {plan?.title ?? title}
        </Link>
        <span className="ml-auto flex">{plan && <PlanBadge plan={plan} tasks={tasks} />}</span>
      </div>
      <RefusalNotice error={error} onRetry={refetch} className="mx-3 mb-2" />
      <ul className="px-1 pb-1">
        {rows.slice(0, MOST_ROWS).map((task) => (
          <li key={task.id}>
            <Line task={task} tasks={tasks} />
          </li>
        ))}
      </ul>
      {rows.length > MOST_ROWS && (
        <p className="px-3 pb-2 text-faint text-xs">{t("moreTasks", { count: rows.length - MOST_ROWS })}</p>
      )}
      {plan?.document && plan.state !== "rejected" && (
        <p className="wrap-anywhere px-3 pb-2.5 text-sm">
          <span className="mr-1 text-faint">{t("interfaces")}</span> <DocumentLink id={plan.document} />
        </p>
      )}
      <div className="flex flex-wrap items-center justify-between gap-1.5 border-t py-2 pr-2 pl-3">
        {plan?.state === "proposed" ? (
          <Deciding plan={plan} />
        ) : (
          <p className="wrap-anywhere min-w-0 flex-1 text-faint text-sm">
            {plan && <Decision plan={plan} />}
          </p>
        )}
        <Link {...page} className={buttonClass({ variant: "ghost", size: "sm" })}>
          {t(plan && hasEnded(plan, tasks) ? "seeReport" : "openPlan")}
        </Link>
      </div>
    </section>
  );
}

/** To wait for another task of the plan is no trouble, and so is said quietly. */
function Line({ task, tasks }: { task: Task; tasks: Task[] }) {
  const name = useAssigneeName(task);
  const waitsFor = !task.halted && after(task.blocked_by, tasks);
  return (
    <Link
      to="/tasks/$task"
      params={{ task: task.id }}
      className="flex h-8 touch:h-11 items-center gap-2 rounded-md px-2 text-sm hover:bg-hover"
    >
      <TaskLine task={task} />
      <span className="ml-auto flex max-w-[35%] shrink-0 text-faint text-xs">
        {waitsFor ? <span className="truncate">{waitsFor}</span> : <WaitNote task={task} />}
      </span>
      <span role="img" aria-label={name} title={name}>
        <AssigneeFace task={task} />
      </span>
    </Link>
  );
}
