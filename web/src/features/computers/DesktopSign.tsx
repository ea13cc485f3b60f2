import { MousePointerClick } from "lucide-react";
import { type DesktopInUse, useAction } from "@/api";
import { useMember } from "@/features/roster";
import { useOpenPanel } from "@/lib/panels";
import { Button, toastRefusal } from "@/ui";
import { t } from "./desktopStrings";
import { computerName, useComputer } from "./state";

export function DesktopSign({ computer: id, agent, turn }: DesktopInUse) {
  const computer = useComputer(id);
  const { name } = useMember(agent);
  const openPanel = useOpenPanel();
  const stopping = useAction("desktop_stop", { onError: toastRefusal });
  return (
    <div
      role="status"
      className="flex shrink-0 items-center justify-center gap-2 border-b bg-danger-soft px-3 py-1 text-danger text-xs md:text-sm"
    >
      <MousePointerClick />
      <span className="wrap-anywhere min-w-0">
        {t("using", { name, computer: computer ? computerName(computer) : "…" })}
      </span>
      {turn && (
        <Button size="sm" onClick={() => openPanel({ turn })}>
          {t("watch")}
        </Button>
      )}
      <Button
        size="sm"
        variant="danger"
        busy={stopping.isPending}
        onClick={() => stopping.mutate({ computer: id })}
      >
        {t("stop")}
      </Button>
    </div>
  );
}
