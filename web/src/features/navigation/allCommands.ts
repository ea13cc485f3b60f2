import type { Command, InView } from "./command";
import { offered } from "./offers";

type Source = (view: InView) => Command[];

const SOURCES = Object.values(
  import.meta.glob<Source>("../*/commands.ts", { eager: true, import: "useCommands" }),
);

/** The sources never change, so their hooks always run in one order. */
export const useAllCommands = (view: InView) => [...offered(), ...SOURCES.flatMap((source) => source(view))];
