import { create } from "zustand";

/** Null until it has loaded. What may be drawn before then calls this hook, to be drawn again. */
export const useServerWords = create<typeof import("./chinese") | null>(() => null);

/** If it cannot be fetched, the server's English is shown. */
export const loadServerWords = () =>
  import("./chinese").then((words) => useServerWords.setState(words, true), console.warn);
