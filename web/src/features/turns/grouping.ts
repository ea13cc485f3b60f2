import type { Receipt } from "@/api";

/** Receipts that read the same. */
export type Group = [Receipt, ...Receipt[]];

const MOST_BY_NAME = 3;
const ORDER = ["answered", "passed", "cancelled", "working", "queued", "paused", "waiting", "failed"];
const SAID_BY_THE_LABEL = ["approval", "floor", "queue", "stopped", "skipped", "pod_starting"];

export const needsSentence = ({ code, reason }: Receipt) =>
  !!reason && !SAID_BY_THE_LABEL.includes(code ?? "");

/** A few receipts each get a name. Many are gathered by where they stand, and no sentence is shown twice. */
export function groupsOf(receipts: Receipt[], holder?: string): Group[] {
  const many = receipts.length > MOST_BY_NAME;
  const groups = new Map<string, Group>();
  for (const receipt of receipts) {
    const { agent, state, code, reason } = receipt;
    const key = [state, code, needsSentence(receipt) ? reason : (many && agent !== holder) || agent].join();
    const alike = groups.get(key);
    groups.set(key, alike ? [...alike, receipt] : [receipt]);
  }
  const rank = ([{ state }]: Group) => (many ? ORDER.indexOf(state) : 0);
  return [...groups.values()].sort((a, b) => rank(a) - rank(b));
}

/** A slow agent works on after the floor has left it, so the holder is the last to have got going. */
export function floorHolder(receipts: Receipt[], newestTurnsFirst: { id: string }[]): string | undefined {
  const round = receipts.filter(({ cause }) => cause === "floor");
  const starting = round.find(({ state, code }) => state === "queued" && code !== "floor");
  if (starting) return starting.code ? undefined : starting.agent;
  const newest = newestTurnsFirst.flatMap(({ id }) => round.filter(({ turn }) => turn === id))[0];
  return newest?.state === "working" ? newest.agent : undefined;
}

// Being mentioned or written to needs no explaining.
const WORTH_SAYING: Receipt["cause"][] = ["triage", "lead", "thread", "stand_in"];

/** The cause to show beside a group: once, and only beside agents that it is true of. */
export function causeBeside(group: Group, groups: Group[]): Receipt["cause"] | undefined {
  const [{ cause }] = group;
  // A trouble's own sentence matters more.
  const fits = (receipt: Receipt) =>
    receipt.cause === cause && !needsSentence(receipt) && receipt.code !== "stopped";
  return WORTH_SAYING.includes(cause) && group === groups.findLast((each) => each.every(fits))
    ? cause
    : undefined;
}
