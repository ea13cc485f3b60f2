import { create } from "zustand";

const REASONS = ["unavailable", "read_only", "disk_full"] as const;

/** The server's own trouble, as the latest call to meet it was told. */
export const useOutage = create<{ reason?: (typeof REASONS)[number]; verb?: string; at?: number }>(
  () => ({}),
);

export const endOutage = () => useOutage.setState({}, true);

/** Only the verb that failed can show that it is over: with a full disk, reading still works. */
export function noteAnswer(verb: string, refused?: string) {
  const reason = REASONS.find((each) => each === refused);
  if (reason) useOutage.setState({ reason, verb, at: Date.now() });
  else if (!refused && verb === useOutage.getState().verb) endOutage();
}
