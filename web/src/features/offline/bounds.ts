// How much of a workspace the offline copy holds.
import type { Member, RoomView } from "@/api";
import type { Stretch } from "@/features/history";

export const MOST_RECENT = 20;
export const MOST_THREADS = 10;
const MOST_MESSAGES = 50;
const MOST_CHARACTERS = 250_000;
const MOST_ROOMS = 500;
const MOST_MEMBERS = 2000;

/** Those opened last, then the member's own: unread ones first. */
export function byRecency(rooms: RoomView[], visited: string[]): RoomView[] {
  function rank({ id, joined, archived, unread, last_seq }: RoomView) {
    if (visited.includes(id)) return visited.indexOf(id);
    return MOST_RECENT + (!joined || archived ? 3 : unread > 0 ? 0 : last_seq > 0 ? 1 : 2);
  }
  return rooms.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_ROOMS);
}

/** The end of a lane. Two messages at least, since a list hides the oldest of a part. */
export function ending(stretch: Stretch): Stretch {
  let left = MOST_CHARACTERS;
  const { messages } = stretch;
  const tooMuch = messages.findLastIndex((message, index) => {
    const count = messages.length - index;
    left -= JSON.stringify(message).length;
    return count > MOST_MESSAGES || (left < 0 && count > 2);
  });
  return tooMuch < 0 ? stretch : { ...stretch, messages: messages.slice(tooMuch + 1), older: true };
}

/** In a very large workspace, those whom the copy names come first. */
export function mostNeeded(members: Member[], rooms: RoomView[], lanes: Stretch[]): Member[] {
  if (members.length <= MOST_MEMBERS) return members;
  const named = new Set([
    ...lanes.flatMap(({ messages }) => messages.map(({ author }) => author)),
    ...rooms.flatMap((room) => (room.kind === "direct" ? room.members : [])),
  ]);
  const rank = ({ handle }: Member) => Number(!named.has(handle));
  return members.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_MEMBERS);
}
