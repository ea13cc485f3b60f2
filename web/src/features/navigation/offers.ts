import { useEffect, useId } from "react";
import type { Command } from "./command";

const offers = new Map<string, Command>();

/** Puts a control of the page in the switcher too, for as long as it is shown. */
export function useOffer(command: Command | false) {
  const key = useId();
  useEffect(() => {
    if (command) offers.set(key, { ...command, here: true });
    return () => void offers.delete(key);
  });
}

export const offered = () => [...offers.values()];
