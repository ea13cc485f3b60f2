import { Webhook as Icon } from "lucide-react";
import { useState } from "react";
import { call, onEvent, refresh, useAction, useVerb } from "@/api";
import { formatWhen } from "@/i18n/format";
import { Badge, Button, ConfirmDialog, Dialog, toastRefusal } from "@/ui";
import { Prose } from "@/ui/Prose";
import { Row } from "@/ui/Rows";
import { Snippet } from "@/ui/Snippet";
import { t } from "./settingsStrings";

const lookAgain = () => refresh("mailhook_get");
onEvent("mailhook.changed", lookAgain);

export function Webhook() {
  const { data: hook } = useVerb("mailhook_get", {}, { staleTime: 0 });
  const rotating = useAction("mailhook_rotate", { gcTime: 0, onSuccess: lookAgain });
  const [asking, setAsking] = useState<"rotate" | "remove">();
  if (!hook) return null;
  const heard = hook.last_mail_at ? t("lastMail", { when: formatWhen(hook.last_mail_at) }) : t("noMailYet");
  return (
    <Row
      lead={<Icon />}
      title={t("webhook")}
      badges={<Badge tone={hook.active ? "ok" : "neutral"}>{t(hook.active ? "on" : "off")}</Badge>}
      detail={hook.active ? `${hook.url} · ${heard}` : t("webhookHint")}
    >
      {hook.active ? (
        (["rotate", "remove"] as const).map((act) => (
          <Button key={act} size="sm" onClick={() => setAsking(act)}>
            {t(act)}
          </Button>
        ))
      ) : (
        <Button
          size="sm"
          busy={rotating.isPending}
          onClick={() => rotating.mutate({}, { onError: toastRefusal })}
        >
          {t("makeSecret")}
        </Button>
      )}
      {asking && (
        <ConfirmDialog
          danger
          title={t(`${asking}Title`)}
          description={t(`${asking}Hint`)}
          action={t(asking)}
          onConfirm={() =>
            asking === "rotate" ? rotating.mutateAsync({}) : call("mailhook_remove", {}).then(lookAgain)
          }
          onClose={() => setAsking(undefined)}
        />
      )}
      {rotating.data && !asking && (
        <Dialog
          wide
          title={t("secret")}
          description={<Prose>{t("secretHint")}</Prose>}
          onClose={rotating.reset}
        >
          {[
            ["CREWROOM_WEBHOOK_URL", rotating.data.url],
            ["CREWROOM_WEBHOOK_SECRET", rotating.data.secret],
          ].map(([name = "", text = ""]) => (
            <div key={name}>
              <p className="mb-1 font-medium font-mono text-xs">{name}</p>
              <Snippet text={text} copyLabel={t("copy", { name })} />
            </div>
          ))}
          <Button variant="primary" onClick={rotating.reset} className="self-end">
            {t("done")}
          </Button>
        </Dialog>
      )}
    </Row>
  );
}
