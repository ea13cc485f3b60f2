import { useState } from "react";
import { submitting } from "@/lib/form";
import { Button, Dialog, DialogActions } from "@/ui";
import { Choices } from "@/ui/Choices";
import type { ScopeQuestion } from "./screen";
import { t } from "./strings";

export function ScopeDialog({ scopes, deleting, answer }: ScopeQuestion) {
  const [scope, setScope] = useState(scopes[0] ?? "all");
  return (
    <Dialog title={t(deleting ? "deleteRepeating" : "changeRepeating")} onClose={() => answer()}>
      <form onSubmit={submitting(() => answer(scope))} className="flex flex-col gap-4">
        <Choices
          label={t("appliesTo")}
          value={scope}
          options={scopes.map((value) => ({ value, label: t(`scope_${value}`) }))}
          onChange={setScope}
        />
        <DialogActions>
          <Button type="submit" variant={deleting ? "danger" : "primary"}>
            {t(deleting ? "delete" : "apply")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
