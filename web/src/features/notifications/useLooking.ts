import { useLocation } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { send, useConnection } from "@/api/socket";
import { useOpenRoom } from "@/features/rooms";
import { useWatched, useWide } from "@/lib/media";
import { usePanels } from "@/lib/panels";

// A window keeps its focus when its person walks away.
const AWAY_AFTER_MS = 5 * 60_000;

function useAway(): boolean {
  const [away, setAway] = useState(false);
  useEffect(() => {
    const leaving = new AbortController();
    let timer: number | undefined;
    function stirred() {
      clearTimeout(timer);
      setAway(false);
      timer = window.setTimeout(setAway, AWAY_AFTER_MS, true);
    }
    for (const type of ["focus", "keydown", "pointerdown", "pointermove", "wheel"])
      addEventListener(type, stirred, { passive: true, signal: leaving.signal });
    stirred();
    return () => {
      leaving.abort();
      clearTimeout(timer);
    };
  }, []);
  return away;
}

/** Tells the server what this tab shows, so that none of the person's devices is notified of it. */
export function useLooking() {
  const online = useConnection(({ state }) => state === "open");
  const [watched, away, wide] = [useWatched(), useAway(), useWide()];
  const { thread, details, turn, member } = usePanels();
  const room = useOpenRoom()?.id;
  const needsMe = useLocation({ select: ({ pathname }) => pathname === "/needs-me" });
  const page = (wide || !(thread || details || turn || member)) && { room, needs_me: needsMe };
  const panel = !turn && !member && { thread };
  const frame = JSON.stringify({ type: "looking", ...(watched && !away && { ...page, ...panel }) });
  useEffect(() => {
    if (online) send(frame);
  }, [online, frame]);
}
