import { CloudOff } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import { useStore } from "zustand";
import { endOutage, outage } from "@/api/outage";
import { queryClient } from "@/api/queries";
import { reconnectNow, useConnection } from "@/api/socket";
import { OfflineBanners } from "@/features/offline";
import { useSession } from "@/features/roster";
import { formatWhen } from "@/i18n/format";
import { isPoppedOut } from "@/lib/windows";
import { Spinner } from "@/ui";
import { Banner } from "@/ui/Banner";
import { t } from "./strings";

const DemoBanner = lazy(async () => ({ default: (await import("@/features/tour/DemoBanner")).DemoBanner }));

// Most gaps close before anyone would notice them.
const QUIET_MS = 1200;
const ASK_AGAIN_MS = 3000;
// A server with a full disk is still ready, for reading.
const DISK_NOTICE_MS = 30_000;

function Offline() {
  const savedAt = useConnection((connection) => connection.savedAt);
  const [shown, setShown] = useState(!!savedAt);
  useEffect(() => {
    const timer = setTimeout(setShown, QUIET_MS, true);
    return () => clearTimeout(timer);
  }, []);
  if (!shown) return null;
  return (
    <Banner action={t("reconnectNow")} onAction={reconnectNow}>
      <CloudOff />
      {savedAt ? t("offlineSince", { when: formatWhen(savedAt) }) : t("offline")}
    </Banner>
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
  const { state, outdated, replaced } = useConnection();
  return (
    <>
      {useSession().demo && !isPoppedOut && (
        <Suspense>
          <DemoBanner />
        </Suspense>
      )}
      {outage ? (
        <Banner>
          <Spinner />
          {t(outage)}
        </Banner>
      ) : state === "lost" ? (
        <Offline />
      ) : (
        (outdated || replaced) && (
          <Banner tone={outdated ? "warn" : "accent"} action={t("reload")} onAction={() => location.reload()}>
            {t(outdated ? "outdated" : "replaced")}
          </Banner>
        )
      )}
      <OfflineBanners />
    </>
  );
}
