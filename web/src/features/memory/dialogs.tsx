import { useQueries } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { call, type Memory, useAction, verbQuery } from "@/api";
import { Button, ConfirmDialog, Dialog, DialogActions, Field, Input, RefusalNotice } from "@/ui";
import { BriefingDialog } from "./BriefingDialog";
import { EditEntry } from "./EditEntry";
import { ExportDialog } from "./ExportDialog";
import { ImportDialog } from "./ImportDialog";
import { NewEntry } from "./NewEntry";
import type { Overlay } from "./overlay";
import { Quoted } from "./parts";
import { RelateDialog } from "./Relations";
import { PRIVATE } from "./rules";
import { SettingsDialog } from "./SettingsDialog";
import { lookAgain, useEntry } from "./state";
import { t } from "./strings";

export function MemoryDialog({ overlay, onClose }: { overlay: Overlay; onClose: () => void }) {
  switch (overlay.name) {
    case "new":
    case "remember":
      return <NewEntry {...overlay} onClose={onClose} />;
    case "supersede":
      return <NewEntry {...overlay.entry} replacing={overlay.entry} onClose={onClose} />;
    case "edit":
      return <EditEntry entry={overlay.entry} onClose={onClose} />;
    case "relate":
      return <RelateDialog entry={overlay.entry} onClose={onClose} />;
    case "import":
      return <ImportDialog scope={overlay.scope} onClose={onClose} />;
    case "export":
      return <ExportDialog scope={overlay.scope} onClose={onClose} />;
    case "briefing":
      return <BriefingDialog scope={overlay.scope} onClose={onClose} />;
    case "settings":
      return <SettingsDialog onClose={onClose} />;
    case "rivals":
      return <Rivals {...overlay} onClose={onClose} />;
    default:
      return <Ending how={overlay.name} entry={overlay.entry} onClose={onClose} />;
  }
}

interface EndingProps {
  how: "retire" | "reject" | "delete";
  entry: Memory;
  onClose: () => void;
}

function Ending({ how, entry, onClose }: EndingProps) {
  const navigate = useNavigate();
  const [reason, setReason] = useState("");
  async function end() {
    if (how === "delete") {
      await call("memory_delete", { memory: entry.id });
      await navigate({ to: "/memory", search: (old) => ({ ...old, entry: undefined }), replace: true });
    } else await call(`memory_${how}`, { memory: entry.id, reason });
    lookAgain();
  }
  return (
    <ConfirmDialog
      danger={how === "delete"}
      title={t(`${how}Title`)}
      description={t(how === "retire" && entry.scope === PRIVATE ? "retireOwnHint" : `${how}Hint`)}
      action={t(how)}
      onConfirm={end}
      onClose={onClose}
    >
      <Quoted entry={entry} />
      {how !== "delete" && (
        <Field label={t("reason")} hint={t("reasonHint")}>
          <Input
            maxLength={300}
            autoComplete="off"
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
        </Field>
      )}
    </ConfirmDialog>
  );
}

function Rivals({ entry, by, onClose }: { entry: Memory; by: string[]; onClose: () => void }) {
  const accepting = useAction("memory_accept", { onSuccess: onClose, onSettled: () => void lookAgain() });
  const rivals = useQueries({ queries: by.map((memory) => verbQuery("memory_get", { memory })) });
  const choice = (supersede_newer: boolean) => ({
    disabled: accepting.isPending || rivals.some(({ data }) => !data),
    onClick: () => accepting.mutate({ memory: entry.id, version: entry.version, supersede_newer }),
  });
  return (
    <Dialog title={t("rivalsTitle")} description={t("rivalsHint")} onClose={onClose}>
      <Quoted label={t("proposed")} entry={entry} />
      {by.map((id) => (
        <Rival key={id} id={id} />
      ))}
      <RefusalNotice error={accepting.error} />
      <DialogActions>
        <Button {...choice(false)}>{t("keepBoth")}</Button>
        <Button variant="primary" {...choice(true)}>
          {t("replaceNewer")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

function Rival({ id }: { id: string }) {
  const { data, error, refetch } = useEntry(id);
  return data ? (
    <Quoted label={t("active")} entry={data} />
  ) : (
    <RefusalNotice error={error} onRetry={refetch} />
  );
}
