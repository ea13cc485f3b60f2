import { Link, useParams, useSearch } from "@tanstack/react-router";
import clsx from "clsx";
import { Mail, SquarePen } from "lucide-react";
import { useState } from "react";
import { isAdmin, useMe } from "@/features/roster";
import { useIntent } from "@/lib/intents";
import { useTitle } from "@/lib/title";
import { Button, buttonClass, EmptyState, Loading, Page, RefusalNotice, TopBar } from "@/ui";
import { readMailAddress } from "./address";
import { MailboxSettings } from "./MailboxSettings";
import { useMailboxes } from "./mailboxes";
import { NewMail } from "./NewMail";
import { Overview } from "./Overview";
import { t } from "./strings";
import { ThreadList } from "./ThreadList";
import { ThreadView } from "./ThreadView";
import { Ways } from "./Ways";

export function MailPage() {
  const { room } = useParams({ strict: false });
  const address = readMailAddress(useSearch({ strict: false }));
  const { data, error, refetch } = useMailboxes();
  const [writing, setWriting] = useState(false);
  useIntent("newMail", () => setWriting(true));
  useTitle(t("mail"));
  if (!data) {
    return (
      <Page title={t("mail")}>{error ? <RefusalNotice error={error} onRetry={refetch} /> : <Loading />}</Page>
    );
  }
  const { mailboxes } = data;
  if (mailboxes.length === 0 && !room) return <NoMailbox />;
  const chosen = mailboxes.find(({ agent }) => agent === address.agent);
  const shown = chosen ? [chosen] : mailboxes;
  const settings = mailboxes.find(({ agent }) => agent === address.settings);
  const beside = !!(room || settings);
  return (
    <>
      <TopBar>
        <h1 className="flex-1 font-semibold">{t("mail")}</h1>
        {shown.length > 0 && (
          <Button size="sm" icon={SquarePen} onClick={() => setWriting(true)}>
            {t("newMail")}
          </Button>
        )}
      </TopBar>
      <div className="@container flex min-h-0 flex-1">
        <ThreadList
          {...{ mailboxes, shown }}
          address={{ ...address, agent: chosen?.agent }}
          className={clsx("w-full @3xl:w-84 shrink-0 @3xl:border-r", beside && "@max-3xl:hidden")}
        />
        <div className={clsx("flex min-w-0 flex-1 flex-col", !beside && "@max-3xl:hidden")}>
          {settings ? (
            <MailboxSettings key={settings.agent} mailbox={settings} />
          ) : room ? (
            <ThreadView key={room} id={room} />
          ) : (
            <Overview mailboxes={mailboxes} />
          )}
        </div>
      </div>
      {writing && <NewMail from={shown} onClose={() => setWriting(false)} />}
    </>
  );
}

function NoMailbox() {
  const me = useMe();
  return (
    <Page title={t("mail")}>
      <EmptyState icon={Mail} title={t("noMailbox")} hint={t("noMailboxHint")}>
        <Link to="/agents" className={buttonClass({ variant: "primary" })}>
          {t("toAgents")}
        </Link>
      </EmptyState>
      {isAdmin(me) && <Ways />}
    </Page>
  );
}
