import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";

const usePending = create<string | null>(() => null);

/** Asks a page for one of its actions, whether it is shown already or is about to be. */
export const intend = (name: string | null) => usePending.setState(name, true);

export function useIntent(name: string, act: () => void) {
  const asked = usePending((pending) => pending === name);
  const onAsked = useEffectEvent(act);
  useEffect(() => {
    if (!asked) return;
    intend(null);
    onAsked();
  }, [asked]);
}
