import { Link } from "@tanstack/react-router";
import { Inbox } from "lucide-react";
import type { MailboxView } from "@/api";
import { useRoster } from "@/features/roster";
import { Avatar, Badge, buttonClass, CopyButton, Count, Section } from "@/ui";
import { Prose } from "@/ui/Prose";
import { Row, Rows } from "@/ui/Rows";
import { useMailboxes } from "./mailboxes";
import { SettingsLink, toSettings } from "./parts";
import { addressOf } from "./state";
import { t } from "./strings";

export function Overview({ mailboxes }: { mailboxes: MailboxView[] }) {
  return (
    <div className="overflow-y-auto">
      <div className="mx-auto max-w-xl p-8">
        <Section title={t("mailboxes")} hint={t("mailboxesHint")}>
          <Mailboxes mailboxes={mailboxes} />
        </Section>
      </div>
    </div>
  );
}

function Mailboxes({ mailboxes }: { mailboxes: MailboxView[] }) {
  const named = useRoster();
  return (
    <Rows>
      {mailboxes.map((mailbox) => {
        const { agent, enabled, unread } = mailbox;
        return (
          <Row
            key={agent}
            lead={<Avatar member={named(agent)} size={28} />}
            title={named(agent).name}
            badges={
              <>
                {!enabled && <Badge tone="warn">{t("off")}</Badge>}
                {unread > 0 && <Count value={unread} label={t("unreadCount", { count: unread })} />}
              </>
            }
            detail={addressOf(mailbox)}
          >
            <CopyButton text={addressOf(mailbox)} label={t("copyAddress", { address: addressOf(mailbox) })} />
            <SettingsLink agent={agent} />
          </Row>
        );
      })}
    </Rows>
  );
}

export function FirstMail({ mailbox }: { mailbox: MailboxView }) {
  const port = useMailboxes().data?.smtp_port;
  const { agent, address, account_address, enabled } = mailbox;
  const { name } = useRoster()(agent);

  function how() {
    if (!enabled) return t("firstOff", { name });
    if (account_address) return t("firstByAccount", { name, address: account_address });
    return port
      ? t("firstBySmtp", { name, address, host: location.hostname, port })
      : t("firstNoWay", { name, address });
  }

  return (
    <div className="flex flex-col items-start gap-3 p-5 text-sm text-soft">
      <h2 className="flex items-center gap-2 font-semibold text-base text-ink">
        <Inbox className="text-accent" />
        {t("noMail")}
      </h2>
      <p className="wrap-anywhere whitespace-pre-line">
        <Prose>{how()}</Prose>
      </p>
      <Link {...toSettings(agent)} className={buttonClass({ size: "sm" })}>
        {t("setUp")}
      </Link>
    </div>
  );
}
