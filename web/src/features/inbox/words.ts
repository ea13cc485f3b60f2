import type { InboxAction, InboxItem, Triage } from "@/api";
import { calendarLabelOf, calendarReasonOf, calendarTitleOf } from "@/features/calendar/inbox";
import { BUILT_IN } from "@/features/computers";
import { mailReasonOf, mailTitleOf } from "@/features/mail/inboxWords";
import { memberNamed, myHandle } from "@/features/roster";
import { reasonInWords, triageInWords, wishInWords } from "@/features/turns";
import { compact, dollars } from "@/features/usage/amounts";
import { formatDateTime, formatList } from "@/i18n/format";
import { t } from "./strings";
import { workReasonOf, workTitleOf } from "./workWords";

/** The key for each answer. One that is not here has a button alone. */
export const KEYS = {
  allow: "A",
  always: "Shift+A",
  deny: "D",
  continue: "C",
  resume: "C",
  raise: "C",
  stop: "S",
  retry: "R",
  reply: "R",
  accept: "A",
  approve: "A",
  replace: "R",
  keep_both: "B",
  return: "B",
  reject: "D",
  cancel: "X",
  dismiss: "E",
  apply: "A",
  send: "A",
  discard: "D",
  admit: "A",
  decline: "D",
} as const;

const isKnown = (name: string): name is keyof typeof KEYS => Object.hasOwn(KEYS, name);
export const keyOf = ({ name }: InboxAction) => (isKnown(name) ? KEYS[name] : undefined);

function amounts({ tokens, cost }: Record<string, unknown>): string {
  const parts = [tokens && t("tokens", { amount: compact(Number(tokens)) }), cost && dollars(Number(cost))];
  return formatList(parts.filter((part) => typeof part === "string"));
}

export function labelOf(action: InboxAction): string {
  const { name, verb, args } = action;
  if (name === "accept" && args.without_change) return t("closeUnchanged");
  if (name === "accept" && verb === "memory_accept") return t("acceptEntry");
  if (name === "cancel") return t("cancelTask");
  if (name === "raise") return t("raise", { amount: amounts(args) });
  return isKnown(name) && name !== "raise" ? t(name) : (calendarLabelOf(action) ?? name);
}

/** A kind that is not known here is shown in the server's own words. */
export function titleOf(item: InboxItem): string {
  const { kind, member, approval, values, title } = item;
  const { name } = memberNamed(member ?? "");
  if (approval) return wishInWords(approval);
  switch (kind) {
    case "paused":
      return member === myHandle() ? t("myPaused") : t("paused", { name });
    case "memory":
      return values.via ? t("memoryVia", { name, via: values.via }) : t("memory", { name });
    case "question":
      return t("question", { name });
    case "failed":
      return member ? t("failed", { name }) : t("nobodyWoke");
    case "cap":
      return member ? t("agentCap", { name }) : t("workspaceCap");
    case "document_conflict":
      return t(member === myHandle() ? "myConflict" : "conflict", { name, document: values.name ?? "" });
    case "applicant":
      return t("applicant", { name: values.name ?? "" });
    case "agent_paused":
      return t("agentPaused", { name });
    case "computer_revoked":
      return t("revoked", { name });
    case "pod_stuck":
      return t("podStuck", { name });
    case "asleep":
      return values.computer === BUILT_IN ? t("builtInAsleep") : t("asleep", { name: values.name ?? "" });
    default:
      return workTitleOf(item) ?? calendarTitleOf(item) ?? mailTitleOf(item) ?? title;
  }
}

export function reasonOf(item: InboxItem): string {
  const { kind, member, code, reason, values } = item;
  if (workTitleOf(item)) return workReasonOf(item);
  if (calendarTitleOf(item)) return calendarReasonOf(item);
  if (mailTitleOf(item)) return mailReasonOf(item);
  if (kind === "failed" && !member) return triageInWords({ state: "failed", code, reason } as Triage);
  if (kind === "applicant") return t("applicantHint", { email: values.email ?? "" });
  if (kind === "cap")
    return t("capHint", { amount: amounts(values), when: formatDateTime(values.until ?? "") });
  if (kind !== "asleep") return reasonInWords(code, reason);
  if (!values.owner) return t("wakeBuiltIn");
  return values.owner === myHandle()
    ? t("wakeMine")
    : t("wakeTheirs", { name: memberNamed(values.owner).name });
}

/** Whether what a member wrote is the point of the item, and so is shown whole. */
export const isSaid = ({ kind }: InboxItem) =>
  ["question", "task_question", "task_mention", "delivery"].includes(kind);

/** For an item that stands for several requests. */
export function waitingIn({ kind, values: { count } }: InboxItem): string | undefined {
  if (count === undefined || kind === "mail_over_budget") return undefined;
  return count === "0" ? t("unseenWork") : t("requestsWait", { count: Number(count) });
}
