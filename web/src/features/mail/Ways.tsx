import { Send, Server } from "lucide-react";
import type { MailboxView } from "@/api";
import { isAdmin, useMe } from "@/features/roster";
import { Badge, Section } from "@/ui";
import { Prose } from "@/ui/Prose";
import { Row, Rows } from "@/ui/Rows";
import { useMailboxes } from "./mailboxes";
import { t } from "./settingsStrings";
import { Webhook } from "./Webhook";

const onOrOff = (on: unknown) => <Badge tone={on ? "ok" : "neutral"}>{t(on ? "on" : "off")}</Badge>;

export function Ways({ mailbox }: { mailbox?: MailboxView }) {
  const port = useMailboxes().data?.smtp_port;
  const me = useMe();
  return (
    <Section title={t("ways")} hint={mailbox && t("waysHint", { address: mailbox.address })}>
      <Rows>
        <Row
          lead={<Server />}
          title={t("listener")}
          badges={onOrOff(port)}
          detail={<Prose>{port ? t("listening", { port }) : t("notListening")}</Prose>}
        />
        {isAdmin(me) && <Webhook />}
        {mailbox && (
          <Row
            lead={<Send />}
            title={t("wayOut")}
            badges={onOrOff(mailbox.way_out)}
            detail={<Prose>{t(`out_${mailbox.way_out ?? "none"}`)}</Prose>}
          />
        )}
      </Rows>
    </Section>
  );
}
