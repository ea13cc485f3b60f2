import { onEvent, refresh, useVerb } from "@/api";
import { myKey } from "@/features/roster";
import { useNarrow } from "@/lib/media";
import { readStored, writeStored } from "@/lib/stored";
import { sharedStore } from "@/lib/windows";

onEvent("figures.changed", () => refresh("figure_list"));

export const useFigures = () => useVerb("figure_list", {});

export const useFigure = (id?: string | null) => useFigures().data?.figures.find((each) => each.id === id);

export interface Place {
  /** From the page's top right corner, so that it makes way for a side panel. */
  right: number;
  top: number;
  width: number;
  height: number;
}

interface Viewing {
  /** By room. */
  shown?: Record<string, boolean>;
  closeUp?: boolean;
  place?: Place;
}

const STORED = "figure";

/** How this browser shows figures. Which model a room has is the same for everyone. */
export const useViewing = sharedStore<Viewing>(STORED, readStored(myKey(STORED)) ?? {});

export function view(change: Viewing) {
  useViewing.setState(change);
  writeStored(myKey(STORED), useViewing.getState());
}

export const setShown = (room: string, shown: boolean) =>
  view({ shown: { ...useViewing.getState().shown, [room]: shown } });

/** On a phone it would cover the talk and cost a download, so there it waits to be asked for. */
export function useShown(room: string) {
  const narrow = useNarrow();
  return useViewing(({ shown }) => shown?.[room]) ?? !narrow;
}
