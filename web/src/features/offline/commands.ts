import { Download } from "lucide-react";
import type { Command } from "@/features/navigation/command";
import { toast } from "@/ui";
import { install, useWayToInstall } from "./installing";
import { t } from "./strings";

export function useCommands(): Command[] {
  const way = useWayToInstall();
  const run = way === "prompt" ? install : () => toast(t("installByHand"));
  return way ? [{ icon: Download, names: t.inBoth("installApp"), also: "PWA home screen 主屏幕", run }] : [];
}
