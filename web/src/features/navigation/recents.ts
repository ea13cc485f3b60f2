import { myKey } from "@/features/roster";
import { readStored, writeStored } from "@/lib/stored";

const MOST = 30;

/** The ids of the rooms, members and commands that were chosen last, the latest first. */
export function recents(): string[] {
  const stored = readStored(myKey("recent"));
  return Array.isArray(stored) ? stored : [];
}

export const noteRecent = (id: string) =>
  writeStored(myKey("recent"), [id, ...recents().filter((each) => each !== id)].slice(0, MOST));
