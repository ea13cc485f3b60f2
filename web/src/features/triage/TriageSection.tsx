import { type SmallModel, useAction } from "@/api";
import { BUILT_IN, ComputerPicker, engineName, engineProblem, useVendorEngines } from "@/features/computers";
import { ModelPicker, useProviders } from "@/features/providers";
import { isAdmin, useMe } from "@/features/roster";
import { inWords } from "@/i18n/refusals";
import { submitting, useForm, VERBATIM } from "@/lib/form";
import { Button, Field, Input, Notice, RefusalNotice, Section, toast } from "@/ui";
import { Choices } from "@/ui/Choices";
import { Prose } from "@/ui/Prose";
import { rememberTriage, useTriage } from "./state";
import { t } from "./strings";

const SOURCES = ["off", "managed", "claude", "codex"] as const;

const typed = (small: SmallModel | null) => ({
  source: small?.engine ?? ("off" as (typeof SOURCES)[number]),
  model: small?.model ?? "",
  computer: small?.computer ?? BUILT_IN,
  atOnce: `${small?.max_concurrency ?? 2}`,
});

export function TriageSection() {
  const { data, error, refetch } = useTriage();
  const failure = data?.small_model?.last_failure;
  const saved = typed(data?.small_model ?? null);
  return (
    <Section title={t("triage")} hint={t("triageHint")}>
      <RefusalNotice error={error} onRetry={refetch} />
      {data?.problem && <Notice tone="warn">{t("unusable", { problem: inWords(data.problem) })}</Notice>}
      {failure && !data.problem && (
        <Notice tone="warn">
          <Prose>{t("failed", { failure: inWords(failure) })}</Prose>
        </Notice>
      )}
      {data && <TriageForm key={JSON.stringify(saved)} saved={saved} />}
    </Section>
  );
}

function TriageForm({ saved }: { saved: ReturnType<typeof typed> }) {
  const admin = isAdmin(useMe());
  const providers = useProviders();
  const { values, set, field } = useForm(saved);
  const { source, model, computer } = values;
  const login = source === "claude" || source === "codex";
  const vendor = useVendorEngines(computer)?.find(({ name }) => name === source);
  const lacksProvider = source === "managed" && !providers?.length;
  const saving = useAction("triage_set", {
    onSuccess: (settings) => {
      rememberTriage(settings);
      toast(t("saved"));
    },
  });

  function save() {
    if (source === "off") return saving.mutate({ engine: null });
    saving.mutate({
      engine: source,
      model: model.trim() || null,
      computer: login ? computer : null,
      max_concurrency: Number(values.atOnce),
    });
  }

  return (
    <form onSubmit={submitting(save)}>
      <fieldset disabled={!admin} className="flex min-w-0 flex-col gap-3">
        <Choices
          label={t("smallModel")}
          value={source}
          options={SOURCES.map((value) => ({
            value,
            label: value === "off" || value === "managed" ? t(value) : engineName(value),
            hint: t(`about_${value}`),
          }))}
          onChange={(chosen) => set({ source: chosen, model: chosen === saved.source ? saved.model : "" })}
          className="grid-cols-2 sm:grid-cols-4"
        />
        {lacksProvider && providers && <Notice tone="warn">{t("needsProvider")}</Notice>}
        {source === "managed" && providers && !lacksProvider && (
          <ModelPicker providers={providers} value={model} onChange={(picked) => set({ model: picked })} />
        )}
        {login && (
          <div className="grid gap-3 sm:grid-cols-2">
            <ComputerPicker value={computer} onChange={(picked) => set({ computer: picked })} />
            <Field label={t("model")}>
              <Input {...VERBATIM} placeholder={t("ownSmallModel")} {...field("model")} />
            </Field>
          </div>
        )}
        {vendor?.problem && (
          <Notice tone="warn">
            <Prose>{engineProblem(vendor)}</Prose>
          </Notice>
        )}
        {source !== "off" && !lacksProvider && (
          <Field label={t("atOnce")} hint={t("atOnceHint")}>
            <Input type="number" required min={1} max={32} className="max-w-24" {...field("atOnce")} />
          </Field>
        )}
        <RefusalNotice error={saving.error} />
        {admin ? (
          <Button
            type="submit"
            busy={saving.isPending}
            disabled={lacksProvider || JSON.stringify(values) === JSON.stringify(saved)}
            className="self-start"
          >
            {t("save")}
          </Button>
        ) : (
          <p className="text-faint text-xs">{t("adminsChange")}</p>
        )}
      </fieldset>
    </form>
  );
}
