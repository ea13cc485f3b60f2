import { useLocation } from "@tanstack/react-router";
import { useEffect } from "react";
import { send, useConnection } from "@/api/socket";
import { useOpenRoom } from "@/features/rooms";
import { useWatched, useWide } from "@/lib/media";
import { usePanels } from "@/lib/panels";

/** Tells the server what this tab shows, so that none of the person's devices is notified of it. */
export function useLooking() {
  const online = useConnection(({ state }) => state === "open");
  const [watched, wide] = [useWatched(), useWide()];
  const { thread, details, turn, member } = usePanels();
  const room = useOpenRoom()?.id;
  const needsMe = useLocation({ select: ({ pathname }) => pathname === "/needs-me" });
  const page = (wide || !(thread || details || turn || member)) && { room, needs_me: needsMe };
  const panel = !turn && !member && { thread };
  const frame = JSON.stringify({ type: "looking", ...(watched && { ...page, ...panel }) });
  useEffect(() => {
    if (online) send(frame);
  }, [online, frame]);
}
