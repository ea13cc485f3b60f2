import { CatchBoundary, Outlet } from "@tanstack/react-router";
import { lazy, type ReactNode, Suspense, useEffect } from "react";
import { DesktopSigns } from "@/features/computers/desktops";
import { ThreadPanel } from "@/features/conversation";
import { DetailsPanel } from "@/features/details";
import { resumeOutbox } from "@/features/history";
import { Navigation } from "@/features/navigation";
import { MemberPanel } from "@/features/people";
import { useOpenRoom } from "@/features/rooms";
import { TurnPanel } from "@/features/turns";
import { useServerWords } from "@/i18n/serverWords";
import { isTouchScreen } from "@/lib/keys";
import { useNarrow } from "@/lib/media";
import { usePanels } from "@/lib/panels";
import { useMainRoom } from "@/lib/windows";
import { Banners } from "./Banners";
import { Crashed } from "./Fallbacks";
import { t } from "./strings";

const BottomBar = lazy(async () => ({ default: (await import("./BottomBar")).BottomBar }));

export function Shell() {
  const onPhone = useNarrow() && isTouchScreen();
  const room = useOpenRoom()?.id;
  useEffect(resumeOutbox, []);
  useEffect(() => {
    if (room) useMainRoom.setState(room, true);
  }, [room]);
  return (
    <div className="flex min-h-0 flex-1 overflow-clip">
      <button
        type="button"
        onClick={() => document.querySelector("main")?.focus()}
        className="floating fixed -top-20 left-2 px-3 py-2 focus:top-2"
      >
        {t("skip")}
      </button>
      <Navigation />
      <div className="flex min-w-0 flex-1 flex-col overflow-clip bg-surface md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-card">
        <Stage>
          <Outlet />
        </Stage>
        {onPhone && (
          <footer className="flex h-13 shrink-0 border-t in-data-keyboard:hidden">
            <Suspense>
              <BottomBar />
            </Suspense>
          </footer>
        )}
      </div>
    </div>
  );
}

/** A page, with whatever the address opens beside it. */
export function Stage({ children }: { children: ReactNode }) {
  return (
    <>
      <Banners />
      <DesktopSigns />
      <div className="relative flex min-h-0 flex-1">
        {/* Where a panel covers the page, the page is also out of the keyboard's reach. */}
        <main
          tabIndex={-1}
          className="flex min-w-0 flex-1 flex-col outline-none max-lg:has-[~aside]:invisible"
        >
          {children}
        </main>
        <Panel />
      </div>
    </>
  );
}

function Panel() {
  useServerWords();
  const { member, turn, thread, details } = usePanels();
  const room = useOpenRoom();

  function chosen() {
    if (member) return <MemberPanel key={member} handle={member} />;
    if (turn) return <TurnPanel key={turn} turn={turn} />;
    if (room && thread) return <ThreadPanel key={thread} room={room} thread={thread} />;
    return (
      room &&
      room.kind !== "task" &&
      room.kind !== "mail" &&
      details && <DetailsPanel key={room.id} room={room} tab={details} />
    );
  }

  return (
    <CatchBoundary getResetKey={() => [member, turn, thread, details].join()} errorComponent={Crashed}>
      <Suspense>{chosen()}</Suspense>
    </CatchBoundary>
  );
}
