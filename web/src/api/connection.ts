import { create } from "zustand";

interface Connection {
  state: "connecting" | "open" | "lost";
  /** Events were missed for good. */
  outdated: boolean;
  /** The server has a newer build of the app. */
  replaced?: boolean;
  /** Until the socket opens: when the copy that the page started from was saved. */
  savedAt?: string;
}

export const useConnection = create<Connection>(() => ({ state: "connecting", outdated: false }));

export const isOffline = () => useConnection.getState().state === "lost";
export const useOffline = () => useConnection(({ state }) => state === "lost");
