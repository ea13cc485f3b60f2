import type { Command, InView } from "./command";
import { offered } from "./offers";

type Source = (view: InView) => Command[];

const FOUND = import.meta.glob<Source>("../*/commands.ts", { eager: true, import: "useCommands" });

// With nothing typed, the first few are shown: the pages, and not the admin's tabs.
const SOURCES = Object.entries(FOUND)
  .sort(([a], [b]) => Number(b === "./commands.ts") - Number(a === "./commands.ts"))
  .map(([, source]) => source);

/** The sources never change, so their hooks always run in one order. */
export const useAllCommands = (view: InView) => [...offered(), ...SOURCES.flatMap((source) => source(view))];
