import clsx from "clsx";
import type { TaskRecord } from "@/api";
import { Outrun } from "@/features/documents/Followed";
import { Markdown } from "@/features/markdown";
import { useProject } from "@/features/projects";
import { myHandle, useRoster } from "@/features/roster";
import { stateInWords, waitInWords } from "@/features/tasks";
import {
  ApprovalCard,
  PausedActions,
  reasonInWords,
  useOpenRequests,
  usePendingApprovals,
} from "@/features/turns";
import { Prose } from "@/ui/Prose";
import { Acts } from "./Acts";
import { questionOf } from "./record";
import { t } from "./strings";
import { judgementOf } from "./words";

interface BannerProps {
  record: TaskRecord;
  showsChanges: boolean;
  showsComments: boolean;
  /** Of the delivery on show. */
  number: number | undefined;
}

/** Where the task stands, and the next act. */
export function Banner({ record, showsChanges, showsComments, number }: BannerProps) {
  const { task, deliveries } = record;
  const { state, stage, halted } = task;
  const sentence = useSentence(record);
  const question = state === "on_hold" && questionOf(record);
  const approvals = usePendingApprovals().data?.approvals.filter(({ room }) => room === task.id) ?? [];
  const wantsAPerson = stage === "ready" || state === "on_hold" || approvals.length > 0;
  return (
    <section
      aria-label={t("standing")}
      className={clsx(
        "max-h-[45%] shrink-0 overflow-y-auto border-b px-4 py-2.5 md:pr-3 md:pl-5",
        // On a phone the acts are under the thumb.
        "touch:max-md:order-last touch:max-md:border-t touch:max-md:border-b-0 in-data-keyboard:not-focus-within:hidden",
        halted ? "bg-danger-soft" : wantsAPerson ? "bg-accent-soft" : "bg-sunken",
      )}
    >
      <div className="flex min-h-8 flex-wrap items-center gap-x-4 gap-y-2">
        <p role="status" className="wrap-anywhere min-w-0 flex-[1_1_12rem] text-sm text-soft">
          <strong className={clsx("mr-1.5 font-semibold", halted ? "text-danger" : "text-ink")}>
            {halted ? t("halted") : stateInWords(task)}
          </strong>{" "}
          <Prose>{sentence}</Prose>
        </p>
        <div className="flex flex-wrap gap-2 empty:hidden touch:max-sm:grow touch:max-sm:*:grow">
          <Acts
            record={record}
            delivery={deliveries.find((each) => each.number === number) ?? deliveries.at(-1)}
            showsChanges={showsChanges}
          />
        </div>
      </div>
      <Outrun record={record} />
      {question && (
        <div className="mt-1.5 border-accent border-l-2 pl-3">
          <Markdown text={question} />
        </div>
      )}
      {task.request && state !== "closed" && <PausedActions request={task.request} />}
      {!showsComments && approvals.map((approval) => <ApprovalCard key={approval.id} approval={approval} />)}
    </section>
  );
}

function useSentence({ task, deliveries, turns, history }: TaskRecord): string {
  const named = useRoster();
  const branch = useProject(task.project)?.branch ?? "";
  const request = useOpenRequests().data?.requests.find(({ id }) => id === task.request);
  const approvals = usePendingApprovals().data?.approvals ?? [];
  const delivery = deliveries.at(-1);
  const { name } = named(task.assignee ?? "");
  const mine = task.assignee === myHandle();

  /** What keeps an agent that has been asked from working. */
  function heldUp(agent: string | null | undefined) {
    const { name } = named(agent ?? "");
    if (approvals.some(({ room }) => room === task.id)) return t("saysApproval", { name });
    if (turns.some(({ ended_at }) => !ended_at)) return undefined;
    const receipt = request?.receipts.find((each) => each.agent === agent);
    const held = receipt?.state === "waiting" || receipt?.state === "paused";
    return held ? t("saysHeldUp", { name, reason: reasonInWords(receipt.code, receipt.reason) }) : undefined;
  }

  if (task.state === "draft" && !task.waits) return t(task.plan ? "saysPlanned" : "saysDraft");
  const wait = waitInWords(task);
  if (wait) return wait.full;
  switch (task.state) {
    case "open":
      if (task.assignee) return mine ? t("saysYours") : t("saysAssigned", { name });
      return t(task.for_crew ? "saysRouting" : "saysNobody");
    case "active":
      if (mine) return task.project ? t("saysOnBranch", { branch: task.branch }) : t("saysWorkingYou");
      return heldUp(task.assignee) ?? t("saysWorking", { name });
    case "on_hold":
      return mine ? t("saysAskedYou") : t("saysAsked", { name });
    case "closed": {
      const by = history.findLast(({ kind }) => kind === "closed")?.member;
      if (task.commit && task.outcome === "done")
        return t("saysLanded", { branch, commit: task.commit.slice(0, 8) });
      if (task.outcome !== "cancelled" && delivery?.accepted_by)
        return t("saysAccepted", { name: named(delivery.accepted_by).name });
      return by ? t("saysClosed", { name: named(by).name }) : "";
    }
  }
  if (task.stage === "checking") return t("saysChecking", { name });
  if (task.stage === "reviewing")
    return heldUp(delivery?.reviewer) ?? t("saysReviewing", { name: named(delivery?.reviewer ?? "").name });
  if (task.state === "merging") return t("saysMerging", { branch });
  return [
    mine ? t("saysDeliveredYou") : t("saysDelivered", { name }),
    delivery && judgementOf(delivery),
  ].join(" ");
}
