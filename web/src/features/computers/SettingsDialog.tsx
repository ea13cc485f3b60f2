import { type ComputerView, useAction } from "@/api";
import { submitting, useForm, VERBATIM } from "@/lib/form";
import { Button, Dialog, DialogActions, Field, Input, RefusalNotice } from "@/ui";
import { AccessFields } from "./AccessFields";
import { t } from "./pageStrings";
import { computerName } from "./state";

/** Untouched, a number goes on following the server's default. Emptied, it returns to that. */
const changed = (typed: string, old: number) =>
  typed === String(old) ? undefined : typed ? Number(typed) : null;

export function SettingsDialog({ computer, onClose }: { computer: ComputerView; onClose: () => void }) {
  const { id, name, owner, may_place, may_command, max_turns, start_gap_ms } = computer;
  const { values, set, field } = useForm({
    name,
    may_place,
    may_command,
    max_turns: String(max_turns),
    start_gap_ms: String(start_gap_ms),
  });
  const saving = useAction("computer_update", { onSuccess: onClose });
  const save = () =>
    saving.mutate({
      ...values,
      computer: id,
      max_turns: changed(values.max_turns, max_turns),
      start_gap_ms: changed(values.start_gap_ms, start_gap_ms),
    });
  return (
    <Dialog title={computerName(computer)} onClose={onClose}>
      <form onSubmit={submitting(save)} className="flex flex-col gap-4">
        {owner && (
          <Field label={t("name")}>
            <Input required maxLength={80} {...VERBATIM} {...field("name")} />
          </Field>
        )}
        <AccessFields owner={owner} access={values} isPod={!!computer.pod} onChange={set} />
        <div className="grid grid-cols-2 gap-3">
          <Field label={t("maxTurns")} hint={t("maxTurnsHint")}>
            <Input type="number" min={1} max={1000} {...field("max_turns")} />
          </Field>
          <Field label={t("gap")} hint={t("gapHint")}>
            <Input type="number" min={0} max={60000} {...field("start_gap_ms")} />
          </Field>
        </div>
        <RefusalNotice error={saving.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={saving.isPending}>
            {t("save")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
