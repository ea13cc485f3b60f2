import { Shield, ShieldOff } from "lucide-react";
import { useState } from "react";
import { call, type MailThread, useVerb } from "@/api";
import { useMember } from "@/features/roster";
import { ConfirmDialog } from "@/ui";
import { t } from "./strings";

const NOTE = "mx-3 flex gap-2 rounded-md bg-sunken px-3 py-2 text-sm text-soft md:mx-5";

export function GuardNote({ thread: { id, agent } }: { thread: MailThread }) {
  const { name } = useMember(agent);
  const [asking, setAsking] = useState(false);
  const agents = useVerb("agent_list", {}).data?.agents;
  if (agents?.find(({ handle }) => handle === agent)?.engine === "external")
    return (
      <div role="note" className={NOTE}>
        <ShieldOff className="mt-0.5" />
        <p>
          <strong className="font-medium text-ink">{t("unguarded")}</strong> {t("unguardedHint", { name })}
        </p>
      </div>
    );
  return (
    <div role="note" className={NOTE}>
      <Shield className="mt-0.5" />
      <p>
        <strong className="font-medium text-ink">{t("guarded")}</strong> {t("guardedHint", { name })}{" "}
        <button type="button" onClick={() => setAsking(true)} className="link">
          {t("trust")}
        </button>
      </p>
      {asking && (
        <ConfirmDialog
          danger
          title={t("trustTitle")}
          description={t("trustHint", { name })}
          action={t("trust")}
          onConfirm={() => call("room_trust", { room: id })}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  );
}
