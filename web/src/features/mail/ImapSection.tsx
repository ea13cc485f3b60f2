import { Mail, Plug } from "lucide-react";
import { useState } from "react";
import { call, onEvent, onReconnect, refresh, useAction, useVerb } from "@/api";
import { formatBytes, formatWhen } from "@/i18n/format";
import { Badge, Button, ConfirmDialog, Notice, RefusalNotice, Section, toastRefusal } from "@/ui";
import { Prose } from "@/ui/Prose";
import { NoRows, Row, Rows } from "@/ui/Rows";
import { ImapDialog } from "./ImapDialog";
import { troubleInWords, whySkipped } from "./inboxWords";
import { t } from "./settingsStrings";

const lookAgain = () => refresh("imap_get");
onEvent("imap.changed", lookAgain);
onReconnect(lookAgain);

export function ImapSection({ agent }: { agent: string }) {
  // A check that finds nothing sends no event.
  const { data, error, refetch } = useVerb("imap_get", { agent }, { staleTime: 0 });
  const [open, setOpen] = useState<"edit" | "remove">();
  const checking = useAction("imap_check", { onSettled: lookAgain, onError: toastRefusal });
  const account = data?.account;
  const close = () => setOpen(undefined);
  return (
    <Section
      title={t("imap")}
      actions={
        account === null && (
          <Button size="sm" icon={Plug} onClick={() => setOpen("edit")}>
            {t("connect")}
          </Button>
        )
      }
    >
      <RefusalNotice error={error} onRetry={refetch} />
      {account === null && <NoRows>{t("noImap")}</NoRows>}
      {account && (
        <Rows>
          <Row
            lead={<Mail />}
            title={account.address}
            badges={
              <Badge tone={account.state === "ok" ? "ok" : "danger"}>{t(`imap_${account.state}`)}</Badge>
            }
            detail={t("checked", { host: account.host, when: formatWhen(account.checked_at) })}
          >
            <Button size="sm" busy={checking.isPending} onClick={() => checking.mutate({ agent })}>
              {t("checkNow")}
            </Button>
            <Button size="sm" onClick={() => setOpen("edit")}>
              {t("change")}
            </Button>
            <Button size="sm" onClick={() => setOpen("remove")}>
              {t("disconnect")}
            </Button>
          </Row>
        </Rows>
      )}
      {account?.problem && (
        <Notice tone="danger">
          <Prose>{troubleInWords(account.code, account.problem)}</Prose>{" "}
          {t("nextTry", { when: formatWhen(account.next_check_at) })}
        </Notice>
      )}
      {!!account?.skipped.length && (
        <Notice tone="warn">
          {t("skipped")}
          <ul>
            {account.skipped.map(({ sender, subject, size, at, code }) => (
              <li key={at + subject}>
                {[formatWhen(at), sender, subject, formatBytes(size), whySkipped(code)].join(" · ")}
              </li>
            ))}
          </ul>
        </Notice>
      )}
      {open === "edit" && <ImapDialog agent={agent} account={account} onClose={close} />}
      {open === "remove" && (
        <ConfirmDialog
          danger
          title={t("disconnectTitle", { address: account?.address ?? "" })}
          description={t("disconnectHint")}
          action={t("disconnect")}
          onConfirm={() => call("imap_remove", { agent }).then(lookAgain)}
          onClose={close}
        />
      )}
    </Section>
  );
}
