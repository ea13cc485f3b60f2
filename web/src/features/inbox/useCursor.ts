import { useCallback, useLayoutEffect, useRef, useState } from "react";
import type { InboxItem } from "@/api";
import { TIME_TO_SEE_MS } from "@/lib/seen";

function useHold() {
  const [held, setHeld] = useState(true);
  const timer = useRef<number>(undefined);
  const hold = useCallback(() => {
    setHeld(true);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => setHeld(false), TIME_TO_SEE_MS);
  }, []);
  return [held, hold] as const;
}

interface Place {
  item: InboxItem;
  index: number;
  /** The person put the cursor here, on a list that was standing still. */
  chosen: boolean;
}

/**
 * The cursor stays on its item whatever comes and goes. If someone else settles that, it stays on as a `gone`
 * row. It moves by itself only after the person's own answer, and then takes no key for a moment.
 */
export function useCursor(items: InboxItem[], startAt: string | undefined) {
  const [place, setPlace] = useState<Place>();
  const [answered] = useState(() => new Set<string>());
  const [keysHeld, holdKeys] = useHold();
  const [clicksHeld, holdClicks] = useHold();

  const found = items.findIndex(({ id }) => id === (place?.item.id ?? startAt));
  const gone = place && found < 0 && !answered.has(place.item.id) ? place.item : undefined;
  const rows = gone && place ? items.toSpliced(place.index, 0, gone) : items;
  const index = found < 0 ? Math.min(place?.index ?? 0, rows.length - 1) : found;
  const item = rows[index];
  if (item !== place?.item || (place && index !== place.index)) {
    setPlace(item && { item, index, chosen: item.id === place?.item.id && place.chosen });
  }

  const handed = place && !place.chosen ? place.item.id : undefined;
  useLayoutEffect(() => void (handed && holdKeys()), [handed, holdKeys]);
  const layout = rows.map(({ id }) => id).join() + gone?.id;
  useLayoutEffect(() => void (layout && holdClicks()), [layout, holdClicks]);

  function moveTo(id: string | undefined) {
    const at = items.findIndex((each) => each.id === id);
    if (items[at] && id !== item?.id) setPlace({ item: items[at], index: at, chosen: !clicksHeld });
  }

  return {
    rows,
    current: item?.id,
    gone: gone?.id,
    keysHeld,
    clicksHeld,
    holdKeys,
    answered,
    moveTo,
    step: (by: 1 | -1) => moveTo((rows[index + by] ?? (gone && rows[index - by]))?.id),
  };
}

export type Cursor = ReturnType<typeof useCursor>;
