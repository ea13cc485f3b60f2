// A feature adds to the switcher by exporting `useCommands` from a `commands.ts` in its folder.
import type { LucideIcon } from "lucide-react";
import type { RoomView } from "@/api";
import type { InBoth } from "@/i18n";

export interface Command {
  /** It is remembered by this. One with none is never among the recent ones. */
  id?: string;
  icon: LucideIcon;
  names: InBoth;
  /** More words that find it. */
  also?: string;
  /** Its shortcut. */
  keys?: string;
  /** Where it goes. */
  href?: string;
  /** What it does, after going there. */
  run?: () => unknown;
  /** It acts on the room or task in view. */
  here?: boolean;
}

export interface InView {
  /** A group or a DM. */
  room?: RoomView;
  /** A task's id. */
  task?: string;
}

export const within = (page: InBoth, part: InBoth): InBoth => [
  `${page[0]} › ${part[0]}`,
  `${page[1]} › ${part[1]}`,
];
