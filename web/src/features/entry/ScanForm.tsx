import { type LinkPreview, useAction, useVerb } from "@/api";
import { Button, Notice, RefusalNotice } from "@/ui";
import { deviceName, goInside } from "./arrival";
import { Doorway } from "./Doorway";
import { t } from "./strings";

/** It waits for a tap, so that a scanner's preview of the page does not use the code up. */
export function ScanForm({ code, link }: { code: string; link: LinkPreview }) {
  const scan = useAction("session_scan", { onSuccess: () => goInside() });
  const already = useVerb("session_get", {}).data;
  const name = link.member ?? "";
  return (
    <Doorway
      title={t("scanTitle", { workspace: link.workspace ?? "" })}
      hint={t("scanHint", { host: location.host })}
    >
      {already && <Notice tone="warn">{t("scanReplaces", { name: already.me.name })}</Notice>}
      {scan.error?.reason === "dead_link" ? (
        <Notice tone="danger">{t("deadPhone")}</Notice>
      ) : (
        <>
          <RefusalNotice error={scan.error} />
          <Button
            variant="primary"
            size="lg"
            busy={scan.isPending || scan.isSuccess}
            onClick={() => scan.mutate({ code, device: deviceName() })}
          >
            <span className="truncate">{t("scanAs", { name })}</span>
          </Button>
        </>
      )}
    </Doorway>
  );
}
