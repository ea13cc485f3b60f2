// A busy crew sends requests, messages and tasks all the time. These pick the few that can change the inbox.
import type { InboxItem, Message, Request, Task } from "@/api";
import { isTask } from "@/lib/lane";

const OBSTACLES = ["asleep", "computer_revoked", "agent_cap", "workspace_cap", "agent_paused"];
const isObstacle = (code: string | null) =>
  OBSTACLES.includes(code ?? "") || (code?.startsWith("pod_") && code !== "pod_starting");

export function requestMatters(items: InboxItem[], { id, paused, triage, receipts }: Request): boolean {
  if (paused || triage?.state === "failed") return true;
  if (receipts.some(({ state, code }) => state === "failed" || isObstacle(code))) return true;
  const stopped = receipts.some(({ state }) => state === "cancelled");
  return items.some(({ values, code }) => values.request === id || (stopped && isObstacle(code)));
}

export const taskMatters = (items: InboxItem[], { id, plan, state, stage, halted }: Task): boolean =>
  halted ||
  state === "on_hold" ||
  stage === "ready" ||
  items.some(({ values }) => values.task === id || values.plan === plan);

export function messageMatters(items: InboxItem[], message: Message, me: string): boolean {
  const mine = message.author === me;
  return (
    message.mentions.some(({ member }) => member === me || (member === "all" && isTask(message.room))) ||
    items.some(
      ({ kind, room, seq }) =>
        room === message.room &&
        (seq === message.seq || kind === "task_nudge" || (mine && kind === "question")),
    )
  );
}
