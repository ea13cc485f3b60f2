import { Ellipsis, KeyRound, Play, Settings2, Square, Trash2 } from "lucide-react";
import { useState } from "react";
import { type ComputerView, call, type Pod, useAction } from "@/api";
import { isAdmin, useMe } from "@/features/roster";
import { ConfirmDialog, IconButton, Menu, MenuItem, toastRefusal } from "@/ui";
import { PodKeysDialog } from "./PodKeysDialog";
import { t as page } from "./pageStrings";
import { t } from "./podStrings";
import { SettingsDialog } from "./SettingsDialog";
import { useIsVacant } from "./state";

export function PodActions({ computer, pod }: { computer: ComputerView; pod: Pod }) {
  const { id, name, yours, revoked } = computer;
  const mayManage = isAdmin(useMe()) || yours;
  const mayDelete = useIsVacant(computer) || revoked;
  const [asking, setAsking] = useState<"settings" | "keys" | "delete" | null>(null);
  const starting = useAction("pod_start", { onError: toastRefusal });
  const stopping = useAction("pod_stop", { onError: toastRefusal });
  const close = () => setAsking(null);
  if (!mayManage || pod.deleting) return null;
  const stopped = pod.state === "stopped";
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={page("manage", { name })} />}>
        {!revoked && (
          <MenuItem
            icon={stopped ? Play : Square}
            disabled={!stopped && pod.stop_asked}
            onSelect={() => (stopped ? starting : stopping).mutate({ computer: id })}
          >
            {t(stopped ? "start" : "stop")}
          </MenuItem>
        )}
        {yours && !revoked && (
          <>
            <MenuItem icon={KeyRound} onSelect={() => setAsking("keys")}>
              {t("variables")}
            </MenuItem>
            <MenuItem icon={Settings2} onSelect={() => setAsking("settings")}>
              {page("settings")}
            </MenuItem>
          </>
        )}
        {mayDelete && (
          <MenuItem danger icon={Trash2} onSelect={() => setAsking("delete")}>
            {t("delete")}
          </MenuItem>
        )}
      </Menu>
      {asking === "settings" && <SettingsDialog computer={computer} onClose={close} />}
      {asking === "keys" && <PodKeysDialog computer={computer} onClose={close} />}
      {asking === "delete" && (
        <ConfirmDialog
          danger
          title={t("deleteTitle", { name })}
          description={t("deleteHint")}
          action={t("delete")}
          onConfirm={() => call("pod_delete", { computer: id })}
          onClose={close}
        />
      )}
    </>
  );
}
