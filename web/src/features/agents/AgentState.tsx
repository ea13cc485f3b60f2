import type { Agent } from "@/api";
import { useCapReached } from "@/features/budgets/state";
import { isReady, isStuck, useComputer, useVendorEngines } from "@/features/computers";
import { splitModel, useProviders } from "@/features/providers";
import { useMember } from "@/features/roster";
import { useLiveTurns, usePendingApprovals } from "@/features/turns";
import { Badge, Spinner } from "@/ui";
import { factsOf } from "./engines";
import { LimitBadge, useIsLimited } from "./Limit";
import { t } from "./strings";

/** What an agent is doing now, or why it cannot work. */
export function AgentState({ agent }: { agent: Agent }) {
  const { online } = useMember(agent.handle);
  const working = useLiveTurns().some((turn) => turn.agent === agent.handle);
  const asking = usePendingApprovals().data?.approvals.some((approval) => approval.agent === agent.handle);
  const engine = factsOf(useVendorEngines(agent.computer), agent);
  const { revoked, pod } = useComputer(agent.computer) ?? {};
  const limited = useIsLimited(agent);
  const capped = useCapReached(agent.handle) && agent.engine !== "external";
  const lostProvider = useProviders()?.every(({ name }) => name !== splitModel(agent.model ?? "").provider);

  if (asking) return <Badge tone="warn">{t("asking")}</Badge>;
  if (working) {
    return (
      <Badge tone="accent">
        <Spinner />
        {t("working")}
      </Badge>
    );
  }
  if (agent.paused) return <Badge tone="warn">{t("paused")}</Badge>;
  if (revoked) return <Badge tone="danger">{t("revoked")}</Badge>;
  if (capped) return <Badge tone="warn">{t("capped")}</Badge>;
  if (limited) return <LimitBadge agent={agent} />;
  if (pod && isStuck(pod)) return <Badge tone="danger">{t("podStuck")}</Badge>;
  if (pod?.state === "starting") return <Badge tone="accent">{t("podStarting")}</Badge>;
  if (!online && !pod) return <Badge>{t(agent.engine === "external" ? "offline" : "asleep")}</Badge>;
  if (engine && !isReady(engine)) return <Badge tone="danger">{t("noEngine")}</Badge>;
  if (agent.engine === "managed" && lostProvider) return <Badge tone="danger">{t("noProvider")}</Badge>;
  return <Badge tone="ok">{t("ready")}</Badge>;
}
