import { Activity, RotateCcw } from "lucide-react";
import { useEffect, useState } from "react";
import { type Agent, call, onEvent, type Pong, refresh, refreshSoon, useAction, useVerb } from "@/api";
import { reasonInWords } from "@/features/turns";
import { Button, ConfirmDialog, Notice, RefusalNotice, Section, toast } from "@/ui";
import { Prose } from "@/ui/Prose";
import { useIsLimited } from "./Limit";
import { useMayManage } from "./state";
import { t } from "./strings";

for (const type of [
  "request.updated",
  "turn.updated",
  "agent.updated",
  "presence.changed",
  "presence.many_changed",
  "computer.updated",
  "budget.updated",
] as const) {
  onEvent(type, () => refreshSoon("agent_status"));
}

/** Whether an agent can work now, and the two things to try when it is silent. */
export function Status({ agent }: { agent: Agent }) {
  const which = { agent: agent.handle };
  const { data, error, refetch } = useVerb("agent_status", which, { gcTime: 0 });
  const pinging = useAction("agent_ping");
  const mayReset = useMayManage(agent) && agent.engine !== "external";
  const [resetting, setResetting] = useState(false);
  const overdue = !useIsLimited(agent) && data?.obstacle === "usage_limit";
  useEffect(() => void (overdue && refresh("agent_status")), [overdue]);

  async function reset() {
    await call("agent_reset", which);
    pinging.reset();
    toast(t("wasReset", { name: agent.name }));
  }

  const load = data && [
    data.turns.length > 0 && t("turnsRunning", { count: data.turns.length }),
    data.waiting > 0 && t("requestsWaiting", { count: data.waiting }),
  ];
  return (
    <Section
      title={t("status")}
      hint={load && (load.filter(Boolean).join(" · ") || t("idle"))}
      actions={
        <>
          <Button size="sm" icon={Activity} busy={pinging.isPending} onClick={() => pinging.mutate(which)}>
            {t("ping")}
          </Button>
          {mayReset && (
            <Button size="sm" icon={RotateCcw} onClick={() => setResetting(true)}>
              {t("reset")}
            </Button>
          )}
        </>
      }
    >
      <RefusalNotice error={error} onRetry={refetch} />
      <RefusalNotice error={pinging.error} />
      {pinging.data && pinging.data.problem !== (data?.reason ?? "") && <PingResult pong={pinging.data} />}
      {data?.obstacle && (
        <Notice tone={pinging.data?.problem === data.reason ? "danger" : "warn"}>
          {reasonInWords(data.obstacle, data.reason)}
        </Notice>
      )}
      {resetting && (
        <ConfirmDialog
          danger
          title={t("resetTitle", { name: agent.name })}
          description={t("resetHint")}
          action={t("reset")}
          onConfirm={reset}
          onClose={() => setResetting(false)}
        />
      )}
    </Section>
  );
}

function PingResult({ pong: { ok, problem, engine_version, milliseconds } }: { pong: Pong }) {
  return (
    <Notice tone={ok ? "ok" : "danger"}>
      {t(ok ? "pong" : "noPong", { milliseconds })}{" "}
      {ok && engine_version && t("engineVersion", { version: engine_version })}
      <Prose>{reasonInWords(null, problem)}</Prose>
    </Notice>
  );
}
