import { expect, test } from "vitest";
import { splitQuote } from "./quoting";

test.each([
  [
    "Yes.\n\nOn Monday, Ann wrote:\n> Ready?\n>\n> Ann\n",
    "Yes.",
    "On Monday, Ann wrote:\n> Ready?\n>\n> Ann",
  ],
  ["好。\n\n安 写道：\n\n> 好了吗", "好。", "安 写道：\n\n> 好了吗"],
  ["Yes.\n-----Original Message-----\nFrom: Ann", "Yes.", "-----Original Message-----\nFrom: Ann"],
  ["> Ready?\nYes.\n> Sure?\nQuite.", "> Ready?\nYes.\n> Sure?\nQuite.", ""],
  ["> Only a quote", "> Only a quote", ""],
  ["Here is what she wrote:", "Here is what she wrote:", ""],
  ["", "", ""],
])("%j", (text, said, quoted) => expect(splitQuote(text)).toEqual([said, quoted]));
