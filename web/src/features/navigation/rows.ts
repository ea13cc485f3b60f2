import { create } from "zustand";
import { myKey } from "@/features/roster";
import { readStored, writeStored } from "@/lib/stored";

export const ROW =
  "flex h-7 touch:h-11 w-full items-center gap-2 rounded-md px-2 text-left text-sm touch:text-base -outline-offset-2 hover:bg-hover aria-[current=page]:bg-active aria-[current=page]:text-ink";
export const ICON = "mx-0.5 text-faint";
export const ANY_SEARCH = { includeSearch: false };

const useChosen = create<Record<string, boolean>>(() => ({}));

/** How this member likes the sidebar in this browser. */
export function usePreferences() {
  const key = myKey("sidebar");
  const chosen = { ...readStored<Record<string, boolean>>(key), ...useChosen() };
  function choose(name: string, value: boolean) {
    useChosen.setState({ [name]: value });
    writeStored(key, { ...chosen, [name]: value });
  }
  return [chosen, choose] as const;
}
