import { Ellipsis, Pause, Pencil, Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Agent, call, useAction } from "@/api";
import { useComputer } from "@/features/computers";
import { Button, ConfirmDialog, IconButton, Menu, MenuItem, MenuSeparator, toastRefusal } from "@/ui";
import { AgentDialog } from "./AgentDialog";
import { rememberAgent, useMayManage } from "./state";
import { t } from "./strings";

/** Edit, pause and remove, for those who may: in a menu, or `spread` out as buttons. */
export function AgentActions({ agent, spread }: { agent: Agent; spread?: boolean }) {
  const [asking, setAsking] = useState<"edit" | "remove" | null>(null);
  const pausing = useAction("agent_update", { onSuccess: rememberAgent, onError: toastRefusal });
  const pod = useComputer(agent.computer)?.pod;
  if (!useMayManage(agent)) return null;

  const { handle, name, paused } = agent;
  const close = () => setAsking(null);
  const everyday = [
    { icon: Pencil, label: t("edit"), run: () => setAsking("edit") },
    {
      icon: paused ? Play : Pause,
      label: t(paused ? "resume" : "pause"),
      run: () => pausing.mutate({ agent: handle, paused: !paused }),
    },
  ];
  return (
    <>
      {spread &&
        everyday.map(({ icon, label, run }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: Pause turns into Resume, and keeps the focus
          <Button key={place} icon={icon} onClick={run}>
            {label}
          </Button>
        ))}
      <Menu trigger={<IconButton icon={Ellipsis} label={t("manage", { name })} />}>
        {everyday.map(({ icon, label, run }) => (
          <MenuItem key={label} icon={icon} onSelect={run}>
            {label}
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuItem danger icon={Trash2} onSelect={() => setAsking("remove")}>
          {t("remove")}
        </MenuItem>
      </Menu>
      {asking === "edit" && <AgentDialog agent={agent} onClose={close} />}
      {asking === "remove" && (
        <ConfirmDialog
          danger
          title={t("removeTitle", { name })}
          description={pod ? `${t("removeHint")} ${t("removeKeepsPod")}` : t("removeHint")}
          action={t("remove")}
          onConfirm={() => call("agent_remove", { agent: handle }).then(rememberAgent)}
          onClose={close}
        />
      )}
    </>
  );
}
