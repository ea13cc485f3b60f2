import { type QuietHours, useAction } from "@/api";
import { submitting, useForm } from "@/lib/form";
import { Button, Field, Input, RefusalNotice, Section, Select, Switch, toast, toastRefusal } from "@/ui";
import { remember } from "./state";
import { t } from "./strings";

const zoneHere = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

export function QuietHoursSection({ hours }: { hours: QuietHours | null }) {
  const saving = useAction("push_configure", { onSuccess: remember, onError: toastRefusal });
  const night = { start: "22:00", end: "08:00", timezone: zoneHere() };
  return (
    <Section title={t("quiet")}>
      <Switch
        label={t("quietOn")}
        hint={t("quietHint")}
        checked={!!hours}
        onChange={(on) => saving.mutate({ quiet_hours: on ? night : null })}
      />
      {hours && <Hours key={JSON.stringify(hours)} hours={hours} />}
    </Section>
  );
}

function Hours({ hours }: { hours: QuietHours }) {
  const { values, field } = useForm({ ...hours });
  const saving = useAction("push_configure", {
    onSuccess: (settings) => {
      remember(settings);
      toast(t("saved"));
    },
  });
  const zones = new Set([zoneHere(), hours.timezone, ...Intl.supportedValuesOf("timeZone")]);
  const empty = values.start === values.end;
  return (
    <form onSubmit={submitting(() => saving.mutate({ quiet_hours: values }))} className="flex flex-col gap-3">
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-[1fr_1fr_2fr]">
        <Field label={t("from")}>
          <Input required type="time" {...field("start")} />
        </Field>
        <Field
          label={t("until")}
          hint={values.end < values.start ? t("nextDay") : undefined}
          error={empty ? t("sameTime") : undefined}
        >
          <Input required type="time" {...field("end")} />
        </Field>
        <Field label={t("zone")} className="max-sm:col-span-2">
          <Select {...field("timezone")}>
            {[...zones].map((zone) => (
              <option key={zone} value={zone}>
                {zone.replaceAll("_", " ")}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <RefusalNotice error={saving.error} />
      {JSON.stringify(values) !== JSON.stringify(hours) && (
        <Button
          type="submit"
          variant="primary"
          disabled={empty}
          busy={saving.isPending}
          className="self-start"
        >
          {t("save")}
        </Button>
      )}
    </form>
  );
}
