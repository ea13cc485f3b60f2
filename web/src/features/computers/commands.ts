import { MousePointerClick, OctagonX } from "lucide-react";
import { call } from "@/api";
import type { Command } from "@/features/navigation/command";
import { memberNamed } from "@/features/roster";
import { toastRefusal } from "@/ui";
import { t } from "./desktopStrings";
import { useDesktopsInUse } from "./desktops";

export function useCommands(): Command[] {
  return [
    ...useDesktopsInUse().map(({ computer, agent }) => ({
      icon: OctagonX,
      names: t.inBoth("stopAgent", { name: memberNamed(agent).name }),
      run: () => call("desktop_stop", { computer }).catch(toastRefusal),
    })),
    { id: "computers.desktop", icon: MousePointerClick, names: t.inBoth("control"), href: "/computers" },
  ];
}
