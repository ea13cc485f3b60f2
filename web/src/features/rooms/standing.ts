import type { Message, ReadMark, Room, RoomView } from "@/api";

export const mentionsMe = (message: Message, me: string) =>
  message.mentions.some(({ member }) => member === me || member === "all");

const MOST_MENTIONS = 100;

const readTo = (seq: number) => ({ last_seq: seq, read_seq: seq, unread: 0, mentions: 0 });

/** Counts a message as the server does. One that the counts already include changes nothing. */
export function afterMessage(room: RoomView, message: Message, me: string): RoomView {
  if (message.seq <= room.last_seq) return room;
  if (!room.joined || (message.author === me && !message.via)) return { ...room, ...readTo(message.seq) };
  return {
    ...room,
    last_seq: message.seq,
    unread: room.unread + 1,
    mentions: Math.min(room.mentions + Number(mentionsMe(message, me)), MOST_MENTIONS),
  };
}

export const afterMark = (room: RoomView, { room: _, ...counts }: ReadMark): RoomView => ({
  ...room,
  ...counts,
});

/** Whoever joins a room, or leaves one, has nothing unread in it. */
export function afterUpdate(old: RoomView | undefined, room: Room, me: string): RoomView {
  const joined = room.members.includes(me);
  if (old?.joined === joined) return { ...old, ...room };
  return { ...room, joined, ...readTo(old?.last_seq ?? 0) };
}

/** What deserves a number in the tab: mentions, and everything said in a DM. */
export const urgentIn = (room: RoomView) => (room.kind === "direct" ? room.unread : room.mentions);
