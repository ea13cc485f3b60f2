import { dropCopy } from "@/lib/belongings";
import { wouldLoseTyping } from "@/lib/typing";
import { isOffline, useConnection } from "./connection";
import { announceReconnect, deliver } from "./events";
import { queryClient } from "./queries";

const SIGNED_OUT = 4401;
const CURSOR_GONE = 4410;
const LONGEST_WAIT_MS = 8000;

export { useConnection };

let reconnect = () => {};
export const reconnectNow = () => reconnect();

let socket: WebSocket | undefined;
let cursor: number | undefined;

/** Of the last event that was delivered. */
export const lastCursor = () => cursor;

/** Without the offline copy, which would lead a slow start straight back here. */
export const startOver = () => dropCopy().then(() => location.reload());

let ownEnding: Promise<unknown> | undefined;

/**
 * For the page that ends its own sign-in, and then leaves by itself. The socket may close before the
 * answer comes, and a reload would cut off the page's last steps.
 */
export function stayThrough(ending: Promise<unknown>) {
  ownEnding = ending;
  return ending;
}

/** Lost unless the socket is open, and the server forgets it when the socket closes. */
export function send(frame: string) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(frame);
}

/** Delivers every event after `cursor`, once and in order, for as long as the page lives. */
export function connect(first: number) {
  cursor = first;
  let timer: number | undefined;
  let failures = 0;

  function open() {
    clearTimeout(timer);
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    }
    const query = cursor === undefined ? "" : `?after=${cursor}`;
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/v1/events${query}`);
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
    useConnection.setState({ state: "open", savedAt: undefined });

    queryClient.refetchQueries({ type: "active", predicate: (query) => query.state.status === "error" });
    if (cursor === undefined) queryClient.invalidateQueries();
    announceReconnect();
  }

  function closed({ code }: CloseEvent) {
    if (code === SIGNED_OUT) return ownEnding ? ownEnding.catch(startOver) : startOver();
    if (code === CURSOR_GONE) {
      if (!wouldLoseTyping()) return startOver();
      // The page goes on from now as well as it can, and its user chooses the moment.
      cursor = undefined;
      useConnection.setState({ outdated: true });
    }
    useConnection.setState({ state: "lost" });

    const wait = Math.min(250 * 2 ** failures++, LONGEST_WAIT_MS);
    timer = window.setTimeout(open, wait * (0.5 + Math.random() / 2));
  }

  reconnect = () => {
    if (isOffline()) open();
  };
  // After a change of network, a socket can look open long after its other end is gone.
  for (const type of ["online", "offline"]) {
    addEventListener(type, () => {
      useConnection.setState({ state: "lost" });
      open();
    });
  }
  for (const type of ["focus", "visibilitychange"]) addEventListener(type, reconnectNow);
  open();
}
