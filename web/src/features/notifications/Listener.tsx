import { useRouter } from "@tanstack/react-router";
import { useEffect, useEffectEvent, useRef } from "react";
import { cached, type InboxItem, onEvent, type RoomView } from "@/api";
import { listenOnDesktop } from "@/features/desktop/listen";
import { closeOnDesktop, showOnDesktop } from "@/features/desktop/notifications";
import { useInbox } from "@/features/inbox/state";
import { useRooms } from "@/features/rooms";
import { inDesktop } from "@/lib/desktop";
import { inPhoneApp } from "@/lib/phone";
import { isPoppedOut } from "@/lib/windows";
import { reconcile, registered } from "./browser";
import { closeInApp, listenInApp } from "./phoneApp";
import { inTurn } from "./shown";
import { thisDevice, usePush } from "./state";
import { useLooking } from "./useLooking";

const OTHER_TABS_MS = 2000;

onEvent("push.delivered", ({ device, notification }) => {
  if (device !== thisDevice(cached("push_get", {}))?.id) return;
  if (inDesktop) return isPoppedOut || showOnDesktop(notification);
  // Every tab gets it, and the first to take the lock shows it.
  navigator.locks.request(JSON.stringify(notification), { ifAvailable: true }, async (lock) => {
    if (!lock) return;
    (await registered())?.active?.postMessage({ show: notification });
    await new Promise((resolve) => setTimeout(resolve, OTHER_TABS_MS));
  });
});

function isSettled({ pathname, searchParams }: URL, rooms: RoomView[], items?: InboxItem[]): boolean {
  const item = searchParams.get("item");
  if (pathname === "/needs-me") return !!items && !items.some(({ id }) => !item || id === item);
  const room = rooms.find(({ id }) => pathname === `/rooms/${id}`);
  return !!room && room.read_seq >= Number(searchParams.get("at"));
}

/** Takes away the notifications of what has been read or answered, here or anywhere. */
function useClosing(on: boolean) {
  const rooms = useRooms();
  const items = useInbox().data?.items;
  const close = useEffectEvent(async () => {
    const settled = (url: string) => isSettled(new URL(url, location.origin), rooms, items);
    if (inDesktop) return closeOnDesktop(settled);
    if (inPhoneApp) return closeInApp(settled).catch(console.warn);
    const worker = await registered();
    for (const shown of worker ? await inTurn(() => worker.getNotifications()) : [])
      if (settled(shown.data)) shown.close();
  });
  const before = useRef<string[]>(null);
  // Not when something arrives: its notification may be ahead of these lists, and would look settled.
  useEffect(() => {
    if (!on || !items) return;
    const now = [...items.map(({ id }) => id), ...rooms.map(({ id, read_seq }) => `${id} ${read_seq}`)];
    if (!before.current?.every((each) => now.includes(each))) close();
    before.current = now;
  }, [on, rooms, items]);
}

/** What an open tab does for notifications. It draws nothing. */
export function Listener() {
  const router = useRouter();
  useLooking();
  useClosing(!!thisDevice(usePush().data));
  useEffect(() => {
    if (isPoppedOut) return;
    if (inDesktop) return listenOnDesktop((href) => router.navigate({ href }));
    if (inPhoneApp) return listenInApp((href) => router.navigate({ href }));
    reconcile().catch(console.warn);
    const opened = ({ data }: MessageEvent) => data.open && router.navigate({ href: data.open });
    navigator.serviceWorker?.addEventListener("message", opened);
    return () => navigator.serviceWorker?.removeEventListener("message", opened);
  }, [router]);
  return null;
}
