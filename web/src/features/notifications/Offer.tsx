import { useNavigate } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { myKey } from "@/features/roster";
import { inDesktop } from "@/lib/desktop";
import { readStored, writeStored } from "@/lib/stored";
import { Button } from "@/ui";
import { useObstacle } from "./browser";
import { thisDevice, usePush } from "./state";
import { t } from "./strings";
import { useTurningOn } from "./useTurningOn";

const ANSWERED = "pushOffered";

/** Says what they are for before the browser asks, because a browser's "Block" is for good. */
export function Offer() {
  const navigate = useNavigate();
  const [settings, obstacle, turningOn] = [usePush().data, useObstacle(), useTurningOn()];
  const [answered, setAnswered] = useState(() => !!readStored(myKey(ANSWERED)));
  if (!answered && thisDevice(settings)) setAnswered(true);
  useEffect(() => {
    if (answered) writeStored(myKey(ANSWERED), true);
  }, [answered]);
  if (answered || inDesktop || !settings || (obstacle && obstacle !== "install")) return null;

  function showHow() {
    setAnswered(true);
    navigate({ to: "/settings", search: { tab: "notifications" } });
  }

  return (
    <div className="mx-2 mb-2 flex shrink-0 flex-col gap-2 rounded-lg border p-2.5 text-sm text-soft">
      <p>{t("offer")}</p>
      <div className="flex gap-1">
        <Button
          size="sm"
          busy={turningOn.isPending}
          onClick={obstacle ? showHow : () => turningOn.mutate(settings)}
        >
          {t("notifyMe")}
        </Button>
        <Button size="sm" variant="ghost" onClick={() => setAnswered(true)}>
          {t("noThanks")}
        </Button>
      </div>
    </div>
  );
}
