import { lazy, Suspense } from "react";
import { onEvent, onReconnect, refresh, useVerb } from "@/api";

const DesktopSign = lazy(async () => ({ default: (await import("./DesktopSign")).DesktopSign }));

const lookAgain = () => refresh("desktop_list");
onEvent("desktop.changed", lookAgain);
onReconnect(lookAgain);

export const useDesktopsInUse = () => useVerb("desktop_list", {}).data?.desktops ?? [];

/** Over every page, while an agent has a desktop that is mine or works for a room of mine. */
export function DesktopSigns() {
  return (
    <Suspense>
      {useDesktopsInUse().map((use) => (
        <DesktopSign key={`${use.computer} ${use.agent}`} {...use} />
      ))}
    </Suspense>
  );
}
