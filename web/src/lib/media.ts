import { useSyncExternalStore } from "react";
import { create } from "zustand";

// A window keeps its focus when its person walks away.
const AWAY_AFTER_MS = 5 * 60_000;
const useAway = create(() => false);
let leaving: number | undefined;

function stirred() {
  clearTimeout(leaving);
  useAway.setState(false, true);
  leaving = window.setTimeout(() => useAway.setState(true, true), AWAY_AFTER_MS);
}

for (const type of ["focus", "keydown", "pointerdown", "pointermove", "wheel"])
  addEventListener(type, stirred, { passive: true });
stirred();

function watchWindow(changed: () => void) {
  const watching = new AbortController();
  for (const type of ["focus", "blur", "resize", "visibilitychange"])
    addEventListener(type, changed, watching);
  return () => watching.abort();
}

/** Whether someone is looking at this tab. */
export function useWatched() {
  const away = useAway();
  const inFront = () => document.visibilityState === "visible" && document.hasFocus();
  return useSyncExternalStore(watchWindow, inFront) && !away;
}

/** Whether a side panel fits beside the page: Tailwind's `lg`. */
export const useWide = () =>
  useSyncExternalStore(watchWindow, () => matchMedia("(min-width: 64rem)").matches);

/** Whether the screen is as narrow as a phone's: below Tailwind's `md`. */
export const useNarrow = () =>
  useSyncExternalStore(watchWindow, () => !matchMedia("(min-width: 48rem)").matches);
