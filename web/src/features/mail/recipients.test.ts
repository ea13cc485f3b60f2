import { expect, test } from "vitest";
import { addressesIn } from "./recipients";

test.each([
  [" a@x.org,b@x.org；c@x.org ", ["a@x.org", "b@x.org", "c@x.org"]],
  ['"Lee, Ann" <a@x.org>; Bo Li <b@x.org>, c@x.org', ["a@x.org", "b@x.org", "c@x.org"]],
  ["a@x.org <a@x.org>", ["a@x.org"]],
  ["a@x.org, Bo <b@x.org>", ["a@x.org", "b@x.org"]],
  ["ann", ["ann"]],
  ["", []],
])("%j", (typed, found) => expect(addressesIn(typed)).toEqual(found));
