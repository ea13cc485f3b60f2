import { useCallback, useRef, useState } from "react";
import { myKey } from "@/features/roster";
import { readStored, writeStored } from "@/lib/stored";

type Update<T> = T | undefined | ((now: T | undefined) => T | undefined);

/** What is being typed, kept through a reload or a look at another thread. `name` must not change. */
export function useUnsent<T extends string | object>(name: string) {
  const key = myKey(`mail.${name}`);
  const [value, show] = useState(() => readStored<T>(key));
  const latest = useRef(value);
  // It may be called when the form has gone, and so cannot leave the writing to a render.
  const keep = useCallback(
    (update: Update<T>) => {
      latest.current = typeof update === "function" ? update(latest.current) : update;
      writeStored(key, latest.current || undefined);
      show(latest.current);
    },
    [key],
  );
  return [value, keep] as const;
}
