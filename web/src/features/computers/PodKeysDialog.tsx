import { KeyRound, Trash2 } from "lucide-react";
import { useId } from "react";
import { type ComputerView, useAction } from "@/api";
import { submitting, useForm, VERBATIM } from "@/lib/form";
import { Button, Dialog, DialogActions, Field, IconButton, Input, RefusalNotice } from "@/ui";
import { NoRows, Row, Rows } from "@/ui/Rows";
import { t } from "./podStrings";

const USUAL = ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "OPENAI_API_KEY", "GEMINI_API_KEY"];

export function PodKeysDialog({ computer, onClose }: { computer: ComputerView; onClose: () => void }) {
  const usual = useId();
  const { values, set, field } = useForm({ name: "", value: "" });
  const saving = useAction("pod_variable");
  const names = computer.pod?.variables ?? [];
  const save = () =>
    saving.mutate({ computer: computer.id, ...values }, { onSuccess: () => set({ name: "", value: "" }) });
  return (
    <Dialog
      title={t("variablesOf", { name: computer.name })}
      description={t("variablesHint")}
      onClose={onClose}
    >
      {names.length === 0 ? (
        <NoRows>{t("noVariables")}</NoRows>
      ) : (
        <Rows>
          {names.map((name) => (
            <Row key={name} lead={<KeyRound />} title={name}>
              <IconButton
                icon={Trash2}
                label={t("remove", { name })}
                onClick={() => saving.mutate({ computer: computer.id, name, value: null })}
              />
            </Row>
          ))}
        </Rows>
      )}
      <form onSubmit={submitting(save)} className="flex flex-col gap-4">
        <div className="grid gap-3 sm:grid-cols-2">
          <Field label={t("name")}>
            <Input
              required
              maxLength={100}
              list={usual}
              placeholder={USUAL[0]}
              {...VERBATIM}
              {...field("name")}
            />
          </Field>
          <Field label={t("value")}>
            <Input
              required
              type="password"
              autoComplete="new-password"
              maxLength={4_000}
              {...field("value")}
            />
          </Field>
        </div>
        <datalist id={usual}>
          {USUAL.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <RefusalNotice error={saving.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={saving.isPending}>
            {t("set")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
