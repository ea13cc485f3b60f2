import { useMutation } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call, refresh, type Suggestion, useVerb } from "@/api";
import {
  Engines,
  engineTitle,
  isReady,
  useComputer,
  useHasPods,
  useVendorEngines,
} from "@/features/computers";
import { ModelPicker, ProviderDialog, ProviderForm, splitModel, useProviders } from "@/features/providers";
import { language } from "@/i18n";
import { submitting } from "@/lib/form";
import { Avatar, Button, Notice, RefusalNotice, Section, toastRefusal } from "@/ui";
import { useFirstTriage } from "./firstTriage";
import { t } from "./strings";

/** Finds something for agents to run on, and offers a crew on it. */
export function Crew({ onDone }: { onDone: () => void }) {
  const builtIn = useComputer();
  const onlyPods = useHasPods() && !builtIn;
  const engines = useVendorEngines() ?? (onlyPods ? [] : undefined);
  const providers = useProviders();
  const [prefersProvider, setPrefersProvider] = useState(false);
  const [model, setModel] = useState("");
  const [fixing, setFixing] = useState(false);
  const hasEngine = engines?.some(isReady);
  const latest = providers?.at(-1);
  const other = hasEngine && (
    <Button variant="ghost" onClick={() => setPrefersProvider(!prefersProvider)}>
      {t(prefersProvider ? "useEngines" : "useProvider")}
    </Button>
  );

  function source() {
    if (!engines || !providers) return null;
    if (hasEngine && !prefersProvider) {
      return <Offer onDone={onDone} other={other} />;
    }
    if (!latest) {
      return (
        <Section title={t(hasEngine ? "provider" : "orProvider")} hint={t("providerHint")}>
          <ProviderForm onSaved={({ name }) => setModel(`${name}/`)}>{other}</ProviderForm>
        </Section>
      );
    }
    const provider = providers.find(({ name }) => name === splitModel(model).provider) ?? latest;
    return (
      <>
        <Offer onDone={onDone} other={other} managed={{ provider: provider.name, model }}>
          <Section
            title={t("model")}
            actions={
              <Button size="sm" variant="ghost" onClick={() => setFixing(true)}>
                {t("editProvider")}
              </Button>
            }
          >
            <ModelPicker autoFocus providers={providers} value={model} onChange={setModel} />
          </Section>
        </Offer>
        {fixing && <ProviderDialog provider={provider} onClose={() => setFixing(false)} />}
      </>
    );
  }

  return (
    <>
      {(hasEngine || !latest) && <Engines />}
      {source()}
    </>
  );
}

interface OfferProps {
  managed?: { provider: string; model: string };
  /** The button to the other kind of engine. */
  other: ReactNode;
  onDone: () => void;
  children?: ReactNode;
}

function Offer({ managed, other, onDone, children }: OfferProps) {
  // The crew is the same on every model, so it is asked for once and not at each key press.
  const suggested = useVerb(
    "agent_suggest",
    { language: language(), model: managed?.provider },
    { gcTime: 0 },
  );
  const crew = suggested.data?.agents;
  const triage = useFirstTriage(crew ?? [], managed);
  const adding = useMutation({
    mutationFn: async () => {
      // One at a time, as the first to join a room leads it.
      for (const agent of crew ?? []) await call("agent_create", { ...agent, model: managed?.model });
      // The crew works without it, so a refusal does not hold up the first run.
      if (triage.settings) await call("triage_set", triage.settings).catch(toastRefusal);
    },
    onSuccess: onDone,
    onError: () => refresh("agent_suggest"),
  });
  const taken = crew?.length === 0;
  return (
    <form onSubmit={submitting(adding.mutate)} className="flex flex-col gap-5">
      {!taken && children}
      <Section title={t("starters")} hint={!taken && t("startersHint")}>
        {taken ? (
          <Notice>{t("taken")}</Notice>
        ) : (
          <ul className="grid min-h-28 gap-2 sm:grid-cols-3">
            {crew?.map((agent) => (
              <Starter key={agent.handle} agent={agent} />
            ))}
          </ul>
        )}
        {triage.told && <p className="text-faint text-sm">{triage.told}</p>}
      </Section>
      <RefusalNotice error={suggested.error} onRetry={suggested.refetch} />
      <RefusalNotice error={adding.error} />
      <div className="flex flex-wrap justify-end gap-2">
        {other}
        {crew && (
          <Button type="submit" variant="primary" autoFocus={!managed} busy={adding.isPending}>
            {t(taken ? "next" : "add")}
            <ArrowRight />
          </Button>
        )}
      </div>
    </form>
  );
}

function Starter({ agent }: { agent: Suggestion }) {
  return (
    <li
      title={agent.persona}
      className="flex items-center gap-3 rounded-lg border p-3 sm:flex-col sm:items-start sm:gap-2"
    >
      <Avatar member={{ ...agent, kind: "agent" }} size={40} />
      <div>
        <p className="font-semibold">
          {agent.name}
          {agent.engine !== "managed" && (
            <span className="ml-2 font-normal text-faint text-xs">
              {engineTitle({ name: agent.engine, command: agent.command })}
            </span>
          )}
        </p>
        <p className="text-sm text-soft">{agent.title}</p>
      </div>
    </li>
  );
}
