import { useNavigate } from "@tanstack/react-router";
import { Undo2 } from "lucide-react";
import { useState } from "react";
import { call, type Document, useVerb } from "@/api";
import { Button, ConfirmDialog, Field, Input, toast } from "@/ui";
import { toDocument } from "./address";
import { Between } from "./Difference";
import { WillBeTold } from "./Followers";
import { rememberDocument } from "./state";
import { t } from "./strings";

export function Restore({ document, version }: { document: Document; version: number }) {
  const { id, version: newest } = document;
  const [summary, setSummary] = useState<string>();
  const navigate = useNavigate();
  const between = { name: id, before: newest, after: version };
  const { data: difference } = useVerb("document_diff", between, { enabled: summary !== undefined });

  async function restore() {
    const saved = await call("document_rollback", { name: id, version, base_version: newest, summary });
    rememberDocument(saved);
    toast(saved.version > newest ? t("savedAs", { version: saved.version }) : t("nothingToSave"));
    navigate(toDocument(id));
  }

  if (document.archived) return null;
  return (
    <>
      <Button size="sm" icon={Undo2} onClick={() => setSummary("")}>
        {t("restore")}
      </Button>
      {summary !== undefined && (
        <ConfirmDialog
          title={t("restoreVersion", { version })}
          description={t("restoreHint", { version: newest + 1 })}
          action={t("restore")}
          disabled={!difference}
          onConfirm={restore}
          onClose={() => setSummary(undefined)}
          wide
        >
          <Field label={t("why")}>
            <Input maxLength={300} value={summary} onChange={({ target }) => setSummary(target.value)} />
          </Field>
          <Between document={id} before={newest} after={version} rows={14} className="shrink-0" />
          <WillBeTold document={document} />
        </ConfirmDialog>
      )}
    </>
  );
}
