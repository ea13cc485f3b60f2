import { useEffect, useState } from "react";

/** Longer than it takes to notice a change and call off a press that was already on its way. */
export const TIME_TO_SEE_MS = 600;

/** Whether something has been on show for long enough that a press can be meant for it. */
export function useSeen(shown = true): boolean {
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const timer = shown ? setTimeout(setSeen, TIME_TO_SEE_MS, true) : undefined;
    return () => {
      clearTimeout(timer);
      setSeen(false);
    };
  }, [shown]);
  return shown && seen;
}
