import type { Task } from "@/api";
import { language, locale } from "@/i18n";
import { translated } from "@/i18n/refusals";
import { t } from "./strings";

const WAITS = [
  "blocked",
  "files_taken",
  "at_capacity",
  "no_agent",
  "no_fit_agent",
  "backing_off",
  "asleep",
  "unclaimed",
  "gave_up",
  "cut_short",
  "needs_sending",
  "computer_revoked",
  "out_of_rounds",
  "dependency_cancelled",
  "released",
  "stopped",
  "removed",
  "no_remote",
  "not_allowed",
  "branch_behind",
  "pull_request",
  "branch_red",
  "pull_request_closed",
] as const;

export type Standing = Pick<Task, "state"> & Partial<Pick<Task, "stage" | "outcome" | "halted">>;

/** Such as "In progress", "Checking" or "Cancelled". */
export function stateInWords({ state, stage, outcome }: Standing): string {
  if (outcome) return t(`outcome_${outcome}`);
  return stage ? t(`stage_${stage}`) : t(`state_${state}`);
}

/** Why nothing happens, as a few words and as a sentence. Null when nothing is in its way. */
export function waitInWords(task: Task): { brief: string; full: string } | null {
  const { waits, halted, state, blocked_by } = task;
  if (!halted && blocked_by.length > 0 && (state === "open" || state === "draft"))
    return { brief: t("blockedBy", { count: blocked_by.length }), full: t("blockedHint") };
  if (!waits) return null;
  const known = WAITS.find((code) => code === waits.code);
  const brief = known ? t(`wait_${known}`) : t(halted ? "halted" : "waiting");
  // What is not known may be an agent's own words.
  return {
    brief,
    full: language() === "en" ? waits.reason : (translated(waits.reason) ?? `${brief}（${waits.reason}）`),
  };
}

export const PRIORITIES = [9, 8, 7, 6, 5, 4, 3, 2, 1, 0];
export const DEFAULT_PRIORITY = 5;

export function priorityInWords(priority: number): string {
  if (priority === 9) return t("urgent");
  if (priority === 0) return t("lowest");
  return t(priority > DEFAULT_PRIORITY ? "high" : priority < DEFAULT_PRIORITY ? "low" : "normal");
}

/** The date so many days from today, as a task's `due` has it. */
export function dayFromNow(days: number): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + days))
    .toISOString()
    .slice(0, 10);
}

export function dueInWords(due: string): string {
  if (due === dayFromNow(0)) return t("today");
  if (due === dayFromNow(1)) return t("tomorrow");
  const year = due.slice(0, 4) === dayFromNow(0).slice(0, 4) ? undefined : "numeric";
  return new Date(`${due}T12:00`).toLocaleDateString(locale(), { year, month: "short", day: "numeric" });
}
