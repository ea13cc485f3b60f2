import { useState } from "react";
import { type Provider, type TunedModel, type Tuning, useAction, useVerb } from "@/api";
import { dollars } from "@/features/usage/amounts";
import { formatNumber } from "@/i18n/format";
import { submitting, useForm } from "@/lib/form";
import {
  Button,
  Dialog,
  DialogActions,
  DialogFooter,
  Field,
  Input,
  Loading,
  RefusalNotice,
  Select,
} from "@/ui";
import { ModelPicker, splitModel } from "./ModelPicker";
import { t } from "./strings";

const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh"] as const;
const PRICES = ["input_price", "cached_input_price", "output_price"] as const;

export function summaryOf(settings: Tuning): string {
  const { context_window, temperature, reasoning_effort, sees_images, input_price, output_price } = settings;
  return [
    context_window && t("windowIs", { tokens: formatNumber(context_window) }),
    temperature !== null && t("temperatureIs", { value: temperature }),
    reasoning_effort && t("effortIs", { value: t(`effort_${reasoning_effort}`) }),
    sees_images !== null && t(sees_images ? "imagesSeen" : "imagesUnseen"),
    input_price !== null && t("priceIs", { input: dollars(input_price), output: dollars(output_price ?? 0) }),
  ]
    .filter(Boolean)
    .join(" · ");
}

interface ModelDialogProps {
  provider: Provider;
  /** Empty to ask which. */
  model: string;
  onClose: () => void;
}

export function ModelDialog({ provider, model, onClose }: ModelDialogProps) {
  const [picked, setPicked] = useState(`${provider.name}/${model}`);
  const [settled, setSettled] = useState(!!model);
  return (
    <Dialog
      wide
      title={t("tuneAt", { name: settled ? picked : provider.name })}
      description={t("tuneHint")}
      onClose={onClose}
    >
      {settled ? (
        <Fetched model={picked} onClose={onClose} />
      ) : (
        <form onSubmit={submitting(() => setSettled(true))} className="flex flex-col gap-4">
          <ModelPicker autoFocus providers={[provider]} value={picked} onChange={setPicked} />
          <DialogActions>
            <Button type="submit" variant="primary" disabled={!splitModel(picked).model.trim()}>
              {t("next")}
            </Button>
          </DialogActions>
        </form>
      )}
    </Dialog>
  );
}

function Fetched({ model, onClose }: { model: string; onClose: () => void }) {
  const { data, error, refetch } = useVerb("model_get", { model }, { gcTime: 0 });
  if (data) return <SettingsForm {...data} onClose={onClose} />;
  return error ? <RefusalNotice error={error} onRetry={refetch} /> : <Loading />;
}

type Typed = Record<keyof Tuning, string>;

const typed = (settings: Tuning, shown = (value: unknown) => `${value ?? ""}`) =>
  Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, shown(value)])) as Typed;

const parsed = ({ reasoning_effort, sees_images, ...numbers }: Typed) => ({
  ...Object.fromEntries(Object.entries(numbers).map(([name, text]) => [name, text ? Number(text) : null])),
  reasoning_effort: EFFORTS.find((effort) => effort === reasoning_effort) ?? null,
  sees_images: sees_images ? sees_images === "true" : null,
});

function SettingsForm({ model, settings, known, onClose }: TunedModel & { onClose: () => void }) {
  const { values, set, field } = useForm(typed(settings));
  const saving = useAction("model_update", { onSuccess: onClose });
  const published = typed(known, (value) => `${value ?? t("unknown")}`);
  const priced = PRICES.some((price) => values[price]);
  return (
    <form
      onSubmit={submitting(() => saving.mutate({ model, ...parsed(values) }))}
      className="flex flex-col gap-4"
    >
      <div className="grid gap-4 sm:grid-cols-2 sm:gap-x-3">
        <Field label={t("window")} hint={t("windowHint")}>
          <Input
            autoFocus
            type="number"
            min={4_000}
            max={1e8}
            placeholder={published.context_window}
            {...field("context_window")}
          />
        </Field>
        <Field label={t("images")}>
          <Select {...field("sees_images")}>
            <option value="">{t("imagesTried")}</option>
            <option value="true">{t("imagesSeen")}</option>
            <option value="false">{t("imagesUnseen")}</option>
          </Select>
        </Field>
        <Field label={t("temperature")}>
          <Input
            type="number"
            min={0}
            max={2}
            step="any"
            placeholder={t("byDefault")}
            {...field("temperature")}
          />
        </Field>
        <Field label={t("effort")}>
          <Select {...field("reasoning_effort")}>
            <option value="">{t("byDefault")}</option>
            {EFFORTS.map((effort) => (
              <option key={effort} value={effort}>
                {t(`effort_${effort}`)}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <fieldset className="grid min-w-0 grid-cols-3 gap-3">
        <legend className="mb-1.5 text-faint text-xs">{t("prices")}</legend>
        {PRICES.map((price) => (
          <Field key={price} label={t(price)}>
            <Input
              type="number"
              min={0}
              max={100_000}
              step="any"
              required={priced && price !== "cached_input_price"}
              placeholder={
                priced ? (price === "cached_input_price" ? values.input_price : "") : published[price]
              }
              {...field(price)}
            />
          </Field>
        ))}
      </fieldset>
      <DialogFooter error={saving.error}>
        <Button
          variant="ghost"
          onClick={() => set(typed(settings, () => ""))}
          className="order-first mr-auto"
        >
          {t("clear")}
        </Button>
        <Button type="submit" variant="primary" busy={saving.isPending}>
          {t("save")}
        </Button>
      </DialogFooter>
    </form>
  );
}
