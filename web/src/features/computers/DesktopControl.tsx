import { useState } from "react";
import { type ComputerView, call, useAction } from "@/api";
import { Badge, Button, ConfirmDialog, toastRefusal } from "@/ui";
import { Prose } from "@/ui/Prose";
import { t } from "./desktopStrings";
import { computerName } from "./state";

const OBSTACLES = ["no_display", "wayland", "missing_extra", "unsupported_desktop"] as const;

/** Whether a computer's agents may use its screen, and its owner's switch. */
export function DesktopControl({ computer, commanders }: { computer: ComputerView; commanders: string }) {
  const { id, yours, facts, desktop_control: isOn, desktop_allowed: isAllowed } = computer;
  const [asking, setAsking] = useState(false);
  const closing = useAction("computer_update", { onError: toastRefusal });
  const obstacle = isAllowed ? OBSTACLES.find((each) => each === facts?.desktop_obstacle) : "notAllowed";
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3">
        {isOn ? <Badge tone={obstacle ? "warn" : "accent"}>{t("on")}</Badge> : t("off")}
        {yours && isAllowed && (isOn || obstacle !== "unsupported_desktop") && (
          <Button
            size="sm"
            busy={closing.isPending}
            onClick={() =>
              isOn ? closing.mutate({ computer: id, desktop_control: false }) : setAsking(true)
            }
          >
            {t(isOn ? "turnOff" : "turnOn")}
          </Button>
        )}
      </div>
      {obstacle && (yours || isOn) && (
        <p className="text-faint">
          <Prose>{t(obstacle)}</Prose>
        </p>
      )}
      {asking && (
        <ConfirmDialog
          title={t("confirmTitle", { name: computerName(computer) })}
          description={t("confirmHint", { commanders })}
          action={t("confirm")}
          onConfirm={() => call("computer_update", { computer: id, desktop_control: true })}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
