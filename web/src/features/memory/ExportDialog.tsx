import { Download } from "lucide-react";
import { useAction } from "@/api";
import { download } from "@/lib/download";
import { submitting, useForm } from "@/lib/form";
import { Button, Dialog, DialogActions, RefusalNotice, Switch, toast } from "@/ui";
import { ScopeField } from "./fields";
import { useScopeNames } from "./parts";
import { GLOBAL, PRIVATE } from "./rules";
import { t } from "./transferStrings";

export function ExportDialog({ scope: first, onClose }: { scope: string; onClose: () => void }) {
  const nameOf = useScopeNames();
  const { values, set } = useForm({ scope: first, with_retired: false });
  const exporting = useAction("memory_export", {
    onSuccess({ markdown, entries }, { scope }) {
      download(
        `memory-${scope === GLOBAL || scope === PRIVATE ? scope : nameOf(scope)}.md`,
        markdown,
        "text/markdown",
      );
      toast(t("exported", { count: entries }));
      onClose();
    },
  });
  return (
    <Dialog title={t("exportTitle")} description={t("exportHint")} onClose={onClose}>
      <form onSubmit={submitting(() => exporting.mutate(values))} className="flex flex-col gap-4">
        <ScopeField value={values.scope} onChange={(scope) => set({ scope })} />
        <Switch
          label={t("withRetired")}
          hint={t("withRetiredHint")}
          checked={values.with_retired}
          onChange={(with_retired) => set({ with_retired })}
        />
        <RefusalNotice error={exporting.error} />
        <DialogActions>
          <Button type="submit" variant="primary" icon={Download} busy={exporting.isPending}>
            {t("download")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
