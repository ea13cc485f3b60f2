import type { CheckRun, Delivery, HistoryEntry, SentBack } from "@/api";
import { t } from "./strings";
import { nameOf, returnOf, verdictOf } from "./words";

const PLAIN = [
  "sent",
  "amended",
  "claimed",
  "asked",
  "answered",
  "released",
  "lapsed",
  "halted",
  "retried",
  "reopened",
  "withdrawn",
  "accepted",
  "proposed",
  "requeued",
  "saved",
] as const;

/** A kind that is not known here is shown by its own name. */
export function entryInWords({ kind, member, details }: HistoryEntry): string {
  const name = nameOf(member);
  const text = (key: string) => String(details[key] ?? "");
  const other = nameOf(text("assignee") || text("agent") || text("holder"));
  const plain = PLAIN.find((each) => each === kind);
  if (plain) return t(`did_${plain}`, { name });
  switch (kind) {
    case "created":
      return details.assignee ? t("did_createdFor", { name, other }) : t("did_created", { name });
    case "assigned":
      return details.assignee ? t("did_assigned", { name, other }) : t("did_unassigned", { name });
    case "nudged":
      return t(details.cause === "due" ? "did_nudgedDue" : "did_nudgedStalled");
    case "routed":
      return t("did_routed", { other });
    case "stopped":
      return member ? t("did_stoppedBy", { name, other }) : t("did_stopped", { other });
    case "delivered":
      return details.delivery === 1
        ? t("did_delivered", { name })
        : t("did_deliveredAgain", { name, number: text("delivery") });
    case "checked":
      return t(`check_${details.outcome as CheckRun["outcome"]}`);
    case "reviewed":
      return verdictOf({ verdict: details.verdict as Delivery["verdict"], reviewer: member }) ?? "";
    case "returned":
      return returnOf({ cause: details.cause as SentBack["cause"], by: member });
    case "assembled":
      return t(details.outcome === "passed" ? "did_assembled" : "did_assembledRed");
    case "kept":
      return t("did_kept", { name, commit: text("commit").slice(0, 8) });
    case "landed":
      return t("did_landed", { commit: text("commit").slice(0, 8) });
    case "closed":
      if (details.outcome === "cancelled") return t("did_cancelled", { name });
      return t(details.outcome === "no_change" ? "did_closedUnchanged" : "did_closed", { name });
    default:
      return member ? `${name}: ${kind}` : kind;
  }
}
