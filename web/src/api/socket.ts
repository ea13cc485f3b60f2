import { create } from "zustand";

import { announceReconnect, deliver } from "./events";
import { queryClient } from "./queries";

const SIGNED_OUT = 4401;
const LONGEST_WAIT_MS = 8000;

export const useConnection = create<{ state: "connecting" | "open" | "lost" }>(() => ({
  state: "connecting",
}));

let reconnect = () => {};
export const reconnectNow = () => reconnect();

let socket: WebSocket | undefined;

/** Lost unless the socket is open, and the server forgets it when the socket closes. */
export function send(frame: string) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(frame);
}

/** Delivers every event after `cursor`, once and in order, for as long as the page lives. */
export function connect(cursor: number, onSignedOut: () => void) {
  let timer: number | undefined;
  let failures = 0;

  function open() {
    clearTimeout(timer);
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    }
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/v1/events?after=${cursor}`);
    socket.onopen = opened;
    socket.onmessage = ({ data }) => {
      const frame: { cursor?: number; type: string; data: unknown } = JSON.parse(data);
      cursor = frame.cursor ?? cursor;
      deliver(frame.type, frame.data);
    };
    socket.onclose = closed;
  }

  function opened() {
    failures = 0;
    useConnection.setState({ state: "open" });

    queryClient.refetchQueries({ type: "active", predicate: (query) => query.state.status === "error" });
    announceReconnect();
  }

  function closed({ code }: CloseEvent) {
    if (code === SIGNED_OUT) return onSignedOut();
    useConnection.setState({ state: "lost" });

    const wait = Math.min(250 * 2 ** failures++, LONGEST_WAIT_MS);
    timer = window.setTimeout(open, wait * (0.5 + Math.random() / 2));
  }

  reconnect = () => {
    if (useConnection.getState().state === "lost") open();
  };
  // After a change of network, a socket can look open long after its other end is gone.
  addEventListener("online", () => {
    useConnection.setState({ state: "lost" });
    open();
  });
  addEventListener("focus", reconnectNow);
  open();
}
