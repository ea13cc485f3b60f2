import { useNavigate, useParams } from "@tanstack/react-router";
import {
  cached,
  call,
  onEvent,
  patch,
  queryClient,
  type Room,
  type RoomView,
  refresh,
  upsert,
  useVerb,
} from "@/api";
import { memberNamed, myHandle } from "@/features/roster";
import { locale } from "@/i18n";
import { isMail, isTask } from "@/lib/lane";
import { toastRefusal } from "@/ui";
import { afterMark, afterMessage, afterUpdate } from "./standing";

const NONE: RoomView[] = [];
const isUnlisted = (id: string) => isTask(id) || isMail(id);

function change(id: string, update: (room: RoomView) => RoomView) {
  patch("room_list", ({ rooms }) => ({ rooms: rooms.map((room) => (room.id === id ? update(room) : room)) }));
  patch("room_get", (room) => (room.id === id ? update(room) : room));
}

export const roomWithId = (id: string) =>
  isUnlisted(id)
    ? cached("room_get", { room: id })
    : cached("room_list", {})?.rooms.find((room) => room.id === id);

function remember(room: Room) {
  if (isUnlisted(room.id)) return change(room.id, (old) => afterUpdate(old, room, myHandle()));
  const before = roomWithId(room.id);
  patch("room_list", ({ rooms }) => {
    const old = rooms.find(({ id }) => id === room.id);
    return { rooms: upsert(rooms, afterUpdate(old, room, myHandle()), "id") };
  });
  // The event does not say how long a history the room already has.
  if (!before) refresh("room_list");
}

onEvent("room.updated", remember);
onEvent("room.left", ({ room }) => {
  patch("room_list", ({ rooms }) => ({ rooms: rooms.filter(({ id }) => id !== room) }));
  queryClient.resetQueries({ queryKey: ["room_get", { room }] });
});
onEvent("room.read", (mark) => change(mark.room, (room) => afterMark(room, mark)));
onEvent("message.posted", (message) =>
  change(message.room, (room) => afterMessage(room, message, myHandle())),
);

export const useRooms = () => useVerb("room_list", {}).data?.rooms ?? NONE;

export function useRoom(id: string) {
  const listed = useVerb("room_list", {}, { select: ({ rooms }) => rooms.find((room) => room.id === id) });
  const unlisted = useVerb("room_get", { room: isUnlisted(id) ? id : "" }, { enabled: isUnlisted(id) });
  return listed.data ?? unlisted.data;
}

/** The room that the address names: on a task's page, the task's. */
export function useOpenRoom() {
  const { room, task } = useParams({ strict: false });
  return useRoom(room ?? task ?? "");
}

/** The other side of a DM, which is oneself in a DM of one. */
export const partnerIn = (room: Room) => room.members.find((handle) => handle !== myHandle()) ?? myHandle();

export function roomTitle(room: Room) {
  if (room.kind === "direct") return memberNamed(partnerIn(room)).name;
  return room.kind === "group" ? `#${room.name}` : room.name;
}

export const byTitle = (a: Room, b: Room) =>
  roomTitle(a).localeCompare(roomTitle(b), locale(), { numeric: true });

/** Goes to a room that a verb has just returned, whether or not its event has come yet. */
export function useEnterRoom() {
  const navigate = useNavigate();
  return (room: Room) => {
    if (!roomWithId(room.id)) remember(room);
    return navigate({ to: "/rooms/$room", params: { room: room.id } });
  };
}

export function useOpenDirect() {
  const enter = useEnterRoom();
  return (member: string) => call("room_direct", { member }).then(enter, toastRefusal);
}
