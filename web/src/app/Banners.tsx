import { FlaskConical } from "lucide-react";
import { useEffect, useState } from "react";
import { reconnectNow, useConnection } from "@/api/socket";
import { useSession } from "@/features/roster";
import { Spinner } from "@/ui";
import { t } from "./strings";

const BANNER = "flex shrink-0 items-center justify-center gap-2 border-b px-3 py-1.5 text-xs md:text-sm";
// Most gaps close before anyone would notice them.
const QUIET_MS = 1200;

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

export function Banners() {
  const outdated = useConnection((connection) => connection.outdated);
  const lost = useConnection(({ state }) => state === "lost");
  return (
    <>
      {useSession().demo && (
        <p className={`${BANNER} bg-accent-soft text-accent`}>
          <FlaskConical />
          {t("demo")}
        </p>
      )}
      {lost ? <Reconnecting /> : outdated && <Outdated />}
    </>
  );
}
