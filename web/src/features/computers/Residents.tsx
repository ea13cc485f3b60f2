import { useState } from "react";
import { type Agent, type ComputerView, useAction } from "@/api";
import { AgentState, rememberAgent, WatchTurn } from "@/features/agents";
import { isAdmin, useMe } from "@/features/roster";
import { submitting } from "@/lib/form";
import { useOpenPanel } from "@/lib/panels";
import { Avatar, Button, Dialog, DialogActions, Notice, RefusalNotice } from "@/ui";
import { NoRows, Row, Rows } from "@/ui/Rows";
import { ComputerPicker } from "./ComputerPicker";
import { t } from "./pageStrings";
import { engineTitle, isReady, POD, useAgents, useHasPods, usePlaces } from "./state";

/** A computer's agents. Work in a room that I may not read does not show. */
export function Residents({ computer }: { computer: ComputerView }) {
  const agents = useAgents().filter((agent) => agent.computer === computer.id);
  if (agents.length === 0) return computer.can_place && !computer.pod && <NoRows>{t("noAgents")}</NoRows>;
  return (
    <Rows>
      {agents.map((agent) => (
        <Resident key={agent.id} agent={agent} computer={computer} />
      ))}
    </Rows>
  );
}

function Resident({ agent, computer }: { agent: Agent; computer: ComputerView }) {
  const me = useMe();
  const openPanel = useOpenPanel();
  const [moving, setMoving] = useState(false);
  const places = usePlaces()?.filter(({ id }) => id !== computer.id) ?? [];
  const orPod = useHasPods() && (!computer.pod || computer.revoked);
  const mayMove = (isAdmin(me) || agent.owner === me.handle) && (places.length > 0 || orPod);
  const engine = engineTitle({ name: agent.engine, command: agent.command });
  return (
    <>
      <Row
        lead={<Avatar member={agent} size={28} />}
        title={agent.name}
        badges={<AgentState agent={agent} />}
        detail={<span className="line-clamp-1">{[engine, agent.model].filter(Boolean).join(" · ")}</span>}
        onOpen={() => openPanel({ member: agent.handle })}
      >
        <WatchTurn agent={agent.handle} />
        {mayMove && (
          <Button size="sm" aria-label={t("moveAgent", { name: agent.name })} onClick={() => setMoving(true)}>
            {t("move")}
          </Button>
        )}
      </Row>
      {moving && <MoveDialog agent={agent} places={places} orPod={orPod} onClose={() => setMoving(false)} />}
    </>
  );
}

interface MoveProps {
  agent: Agent;
  places: ComputerView[];
  orPod: boolean;
  onClose: () => void;
}

function MoveDialog({ agent, places, orPod, onClose }: MoveProps) {
  const [chosen, setChosen] = useState(places[0]?.id ?? POD);
  const moving = useAction("agent_update", { onSuccess: rememberAgent });
  const move = () => moving.mutate({ agent: agent.handle, computer: chosen }, { onSuccess: onClose });
  const engine = places
    .find(({ id }) => id === chosen)
    ?.facts?.engines.find(({ name, command }) => name === agent.engine && command === (agent.command ?? ""));
  return (
    <Dialog title={t("moveAgent", { name: agent.name })} description={t("moveHint")} onClose={onClose}>
      <form onSubmit={submitting(move)} className="flex flex-col gap-4">
        <ComputerPicker
          label={t("moveTo")}
          value={chosen}
          onChange={setChosen}
          orPod={orPod}
          without={agent.computer ?? ""}
        />
        {engine && !isReady(engine) && (
          <Notice tone="warn">{t("notReadyThere", { engine: engineTitle(engine) })}</Notice>
        )}
        <RefusalNotice error={moving.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={moving.isPending}>
            {t("move")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
