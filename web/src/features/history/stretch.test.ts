import { expect, test } from "vitest";
import type { Message } from "@/api";
import { dice, message, SEEDS } from "@/testing/chat";
import { rowsOf } from "./rows";
import { type Stretch, withMessage, withPage } from "./stretch";

const whole = (messages: Message[]): Stretch => ({ messages, root: null, older: false, newer: false });

test("an old fetch plus events, late, repeated or out of order, equals a fresh fetch", () => {
  for (const seed of SEEDS) {
    const roll = dice(seed);
    const server: Message[] = [];
    const events: Message[] = [];
    const fetchedAt = roll(40);
    let stretch = whole([]);
    for (let step = 0; step < 40; step++) {
      if (step === fetchedAt) stretch = { ...whole(server.slice(-5)), older: server.length > 5 };
      const old = roll(2) ? server[roll(server.length + 1)] : undefined;
      const next = old
        ? { ...old, text: `edit ${step}`, version: old.version + 1 }
        : message(server.length + 1);
      server[next.seq - 1] = next;
      for (let copies = 1 + roll(2); copies > 0; copies--) events.splice(roll(events.length + 1), 0, next);
    }
    const from = stretch.older ? (stretch.messages[0]?.seq ?? 1) : 1;
    expect(events.reduce(withMessage, stretch).messages, `seed ${seed}`).toEqual(server.slice(from - 1));
  }
});

test("a new message does not join old history across a gap", () => {
  const old = { ...whole([message(3), message(4)]), newer: true };
  expect(withMessage(old, message(90))).toBe(old);
  const caughtUp = withPage(old, "newer", { messages: [message(5)], more: false });
  expect(withMessage(caughtUp, message(6)).messages.map(({ seq }) => seq)).toEqual([3, 4, 5, 6]);
});

test("a thread's root is updated in its own place", () => {
  const thread = { ...whole([message(2)]), root: message(1) };
  const edited = message(1, { text: "edited", version: 2 });
  expect(withMessage(thread, edited)).toEqual({ ...thread, root: edited });
});

const looks = (stretch: Stretch, newAfter?: number) =>
  rowsOf(stretch, [], "me", newAfter).flatMap((row) =>
    row.kind === "message"
      ? [
          [row.message.seq, row.newDay && "day", row.firstNew && "new", row.continued && "continued"]
            .filter(Boolean)
            .join(" "),
        ]
      : [],
  );

test("rows are grouped by author, and broken by a pause, a day or the new line", () => {
  const at = (day: number, hour: number) => ({ created_at: new Date(2026, 0, day, hour).toISOString() });
  const messages = [
    message(1),
    message(2),
    message(3, { author: "me" }),
    message(4),
    message(5, at(5, 15)),
    message(6, at(6, 9)),
  ];
  expect(looks(whole(messages))).toEqual(["1 day", "2 continued", "3", "4", "5", "6 day"]);
  expect(looks(whole(messages), 1)).toContain("2 new");
  expect(looks(whole(messages), 2)).toContain("4 new");
});

test("a deleted message keeps its place only for the sake of its thread", () => {
  const messages = [message(1, { deleted: true }), message(2, { deleted: true, replies: 1 })];
  expect(looks(whole(messages))).toEqual(["2 day"]);
});

test("an older page changes none of the rows that were already shown", () => {
  const before = { ...whole([message(3), message(4), message(5)]), older: true };
  const after = withPage(before, "older", { messages: [message(1), message(2)], more: false });
  expect(looks(after).slice(-looks(before).length)).toEqual(looks(before));
});

test("a message is never shown both as unsent and as stored", () => {
  const unsent = {
    room: "general",
    thread: null,
    format: 1 as const,
    after: 0,
    nonce: "n",
    text: "hi",
    attachments: [],
    created_at: message(1).created_at,
  };
  const kinds = (messages: Message[]) =>
    rowsOf(whole(messages), [unsent], "me", undefined).map(({ kind }) => kind);
  expect(kinds([])).toEqual(["intro", "outgoing"]);
  expect(kinds([message(1, { nonce: "n" })])).toEqual(["intro", "message"]);
});
