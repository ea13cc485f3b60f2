// The app's state at one event, on disk. A page that starts from it is like a tab that was left open:
// the socket replays what has happened since.
import {
  call,
  type Member,
  onReconnect,
  queryClient,
  type RoomView,
  refresh,
  type Session,
  verbQuery,
} from "@/api";
import { useConnection } from "@/api/connection";
import { startOver } from "@/api/socket";
import { restoreStretches, type Stretch } from "@/features/history";
import { COPY, dropCopy, owner } from "@/lib/belongings";

/** A copy in any other format is ignored, and replaced by the next save. */
const FORMAT = 1;
const ADDRESS = "/offline-copy";

export interface Copy {
  /** With the cursor that the rest is at least as new as. */
  session: Session;
  members: Member[];
  rooms: RoomView[];
  /** By `laneKey`. */
  lanes: Record<string, Stretch>;
}

export async function save(copy: Copy) {
  const stored = Response.json({ format: FORMAT, saved_at: new Date(), ...copy });
  const isMine = () => owner() === copy.session.me.id;
  if (!isMine()) return;
  await (await caches.open(COPY)).put(ADDRESS, stored);
  // They may have signed out meanwhile.
  if (!isMine()) await dropCopy();
}

async function read(): Promise<(Copy & { saved_at: string }) | undefined> {
  try {
    const copy = await (await caches.match(ADDRESS, { cacheName: COPY }))?.json();
    return copy?.format === FORMAT && copy.session.me.id === owner() ? copy : undefined;
  } catch (error) {
    console.warn("The offline copy is damaged.", error);
    return undefined;
  }
}

/** Fills the app from its copy, and returns the session to go on from. */
export async function restore(): Promise<Session | undefined> {
  const copy = await read();
  if (!copy) return undefined;
  const { session, members, rooms, lanes, saved_at } = copy;
  queryClient.setQueryData(verbQuery("session_get", {}).queryKey, session);
  queryClient.setQueryData(verbQuery("member_list", {}).queryKey, { members });
  queryClient.setQueryData(verbQuery("room_list", {}).queryKey, { rooms });
  restoreStretches(lanes);
  useConnection.setState({ state: "lost", savedAt: saved_at });
  const stop = onReconnect(async () => {
    // The copy holds only a part of long lists.
    refresh("room_list");
    const now = await call("session_get", {}).catch(() => undefined);
    if (!now) return;
    stop();
    if (now.me.id !== session.me.id) startOver();
    else queryClient.setQueryData(verbQuery("session_get", {}).queryKey, now);
  });
  return session;
}
