// Messages that the server has not acknowledged. Storage is the truth, shared by all tabs. Any of them may
// send: each goes from the oldest on, and under the same keys.
import {
  type Attachment,
  call,
  type Hint,
  type Message,
  type Output,
  onEvent,
  onReconnect,
  Refusal,
} from "@/api";
import { isOffline } from "@/api/connection";
import { startOver } from "@/api/socket";
import { roomWithId } from "@/features/rooms";
import { myHandle, myKey, session } from "@/features/roster";
import { explain } from "@/i18n/refusals";
import type { Lane } from "@/lib/lane";
import { readStored, writeStored } from "@/lib/stored";
import { inMainWindow, isPoppedOut, sharedStore } from "@/lib/windows";
import { receive } from "./store";

/** One in any other format is left alone, for the build that wrote it. */
const FORMAT = 1;

export interface Outgoing extends Lane {
  format: typeof FORMAT;
  /** Also the idempotency key, so that sending it again cannot store it twice. */
  nonce: string;
  text: string;
  attachments: Attachment[];
  parallel?: boolean;
  created_at: string;
  /** The room's last `seq` when it was written. If the server has it, it lies after that. */
  after: number;
  /** It was posted and no answer has come, so the server may have it. */
  tried?: boolean;
  /** It could not go at once. */
  delayed?: boolean;
  /** The browser's storage is full, so only this page has it. */
  unsaved?: boolean;
  refusal?: Pick<Refusal, "status" | "reason" | "message" | "data">;
}

export const MOST_UNSENT = 200;
const RETRY_MS = 3000;
const TIMEOUT_MS = 20_000;

export const useOutbox = sharedStore<Outgoing[]>("outbox", []);
/** By message id: what the server told its author alone. */
export const useHints = sharedStore<Record<string, Hint[] | undefined>>("hints", {});

export const whyRefused = ({ refusal }: Outgoing) =>
  refusal ? explain(new Refusal(refusal.status, refusal.reason, refusal.message, refusal.data)) : "";

// A key for each message, so that two tabs never write over each other's.
const keyOf = (nonce: string) => myKey(`outbox.${nonce}`);

function reread(unsaved = useOutbox.getState().filter((each) => each.unsaved)): Outgoing[] {
  const stored = Object.keys(localStorage)
    .filter((key) => key.startsWith(keyOf("")))
    .flatMap((key) => readStored<Outgoing>(key) ?? [])
    .filter(({ format, nonce }) => format === FORMAT && !unsaved.some((each) => each.nonce === nonce));
  // Nonces sort in the order of writing.
  const all = [...stored, ...unsaved].sort((a, b) => (a.nonce < b.nonce ? -1 : 1));
  useOutbox.setState(all, true);
  return all;
}

function put(nonce: string, outgoing?: Outgoing) {
  const others = useOutbox.getState().filter((each) => each.unsaved && each.nonce !== nonce);
  const saved = writeStored(keyOf(nonce), outgoing && { ...outgoing, unsaved: undefined });
  reread(outgoing && !saved ? [...others, { ...outgoing, unsaved: true }] : others);
}

/** Returns false if it has gone meanwhile, here or in another tab. */
function amend(nonce: string, change: Partial<Outgoing>): boolean {
  const old = reread().find((each) => each.nonce === nonce);
  if (old) put(nonce, { ...old, ...change });
  return !!old;
}

export const discard = (nonce: string) => put(nonce);

/** The main window sends for its popped-out panels too, which may close at any moment. */
export const send = inMainWindow("send", enqueue);

function enqueue({ room, thread }: Lane, text: string, attachments: Attachment[], parallel?: boolean) {
  // After the last, even if the clock has been put back.
  const moment = Math.max(Date.now(), Number.parseInt(reread().at(-1)?.nonce ?? "0", 10) + 1);
  const nonce = `${moment}-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  put(nonce, {
    ...{ format: FORMAT, nonce, room, thread, text, attachments, parallel },
    created_at: new Date().toISOString(),
    after: roomWithId(room)?.last_seq ?? 0,
    delayed: isOffline(),
  } as const);
  flush();
}

/** Under a new key, since the old one may replay its refusal. */
export function retry(outgoing: Outgoing) {
  send(outgoing, outgoing.text, outgoing.attachments, outgoing.parallel);
  discard(outgoing.nonce);
}

/** Takes up what an earlier page left unsent, and follows what other tabs write. */
export function resumeOutbox() {
  function changed({ key }: StorageEvent) {
    if (!key?.startsWith(keyOf(""))) return;
    reread();
    // That tab goes first, but it may close.
    flushLater();
  }
  flush();
  addEventListener("storage", changed);
  return () => removeEventListener("storage", changed);
}

const patiently = () => ({ signal: AbortSignal.timeout(TIMEOUT_MS) });

/** The server forgets an idempotency key after a week, but a message keeps its nonce. */
async function findStored({ room, thread, nonce, after }: Outgoing): Promise<Message | undefined> {
  for (let from: number | undefined = after; from !== undefined; ) {
    const page: Output<"chat_read"> = await call(
      "chat_read",
      { room, thread, top_level: !thread, after: from, limit: 200 },
      patiently(),
    );
    const found = page.messages.find((each) => each.nonce === nonce && each.author === myHandle());
    if (found) return found;
    from = page.more ? page.messages.at(-1)?.seq : undefined;
  }
  return undefined;
}

async function post({ room, thread, text, nonce, parallel, attachments }: Outgoing): Promise<Message> {
  const { hints, ...message } = await call(
    "chat_post",
    // Half of a pasted emoji cannot be stored.
    {
      room,
      thread,
      text: text.toWellFormed(),
      nonce,
      parallel,
      attachments: attachments.map(({ id }) => id),
    },
    { idempotencyKey: nonce, ...patiently() },
  );
  if (hints.length > 0) useHints.setState({ [message.id]: hints });
  return message;
}

/** Returns whether the next message may go. */
async function attempt(outgoing: Outgoing): Promise<boolean> {
  const { nonce, delayed, tried } = outgoing;
  const me = session().me.id;
  try {
    // While this fails the message is sure not to have left, and so can still be edited.
    if ((delayed || isOffline()) && (await call("session_get", {}, patiently())).me.id !== me) {
      startOver();
      return false;
    }
    // In a room that can no longer be read, the key alone has to tell.
    const found =
      tried && (await findStored(outgoing).catch((error) => error.temporary && Promise.reject(error)));
    if (found) receive(found);
    else if (amend(nonce, { tried: true })) receive(await post(outgoing));
    discard(nonce);
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { status, reason, message, data } = error;
    const final = !error.temporary && status !== 401;
    amend(nonce, final ? { refusal: { status, reason, message, data } } : { delayed: true });
    return final;
  }
}

let flushing = false;
let timer: ReturnType<typeof setTimeout> | undefined;

function flushLater() {
  clearTimeout(timer);
  timer = setTimeout(flush, RETRY_MS);
}

/** One at a time, so that messages are stored in the order in which they were written. */
async function flush() {
  const next = reread().find((each) => !each.refusal);
  if (flushing || !next) return;
  flushing = true;
  const settled = await attempt(next).finally(() => {
    flushing = false;
  });
  if (settled) flush();
  else flushLater();
}

if (!isPoppedOut) onReconnect(flush);
onEvent("message.posted", ({ nonce }) => {
  if (nonce && useOutbox.getState().some((each) => each.nonce === nonce)) discard(nonce);
});
