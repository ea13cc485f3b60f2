// The service worker imports this too, and React cannot load there.
import { createStore } from "zustand/vanilla";

const REASONS = ["unavailable", "read_only", "disk_full"] as const;

/** The server's own trouble, as the latest call to meet it was told. */
export const outage = createStore<{ reason?: (typeof REASONS)[number]; verb?: string; at?: number }>(
  () => ({}),
);

export const endOutage = () => outage.setState({}, true);

/** Only the verb that failed can show that it is over: with a full disk, reading still works. */
export function noteAnswer(verb: string, refused?: string) {
  const reason = REASONS.find((each) => each === refused);
  if (reason) outage.setState({ reason, verb, at: Date.now() });
  else if (!refused && verb === outage.getState().verb) endOutage();
}
