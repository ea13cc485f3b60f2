import { Download } from "lucide-react";
import { useAction } from "@/api";
import { useSession } from "@/features/roster";
import { Button, RefusalNotice, Section, toast } from "@/ui";
import { t } from "./strings";

/** The browser streams it to the disk, so its size does not matter to the page. */
function save({ path }: { path: string }) {
  Object.assign(document.createElement("a"), { href: path, download: "" }).click();
  toast(t("exportStarted"));
}

export function Export() {
  const exporting = useAction("workspace_export", { onSuccess: save });
  const isOwner = useSession().me.role === "owner";
  return (
    <Section title={t("export")} hint={t(isOwner ? "exportHint" : "ownersExport")}>
      <RefusalNotice error={exporting.error} />
      {isOwner && (
        <Button
          icon={Download}
          busy={exporting.isPending}
          onClick={() => exporting.mutate({})}
          className="self-start"
        >
          {t("exportNow")}
        </Button>
      )}
    </Section>
  );
}
