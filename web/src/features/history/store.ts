import { create } from "zustand";
import { call, type Message, onEvent } from "@/api";
import { type Lane, laneKey } from "@/lib/lane";
import { newest, type Stretch, withMessage, withPage } from "./stretch";

const PAGE = 50;
const KEPT_WHEN_AWAY = 100;

export const useStretches = create<Record<string, Stretch | undefined>>(() => ({}));
const put = (key: string, stretch: Stretch | undefined) => useStretches.setState({ [key]: stretch });

export const restoreStretches = (saved: Record<string, Stretch>) => useStretches.setState(saved);
export const useStretch = (lane: Lane) => useStretches((all) => all[laneKey(lane)]);
export const stretchOf = (lane: Lane) => useStretches.getState()[laneKey(lane)];

/** Per lane, the one fetch whose answer is still wanted, with the messages that have overtaken it. */
const fetching = new Map<string, Message[]>();
const shown = new Set<string>();

export function receive(message: Message) {
  for (const key of [laneKey(message), laneKey({ room: message.room, thread: message.id })]) {
    fetching.get(key)?.push(message);
    const old = useStretches.getState()[key];
    if (!old) continue;
    const next = withMessage(old, message);
    put(key, shown.has(key) ? next : newest(next, KEPT_WHEN_AWAY));
  }
}

onEvent("message.posted", receive);
onEvent("message.updated", receive);
// Nothing is heard of a private room after leaving it, so what is kept would go stale.
onEvent("room.left", ({ room }) => {
  for (const key of Object.keys(useStretches.getState())) if (key.startsWith(room)) put(key, undefined);
});

async function fetchInto<T>(lane: Lane, answer: Promise<T>, build: (answer: T) => Stretch | undefined) {
  const key = laneKey(lane);
  const overtaken: Message[] = [];
  fetching.set(key, overtaken);
  try {
    const value = await answer;
    const stretch = fetching.get(key) === overtaken && build(value);
    if (stretch) put(key, overtaken.reduce(withMessage, stretch));
  } finally {
    if (fetching.get(key) === overtaken) fetching.delete(key);
  }
}

const read = ({ room, thread }: Lane, from: { before?: number; after?: number }) =>
  call("chat_read", { room, thread, top_level: !thread, limit: PAGE, ...from });

/** Replaces what is loaded of a lane with its newest page, or with the pages around a `seq`. */
export function load(lane: Lane, around?: number) {
  const pages = Promise.all([
    read(lane, around === undefined ? {} : { before: around + 1 }),
    around === undefined ? undefined : read(lane, { after: around }),
  ]);
  return fetchInto(lane, pages, ([before, after]) => ({
    messages: [...before.messages, ...(after?.messages ?? [])],
    root: before.root,
    older: before.more,
    newer: after?.more ?? false,
  }));
}

/** A lane's newest messages. They stay loaded, and so live, unless its reader is somewhere else in it. */
export async function endOf(lane: Lane): Promise<Stretch> {
  if (!stretchOf(lane) && !shown.has(laneKey(lane))) await load(lane);
  const loaded = stretchOf(lane);
  if (loaded && !loaded.newer) return loaded;
  const { messages, root, more } = await read(lane, {});
  return { messages, root, older: more, newer: false };
}

export async function loadMore(lane: Lane, side: "older" | "newer") {
  const stretch = stretchOf(lane);
  if (!stretch?.[side] || fetching.has(laneKey(lane))) return;
  const from =
    side === "older" ? { before: stretch.messages[0]?.seq } : { after: stretch.messages.at(-1)?.seq };
  await fetchInto(lane, read(lane, from), (page) => {
    const current = stretchOf(lane);
    return current && withPage(current, side, page);
  });
}

/** A lane that is not on screen keeps only its end, so a tab left open for weeks stays small. */
export function keepWhileShown(lane: Lane): () => void {
  const key = laneKey(lane);
  shown.add(key);
  return () => {
    shown.delete(key);
    fetching.delete(key);
    const stretch = stretchOf(lane);
    put(key, stretch && !stretch.newer ? newest(stretch, KEPT_WHEN_AWAY) : undefined);
  };
}
