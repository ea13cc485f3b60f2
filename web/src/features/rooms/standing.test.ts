import { expect, test } from "vitest";
import type { Message, Room, RoomView } from "@/api";
import { dice, message, SEEDS } from "@/testing/chat";
import { afterMark, afterMessage, afterUpdate } from "./standing";

const ROOM: Room = {
  id: "general",
  kind: "group",
  name: "general",
  topic: "",
  private: false,
  members: ["me", "maya"],
  creator: "maya",
  lead: null,
  lead_answers: true,
  folders: {},
  project: null,
  archived: false,
  guarded: false,
  figure: null,
};

function countsOf(messages: Message[], read_seq: number) {
  const unread = messages.slice(read_seq);
  const mentions = unread.filter((each) => ["me", "all"].includes(each.mentions[0]?.member ?? "")).length;
  return { last_seq: messages.length, read_seq, unread: unread.length, mentions };
}

test("a fetch from any moment, plus the events from any moment before it, equals a fresh fetch", () => {
  for (const seed of SEEDS) {
    const roll = dice(seed);
    const messages: Message[] = [];
    const events: ((room: RoomView) => RoomView)[] = [];
    let read = 0;
    const fetch = () => ({ ...ROOM, joined: true, ...countsOf(messages, read) });
    const fetches = [fetch()];
    for (let step = 0; step < 30; step++) {
      if (roll(4) === 0) {
        read += roll(messages.length - read + 1);
        const mark = { room: ROOM.id, ...countsOf(messages, read) };
        events.push((room) => afterMark(room, mark));
      } else {
        const member = ["me", "all", "ben"][roll(5)];
        const posted = message(messages.length + 1, {
          author: roll(6) ? "maya" : "me",
          mentions: member ? [{ member, text: `@${member}` }] : [],
        });
        messages.push(posted);
        if (posted.author === "me") read = posted.seq;
        events.push((room) => afterMessage(room, posted, "me"));
      }
      fetches.push(fetch());
    }
    const fetchedAt = roll(fetches.length);
    const replayed = events.slice(roll(fetchedAt + 1));
    const tab = replayed.reduce((room, apply) => apply(room), fetches[fetchedAt] as RoomView);
    expect(tab, `seed ${seed}`).toEqual(fetch());
  }
});

test("a rename keeps the counts, and leaving clears them", () => {
  const room = { ...ROOM, joined: true, last_seq: 9, read_seq: 4, unread: 5, mentions: 1 };
  expect(afterUpdate(room, { ...ROOM, name: "hall" }, "me")).toEqual({ ...room, name: "hall" });
  const left = afterUpdate(room, { ...ROOM, members: ["maya"] }, "me");
  expect(afterMessage(left, message(10), "me")).toMatchObject({
    joined: false,
    read_seq: 10,
    unread: 0,
    mentions: 0,
  });
});
