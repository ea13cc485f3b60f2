import { Link } from "@tanstack/react-router";
import { CircleCheck, CircleDashed, RefreshCw, TriangleAlert } from "lucide-react";
import { type ComputerView, type EngineFacts, useAction, useVerb } from "@/api";
import { useMe } from "@/features/roster";
import { inWords } from "@/i18n/refusals";
import { Badge, Button, Notice, RefusalNotice, Section, Spinner, toast } from "@/ui";
import { Prose } from "@/ui/Prose";
import { Row, Rows } from "@/ui/Rows";
import {
  engineFix,
  engineTitle,
  isReady,
  POD,
  useAgents,
  useComputer,
  useComputers,
  useHasPods,
  useVendorEngines,
} from "./state";
import { t } from "./strings";

/** The vendors' engines on the computer, each with its fix if it needs one. */
export function Engines() {
  const { data, error, refetch } = useVerb("computer_list", {});
  const builtIn = useComputer();
  const facts = builtIn?.facts;
  const engines = useVendorEngines();
  const looking = useAction("computer_inspect", {
    onSuccess: () => toast(t("looked")),
  });
  if (data && (!builtIn || builtIn.revoked)) return <BuiltInOff />;
  return (
    <Section
      title={t("engines")}
      hint={facts && t("foundOn", { name: facts.name, platform: facts.platform })}
      actions={
        <Button size="sm" icon={RefreshCw} busy={looking.isPending} onClick={() => looking.mutate({})}>
          {t("lookAgain")}
        </Button>
      }
    >
      <RefusalNotice error={error} onRetry={refetch} />
      <RefusalNotice error={looking.error} />
      <Rows>
        {engines?.map((engine) => <EngineRow key={engineTitle(engine)} engine={engine} />) ?? (
          <Row lead={<Spinner />} title={t("looking")} />
        )}
      </Rows>
    </Section>
  );
}

function BuiltInOff() {
  return (
    <Notice>
      {t(useHasPods() ? "podsInstead" : "builtInOff")}{" "}
      <Link to="/computers" className="font-medium underline underline-offset-2">
        {t("seeComputers")}
      </Link>
    </Notice>
  );
}

function EngineRow({ engine }: { engine: EngineFacts }) {
  const ready = isReady(engine);
  const lead = ready ? (
    <CircleCheck className="text-ok" />
  ) : engine.installed ? (
    <TriangleAlert className="text-warn" />
  ) : (
    <CircleDashed />
  );
  return (
    <Row
      lead={lead}
      title={engineTitle(engine)}
      badges={
        <>
          <span className="truncate text-faint text-sm empty:hidden">{engine.version}</span>
          <Badge tone={ready ? "ok" : engine.installed ? "warn" : "neutral"} className="ml-auto">
            {t(ready ? "ready" : engine.installed ? "signedOut" : "missing")}
          </Badge>
        </>
      }
      detail={engine.problem && <Prose>{engineFix(engine)}</Prose>}
    />
  );
}

export function NoSandbox({ computer }: { computer?: string | null }) {
  const { facts, pod } = useComputer(computer) ?? {};
  if (computer === POD || (pod && !facts?.sandbox)) return <Notice>{t("inAPod")}</Notice>;
  if (!facts || facts.sandbox) return null;
  return (
    <Notice tone="warn">
      {t("noSandbox")} <Prose>{inWords(facts.sandbox_problem ?? "")}</Prose>
    </Notice>
  );
}

/** The computers that keep agents from answering, if they or those agents are mine to look after. */
export function ComputerAsleep() {
  const me = useMe();
  const agents = useAgents();
  const concernsMe = ({ id, owner, yours }: ComputerView) =>
    agents.some((agent) => agent.computer === id && (!owner || yours || agent.owner === me.handle));
  return useComputers()
    ?.filter((computer) => !computer.online && (computer.revoked || !computer.pod) && concernsMe(computer))
    .map(({ id, name, owner, revoked }) => (
      <Notice key={id} tone="warn">
        {owner || revoked ? (
          <>
            {t(!owner ? "builtInOff" : revoked ? "revokedNamed" : "asleepNamed", { name })}{" "}
            <Link to="/computers" className="font-medium underline underline-offset-2">
              {t("seeComputers")}
            </Link>
          </>
        ) : (
          <Prose>{t("asleep")}</Prose>
        )}
      </Notice>
    ));
}
