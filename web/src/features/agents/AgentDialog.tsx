import { useState } from "react";
import { type Agent, useAction } from "@/api";
import {
  BUILT_IN,
  ComputerPicker,
  isReady,
  NoSandbox,
  POD,
  useHasPods,
  usePlaces,
  useVendorEngines,
} from "@/features/computers";
import { AvatarField, NameAndHandle } from "@/features/profile";
import { ProviderDialog } from "@/features/providers";
import { submitting, useForm } from "@/lib/form";
import { Button, Dialog, DialogFooter, Field, Input, Textarea } from "@/ui";
import { Choices } from "@/ui/Choices";
import { capabilitiesIn, TASKS_AT_ONCE } from "./capabilities";
import { choiceOf, EngineFields, engineOf } from "./EngineFields";
import { StandInFields } from "./StandInFields";
import { rememberAgent } from "./state";
import { t } from "./strings";

const AUTONOMIES = ["manual", "auto", "full"] as const;

interface AgentDialogProps {
  /** The one to change. Without it, a new one is made. */
  agent?: Agent;
  onSaved?: (agent: Agent) => void;
  onClose: () => void;
}

export function AgentDialog({ agent, onSaved, onClose }: AgentDialogProps) {
  const places = usePlaces();
  const hasPods = useHasPods();
  const [addingProvider, setAddingProvider] = useState(false);
  const { values, set, field } = useForm({
    handle: agent?.handle ?? "",
    name: agent?.name ?? "",
    title: agent?.title ?? "",
    emoji: agent?.emoji ?? "",
    avatar: agent?.avatar ?? null,
    persona: agent?.persona ?? "",
    capabilities: agent?.capabilities.join(", ") ?? "",
    atOnce: `${agent?.max_concurrent_tasks ?? ""}`,
    computer: agent?.computer,
    choice: agent && choiceOf(agent),
    ownCommand: (agent && choiceOf(agent) === "acp" && agent.command) || "",
    standIn: agent?.stand_in ?? "",
    standInModel: agent?.stand_in_model ?? "",
    model: agent?.model ?? "",
    autonomy: agent?.autonomy ?? "auto",
  });
  const computer = values.computer ?? places?.[0]?.id ?? (hasPods ? POD : BUILT_IN);
  const ready = useVendorEngines(computer)?.find(isReady);
  const choice =
    values.choice ?? (ready ? choiceOf({ engine: ready.name, command: ready.command }) : "managed");
  const { engine, command } = engineOf(choice, values.ownCommand);
  const external = engine === "external";

  function onSuccess(saved: Agent) {
    rememberAgent(saved);
    onClose();
    onSaved?.(saved);
  }
  const creating = useAction("agent_create", { onSuccess });
  const updating = useAction("agent_update", { onSuccess });

  function submit() {
    const { handle, name, title, emoji, avatar, persona, autonomy } = values;
    const settings = {
      ...{ name, title, emoji, avatar, persona, autonomy, engine, command },
      capabilities: capabilitiesIn(values.capabilities),
      max_concurrent_tasks: values.atOnce ? Number(values.atOnce) : null,
      computer: external ? null : computer,
      model: values.model.trim() || null,
      stand_in: values.standIn || null,
      stand_in_model: values.standInModel.trim() || null,
    };
    if (agent) updating.mutate({ ...settings, agent: handle });
    else creating.mutate({ ...settings, handle });
  }

  return (
    <Dialog wide title={agent ? t("editTitle", { name: agent.name }) : t("new")} onClose={onClose}>
      <form onSubmit={submitting(submit)} className="flex flex-col gap-4">
        <AvatarField member={{ ...values, kind: "agent" }} onChange={set} />
        <NameAndHandle kind="agent" value={values} fixed={!!agent} onChange={set} />
        <div className="grid gap-3 sm:grid-cols-[1fr_1fr_7rem]">
          <Field label={t("title")}>
            <Input maxLength={300} placeholder={t("titleExample")} {...field("title")} />
          </Field>
          <Field label={t("capabilities")} hint={t("capabilitiesHint")}>
            <Input placeholder={t("capabilitiesExample")} {...field("capabilities")} />
          </Field>
          <Field label={t("atOnce")}>
            <Input
              type="number"
              min={1}
              max={1_000}
              placeholder={external ? t("noLimit") : `${TASKS_AT_ONCE}`}
              {...field("atOnce")}
            />
          </Field>
        </div>
        {!external && (
          <Field label={t("persona")}>
            <Textarea maxLength={20_000} placeholder={t("personaExample")} {...field("persona")} />
          </Field>
        )}
        {!external && (
          <ComputerPicker
            orPod
            value={computer}
            onChange={(picked) => set({ computer: picked })}
            hint={agent?.computer && agent.computer !== computer ? t("moveHint") : undefined}
          />
        )}
        <EngineFields
          choice={choice}
          ownCommand={values.ownCommand}
          computer={computer}
          model={values.model}
          mayBeExternal={!agent || agent.engine === "external"}
          // A stand-in model is of the engine that it was named for.
          onChange={(change) => set({ choice, ...change, ...(change.choice && { standInModel: "" }) })}
          onAddProvider={() => setAddingProvider(true)}
        />
        {agent && (agent.engine !== engine || agent.command !== command) && (
          <p className="text-sm text-warn">{t("engineChanged")}</p>
        )}
        {!external && (
          <>
            <StandInFields
              handle={values.handle}
              managedModel={engine === "managed" ? values.model : undefined}
              model={field("standInModel")}
              agent={field("standIn")}
            />
            <Choices
              label={t("autonomy")}
              value={values.autonomy}
              options={AUTONOMIES.map((value) => ({ value, label: t(value), hint: t(`${value}Hint`) }))}
              onChange={(autonomy) => set({ autonomy })}
              className="sm:grid-cols-3"
            />
            <NoSandbox computer={computer} />
          </>
        )}
        <DialogFooter error={creating.error ?? updating.error}>
          <Button type="submit" variant="primary" busy={creating.isPending || updating.isPending}>
            {t(agent ? "save" : "create")}
          </Button>
        </DialogFooter>
      </form>
      {addingProvider && <ProviderDialog onClose={() => setAddingProvider(false)} />}
    </Dialog>
  );
}
