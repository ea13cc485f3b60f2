// Keeps the offline copy current while the socket is open.
import { cached, onReconnect, queryClient } from "@/api";
import { useConnection } from "@/api/connection";
import { lastCursor } from "@/api/socket";
import { endOf, type Stretch, useStretches } from "@/features/history";
import { myKey, session } from "@/features/roster";
import { readStored, writeStored } from "@/lib/stored";
import { useMainRoom } from "@/lib/windows";
import { byRecency, ending, MOST_RECENT, MOST_THREADS, mostNeeded } from "./bounds";
import { save } from "./copy";

const GATHER_MS = 2000;
const COPIED = ["session_get", "member_list", "room_list"];
const VISITED = "recentRooms";

const visited = () => readStored<string[]>(myKey(VISITED)) ?? [];

function noteVisit(room: string | null) {
  if (room?.startsWith("room_"))
    writeStored(myKey(VISITED), [...new Set([room, ...visited()])].slice(0, MOST_RECENT));
}

const listed = () => byRecency(cached("room_list", {})?.rooms ?? [], visited());

async function saveNow() {
  const { state, outdated } = useConnection.getState();
  const cursor = lastCursor();
  if (state !== "open" || outdated || cursor === undefined) return;
  // After the cursor, so that nothing is older than it. A replayed event that it already holds does no harm.
  const lanes: [string, Stretch][] = [];
  for (const { id } of listed().slice(0, MOST_RECENT))
    lanes.push([id, await endOf({ room: id, thread: null })]);
  const threads = Object.entries(useStretches.getState()).filter(
    (entry): entry is [string, Stretch] =>
      !!entry[1]?.root && !entry[1].newer && lanes.some(([room]) => room === entry[1]?.root?.room),
  );
  const kept = [...lanes, ...threads.slice(-MOST_THREADS)].map(([key, all]) => [key, ending(all)] as const);
  const rooms = listed();
  await save({
    session: { ...session(), cursor },
    // Nobody can tell who is online then.
    members: mostNeeded(
      cached("member_list", {})?.members ?? [],
      rooms,
      kept.map(([, stretch]) => stretch),
    ).map((member) => ({ ...member, online: false })),
    rooms,
    lanes: Object.fromEntries(kept),
  });
}

let timer: number | undefined;
let saving: Promise<unknown> = Promise.resolve();

function saveInTurn() {
  clearTimeout(timer);
  timer = undefined;
  // After a failure, such as a full disk, the earlier copy stands.
  saving = saving.then(saveNow).catch(console.warn);
}

function saveSoon() {
  timer ??= window.setTimeout(saveInTurn, GATHER_MS);
}

export function keepCopy() {
  noteVisit(useMainRoom.getState());
  useMainRoom.subscribe(noteVisit);
  useStretches.subscribe(saveSoon);
  queryClient.getQueryCache().subscribe(({ type, query }) => {
    if (type === "updated" && COPIED.includes(query.queryKey[0])) saveSoon();
  });
  onReconnect(saveSoon);
  // A phone may end a page that is out of sight without another word.
  addEventListener("visibilitychange", () => document.hidden && timer && saveInTurn());
  saveInTurn();
}
