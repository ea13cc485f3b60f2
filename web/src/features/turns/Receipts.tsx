import clsx from "clsx";
import { type ReactNode, useState } from "react";
import type { Message, Request, Triage } from "@/api";
import { useRoster } from "@/features/roster";
import { useServerWords } from "@/i18n/serverWords";
import { Avatar } from "@/ui";
import { Prose } from "@/ui/Prose";
import { RequestBudgetDialog } from "./dialogs";
import { isOpen } from "./events";
import { causeBeside, floorHolder, type Group, groupsOf, needsSentence } from "./grouping";
import { ACTION, Action, PART, SettingsLink, State, useOpenReceipt } from "./ReceiptParts";
import { groupInWords, reasonInWords, receiptInWords, triageInWords } from "./standing";
import { useLiveTurns, useRequestOf } from "./state";
import { t } from "./strings";

const MENDED_IN: Record<string, "models" | "budgets"> = {
  signed_out: "models",
  engine_missing: "models",
  model_error: "models",
  agent_cap: "budgets",
  workspace_cap: "budgets",
};
const PAST_RETRYING = ["deleted", "removed"];
const LINE = "wrap-anywhere min-w-0";

export function Receipts({ message }: { message: Message }) {
  const request = useRequestOf(message);
  return request && <ReceiptList request={request} deleted={message.deleted} />;
}

/** Where each agent stands with a request, and what a person can do about it. */
export function ReceiptList({ request, deleted }: { request: Request; deleted?: boolean }) {
  const { id, receipts, triage } = request;
  useServerWords();
  const holder = floorHolder(receipts, useLiveTurns());
  const groups = groupsOf(receipts, holder);
  const open = receipts.filter(isOpen).length;
  const lastOpen = groups.findLast((group) => group.some(isOpen));
  return (
    <ul aria-label={t("receipts")} className="-ml-1 flex flex-wrap gap-x-2 text-faint text-xs empty:hidden">
      {triage && receipts.length === 0 && !deleted && <TriageLine request={id} triage={triage} />}
      {groups.map((group) => {
        const cause = causeBeside(group, groups);
        const why =
          cause === "triage" && triage?.reason
            ? t("pickedFor", { reason: triage.reason })
            : cause && t(`cause_${cause}`);
        return (
          <GroupLine key={group[0].agent} request={request} group={group} holder={holder}>
            {why && <span className="mr-1 align-middle">· {why}</span>}
            {group === lastOpen && (
              <Action verb="request_stop" request={id} label={open > 1 ? t("stopAll") : undefined} />
            )}
          </GroupLine>
        );
      })}
    </ul>
  );
}

interface GroupLineProps {
  request: Request;
  group: Group;
  holder: string | undefined;
  children: ReactNode;
}

function GroupLine({ request, group, holder, children }: GroupLineProps) {
  const named = useRoster();
  const open = useOpenReceipt();
  const [{ agent, state, code, cause, reason, turn }] = group;
  const sentence = needsSentence(group[0]) && reasonInWords(code, reason);
  const tab = MENDED_IN[code ?? ""];
  const mayRetry = (state === "failed" || state === "cancelled") && !PAST_RETRYING.includes(code ?? "");
  return (
    <li className={clsx(LINE, sentence && "basis-full")}>
      {group.length === 1 ? (
        <button
          type="button"
          title={`${t(`cause_${cause}`)} · ${t(turn ? "seeSteps" : "seeAgent")}`}
          onClick={() => open(group[0])}
          className={clsx(PART, "hover:bg-active")}
        >
          <State state={state}>{receiptInWords(group[0], agent === holder)}</State>
        </button>
      ) : (
        <>
          <span className={PART}>
            <State state={state}>{groupInWords(group)}</State>
          </span>
          {group.map((receipt) => (
            <button
              key={receipt.agent}
              type="button"
              aria-label={receiptInWords(receipt)}
              title={receiptInWords(receipt)}
              onClick={() => open(receipt)}
              className="inline-grid size-6 touch:size-8 place-items-center rounded align-middle hover:bg-active"
            >
              <Avatar member={named(receipt.agent)} size={18} />
            </button>
          ))}
        </>
      )}
      {sentence && <Sentence>{sentence}</Sentence>}
      {state === "paused" && <Action verb="request_continue" request={request.id} />}
      {state === "paused" && <BudgetAction request={request} />}
      {tab && <SettingsLink tab={tab} />}
      {mayRetry && (
        <Action verb="request_retry" request={request.id} agents={group.map((each) => each.agent)} />
      )}
      {children}
    </li>
  );
}

function TriageLine({ request, triage }: { request: string; triage: Triage }) {
  const { state, code, reason } = triage;
  const { look, label } = TRIAGE_LOOKS[code === "stopped" ? code : state];
  return (
    <li className={LINE}>
      <span className={PART}>
        <State state={look}>{t(code === "retrying" ? "triage_retrying" : label)}</State>
      </span>
      {state === "failed"
        ? reason && <Sentence>{triageInWords(triage)}</Sentence>
        : state === "decided" && reason && <span className="align-middle">· {reason}</span>}
      {state === "deciding" && code && <Action verb="request_stop" request={request} />}
      {state === "failed" && <Action verb="request_retry" request={request} />}
      {state === "failed" && code !== "stopped" && <SettingsLink tab="models" />}
    </li>
  );
}

const TRIAGE_LOOKS = {
  deciding: { look: "queued", label: "triage_deciding" },
  decided: { look: "passed", label: "triage_nobody" },
  failed: { look: "failed", label: "triage_failed" },
  stopped: { look: "cancelled", label: "triage_stopped" },
} as const;

const Sentence = ({ children }: { children: string }) => (
  <span className="mr-1 align-middle text-soft">
    · <Prose>{children}</Prose>
  </span>
);

function BudgetAction({ request }: { request: Request }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setOpen(true)} className={clsx(ACTION, "text-accent")}>
        {t("setBudget")}
      </button>
      {open && <RequestBudgetDialog request={request} onClose={() => setOpen(false)} />}
    </>
  );
}
