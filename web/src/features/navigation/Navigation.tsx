import { useRouter } from "@tanstack/react-router";
import { lazy, Suspense, useEffect, useEffectEvent } from "react";
import { useNeedsMeCount } from "@/features/inbox";
import { MemoryDialogs } from "@/features/memory/overlay";
import { NotificationListener } from "@/features/notifications";
import { RoomDialogs, urgentIn } from "@/features/rooms";
import { signOut } from "@/features/roster";
import { TaskDialogs } from "@/features/tasks/overlay";
import { setDrawer, useDrawer } from "@/lib/drawer";
import { useTitleBadge } from "@/lib/title";
import { isPoppedOut } from "@/lib/windows";
import { Modal, ModalTitle } from "@/ui";
import { useMyRooms } from "./myRooms";
import { show, useOverlay } from "./overlays";
import { Sidebar } from "./Sidebar";
import { Switcher } from "./Switcher";
import { t } from "./strings";

const Shortcuts = lazy(async () => ({ default: (await import("./Shortcuts")).Shortcuts }));
const SignOut = lazy(async () => ({ default: (await import("./SignOut")).SignOut }));

/** Every way of getting about: the sidebar or its drawer, the switcher, the keys and the tab's title. */
export function Navigation() {
  const router = useRouter();
  const overlay = useOverlay();
  const drawn = useDrawer();
  const { groups, directs, current } = useMyRooms();
  const rooms = [...groups, ...directs];
  useTitleBadge(
    rooms.reduce((sum, room) => sum + urgentIn(room), useNeedsMeCount()),
    rooms.some(({ unread }) => unread > 0),
  );

  useEffect(() => router.subscribe("onBeforeNavigate", () => setDrawer(false)), [router]);

  function step(by: 1 | -1, unreadOnly: boolean) {
    const ordered = by > 0 ? rooms : rooms.toReversed();
    const here = ordered.findIndex(({ id }) => id === current);
    const next = [...ordered.slice(here + 1), ...ordered].find(({ unread }) => unread > 0 || !unreadOnly);
    if (next) router.navigate({ to: "/rooms/$room", params: { room: next.id } });
  }

  function openNeedsMe() {
    show(null);
    router.navigate({ to: "/needs-me" });
  }

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const commanding = (event.metaKey || event.ctrlKey) && !event.altKey && !event.shiftKey;
    if (commanding && event.key.toLowerCase() === "k") show(overlay === "switcher" ? null : "switcher");
    else if (commanding && event.key.toLowerCase() === "i") openNeedsMe();
    else if (commanding && event.key === "/") show(overlay === "shortcuts" ? null : "shortcuts");
    else if (event.altKey && event.key === "ArrowDown") step(1, event.shiftKey);
    else if (event.altKey && event.key === "ArrowUp") step(-1, event.shiftKey);
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <>
      {!isPoppedOut && (
        <div className="hidden w-60 shrink-0 flex-col md:flex">
          <Sidebar />
        </div>
      )}
      {drawn && (
        <Modal
          onClose={() => setDrawer(false)}
          aria-describedby={undefined}
          className="fixed inset-y-0 left-0 z-40 flex w-76 max-w-[85vw] animate-slide-in flex-col bg-frame pt-[env(safe-area-inset-top)] pb-[env(safe-area-inset-bottom)] shadow-float outline-none"
        >
          <ModalTitle className="sr-only">{t("sidebar")}</ModalTitle>
          <Sidebar />
        </Modal>
      )}
      {overlay === "switcher" && <Switcher />}
      <Suspense>{overlay === "shortcuts" && <Shortcuts />}</Suspense>
      <Suspense>
        {overlay === "signOut" && <SignOut onConfirm={signOut} onClose={() => show(null)} />}
      </Suspense>
      <NotificationListener />
      <RoomDialogs />
      <TaskDialogs />
      <MemoryDialogs />
    </>
  );
}
