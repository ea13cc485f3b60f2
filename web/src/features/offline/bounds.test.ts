import { expect, test } from "vitest";
import type { Member, RoomView } from "@/api";
import { message } from "@/testing/chat";
import { byRecency, ending, mostNeeded } from "./bounds";

const lane = (count: number, text = "hi") => ({
  messages: Array.from({ length: count }, (_, index) => message(index + 1, { text })),
  root: null,
  older: false,
  newer: false,
});

test("a lane keeps its newest messages, and says that there are older ones", () => {
  expect(ending(lane(50))).toEqual(lane(50));
  expect(ending(lane(80))).toEqual({ ...lane(80), messages: lane(80).messages.slice(30), older: true });
  expect(ending(lane(9, "x".repeat(64_000))).messages.map(({ seq }) => seq)).toEqual([7, 8, 9]);
});

test("rooms that were opened come first, and those that are not one's own last", () => {
  const room = (id: string, fields = {}) =>
    ({ id, joined: true, unread: 0, last_seq: 1, ...fields }) as RoomView;
  const rooms = [
    room("foreign", { joined: false }),
    room("empty", { last_seq: 0 }),
    room("read"),
    room("unread", { unread: 2 }),
    room("before"),
    room("last", { joined: false }),
  ];
  expect(byRecency(rooms, ["last", "before"]).map(({ id }) => id)).toEqual(
    rooms.map(({ id }) => id).reverse(),
  );
});

test("of very many members, the authors are kept", () => {
  const members = [...Array(3000).keys(), "maya"].map((handle) => ({ handle: `${handle}` }) as Member);
  const kept = mostNeeded(members, [], [lane(1)]);
  expect([kept.length, kept[0]?.handle]).toEqual([2000, "maya"]);
});
