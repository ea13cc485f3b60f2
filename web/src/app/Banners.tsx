import { lazy, Suspense, useEffect, useState } from "react";
import { useStore } from "zustand";
import { endOutage, outage } from "@/api/outage";
import { queryClient } from "@/api/queries";
import { reconnectNow, useConnection } from "@/api/socket";
import { useSession } from "@/features/roster";
import { isPoppedOut } from "@/lib/windows";
import { Spinner } from "@/ui";
import { t } from "./strings";

const DemoBanner = lazy(async () => ({ default: (await import("@/features/tour/DemoBanner")).DemoBanner }));

const BANNER = "flex shrink-0 items-center justify-center gap-2 border-b px-3 py-1.5 text-xs md:text-sm";
// Most gaps close before anyone would notice them.
const QUIET_MS = 1200;
const ASK_AGAIN_MS = 3000;
// A server with a full disk is still ready, for reading.
const DISK_NOTICE_MS = 30_000;

function Reconnecting() {
  const [shown, setShown] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setShown, QUIET_MS, true);
    return () => clearTimeout(timer);
  }, []);
  if (!shown) return null;
  return (
    <p role="status" className={`${BANNER} bg-warn-soft text-warn`}>
      <Spinner />
      {t("reconnecting")}
      <button
        type="button"
        onClick={reconnectNow}
        className="shrink-0 font-medium underline underline-offset-2"
      >
        {t("reconnectNow")}
      </button>
    </p>
  );
}

function Outdated() {
  return (
    <p role="status" className={`${BANNER} bg-warn-soft text-warn`}>
      {t("outdated")}
      <button
        type="button"
        onClick={() => location.reload()}
        className="shrink-0 font-medium underline underline-offset-2"
      >
        {t("reload")}
      </button>
    </p>
  );
}

/** No event can come from a database that is away, so this asks until it is back. */
function useRecovery() {
  const { reason, at } = useStore(outage);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new failure starts the wait again.
  useEffect(() => {
    if (!reason) return;
    const timer = setInterval(
      async () => (await fetch("/readyz").catch(() => undefined))?.ok && endOutage(),
      reason === "disk_full" ? DISK_NOTICE_MS : ASK_AGAIN_MS,
    );
    return () => clearInterval(timer);
  }, [reason, at]);
  useEffect(() => {
    if (!reason)
      queryClient.refetchQueries({ type: "active", predicate: ({ state }) => state.status === "error" });
  }, [reason]);
  return reason;
}

export function Banners() {
  const outage = useRecovery();
  const outdated = useConnection((connection) => connection.outdated);
  const lost = useConnection(({ state }) => state === "lost");
  return (
    <>
      {useSession().demo && !isPoppedOut && (
        <Suspense>
          <DemoBanner />
        </Suspense>
      )}
      {outage ? (
        <p role="status" className={`${BANNER} bg-warn-soft text-warn`}>
          <Spinner />
          {t(outage)}
        </p>
      ) : lost ? (
        <Reconnecting />
      ) : (
        outdated && <Outdated />
      )}
    </>
  );
}
