import { Link } from "@tanstack/react-router";
import { Bot, MessageSquare, Plus, Sparkles } from "lucide-react";
import { useState } from "react";
import { type Agent, useVerb } from "@/api";
import { ComputerAsleep, engineTitle } from "@/features/computers";
import { useOpenDirect } from "@/features/rooms";
import { isAdmin, useMe } from "@/features/roster";
import { useIntent } from "@/lib/intents";
import { useOpenPanel } from "@/lib/panels";
import { Avatar, Button, buttonClass, EmptyState, IconButton, Loading, Page, RefusalNotice } from "@/ui";
import { Row, Rows } from "@/ui/Rows";
import { AgentActions } from "./AgentActions";
import { AgentDialog } from "./AgentDialog";
import { AgentState } from "./AgentState";
import { t } from "./strings";
import { WatchTurn } from "./WatchTurn";

export function AgentsPage() {
  const admin = isAdmin(useMe());
  const openPanel = useOpenPanel();
  const { data, error, isPending, refetch } = useVerb("agent_list", {});
  const [creating, setCreating] = useState(false);
  useIntent("newAgent", () => setCreating(true));
  return (
    <Page
      title={t("agents")}
      actions={
        <Button size="sm" variant="primary" icon={Plus} onClick={() => setCreating(true)}>
          {t("new")}
        </Button>
      }
    >
      <RefusalNotice error={error} onRetry={refetch} />
      <ComputerAsleep />
      {isPending && <Loading />}
      {data?.agents.length === 0 && (
        <EmptyState icon={Bot} title={t("none")} hint={t("noneHint")}>
          {admin && (
            <Link to="/start" className={buttonClass({ variant: "primary" })}>
              <Sparkles />
              {t("starter")}
            </Link>
          )}
          <Button onClick={() => setCreating(true)}>{t("makeOne")}</Button>
        </EmptyState>
      )}
      <Rows>
        {data?.agents.map((agent) => (
          <AgentRow key={agent.id} agent={agent} />
        ))}
      </Rows>
      {creating && (
        <AgentDialog
          onSaved={({ handle }) => openPanel({ member: handle })}
          onClose={() => setCreating(false)}
        />
      )}
    </Page>
  );
}

function AgentRow({ agent }: { agent: Agent }) {
  const { handle, name, title, engine, command, model } = agent;
  const openPanel = useOpenPanel();
  const openDirect = useOpenDirect();
  const brain = engine === "managed" ? [model] : [engineTitle({ name: engine, command }), model];
  return (
    <Row
      lead={<Avatar member={agent} size={36} />}
      title={name}
      badges={<AgentState agent={agent} />}
      detail={
        <span className="line-clamp-1">{[`@${handle}`, title, ...brain].filter(Boolean).join(" · ")}</span>
      }
      onOpen={() => openPanel({ member: handle })}
    >
      <WatchTurn agent={handle} />
      <IconButton icon={MessageSquare} label={t("message", { name })} onClick={() => openDirect(handle)} />
      <AgentActions agent={agent} />
    </Row>
  );
}
