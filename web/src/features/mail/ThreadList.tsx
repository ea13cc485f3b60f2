import { keepPreviousData } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import clsx from "clsx";
import { Paperclip } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { type Input as Args, type MailboxView, type MailThread, useVerb } from "@/api";
import { useRoster } from "@/features/roster";
import { formatShortDate, formatTime, sameDay } from "@/i18n/format";
import { Avatar, Badge, Button, CopyButton, Input, Loading, RefusalNotice, Select } from "@/ui";
import { FOLDERS, type MailAddress, ofTheList } from "./address";
import { FirstMail } from "./Overview";
import { SettingsLink } from "./parts";
import { addressOf } from "./state";
import { t } from "./strings";
import { ThreadsMenu } from "./ThreadsMenu";

const STEPS: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

function step(event: KeyboardEvent<HTMLElement>) {
  const by = STEPS[event.key];
  if (!by || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const links = [...event.currentTarget.querySelectorAll("a")];
  links[links.indexOf(event.target as HTMLAnchorElement) + by]?.focus();
}

const usePage = (asked: Args<"mail_list">) =>
  useVerb("mail_list", asked, { placeholderData: keepPreviousData, gcTime: 30_000 });

interface ThreadListProps {
  mailboxes: MailboxView[];
  shown: MailboxView[];
  address: MailAddress;
  className: string;
}

export function ThreadList({ mailboxes, shown, address, className }: ThreadListProps) {
  const navigate = useNavigate();
  const named = useRoster();
  const { agent, folder = "inbox", q = "" } = address;
  // The address changes a moment after a key, which would move the caret and break an input method.
  const [typed, setTyped] = useState<string>();
  const choose = (change: MailAddress) =>
    navigate({ to: ".", search: (old: MailAddress) => ({ ...old, ...change }), replace: true });
  // A search from the inbox finds what was archived too.
  const asked = { agent, folder: q.trim() && folder === "inbox" ? "all" : folder, query: q } as const;
  const { data, isPlaceholderData } = usePage(asked);
  const [first] = shown;
  const only = shown.length === 1 && first;

  return (
    <section aria-label={t("threads")} className={clsx("flex min-h-0 flex-col", className)}>
      <div className="flex flex-col gap-2 border-b p-2.5">
        <div className="flex gap-2">
          {mailboxes.length > 1 && (
            <Select
              aria-label={t("mailbox")}
              value={agent ?? ""}
              onChange={({ target }) => choose({ agent: target.value || undefined })}
              className="min-w-0 flex-1"
            >
              <option value="">{t("allMailboxes")}</option>
              {mailboxes.map(({ agent, unread }) => (
                <option key={agent} value={agent}>
                  {named(agent).name}
                  {unread > 0 && ` (${unread})`}
                </option>
              ))}
            </Select>
          )}
          <Select
            aria-label={t("folder")}
            value={folder}
            onChange={({ target }) => choose({ folder: target.value as MailAddress["folder"] })}
            className="min-w-0 flex-1"
          >
            {FOLDERS.map((each) => (
              <option key={each} value={each}>
                {t(`folder_${each}`)}
              </option>
            ))}
          </Select>
        </div>
        <div className="flex items-center gap-1">
          <Input
            type="search"
            maxLength={500}
            aria-label={t("search")}
            placeholder={t("search")}
            value={typed ?? q}
            onBlur={() => setTyped(undefined)}
            onChange={({ target: { value } }) => {
              setTyped(value);
              choose({ q: value || undefined });
            }}
          />
          {!!data?.threads.length && <ThreadsMenu threads={isPlaceholderData ? [] : data.threads} />}
        </div>
        {only && (
          <div className="-my-1 flex items-center gap-1 pl-1 text-sm text-soft">
            <span className="min-w-0 flex-1 truncate">{addressOf(only)}</span>
            {!only.enabled && <Badge tone="warn">{t("off")}</Badge>}
            <CopyButton text={addressOf(only)} label={t("copyAddress", { address: addressOf(only) })} />
            <SettingsLink agent={only.agent} />
          </div>
        )}
      </div>
      <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
        <ul onKeyDown={step} className="empty:hidden">
          <Threads key={JSON.stringify(asked)} asked={asked} marked={!only} />
        </ul>
        {data?.threads.length === 0 && <Nothing asked={asked} mailbox={first} />}
      </div>
    </section>
  );
}

function Nothing({ asked, mailbox }: { asked: Args<"mail_list">; mailbox?: MailboxView }) {
  const any = useVerb("mail_list", { agent: asked.agent, folder: "all", limit: 1 }).data;
  if (!any) return null;
  if (any.threads.length === 0 && mailbox) return <FirstMail mailbox={mailbox} />;
  return (
    <p role="status" className="p-5 text-faint text-sm">
      {t(asked.query ? "noneFound" : "noneHere")}
    </p>
  );
}

/** One page, and on request the next, which begins wherever this one now ends. */
function Threads({ asked, marked }: { asked: Args<"mail_list">; marked: boolean }) {
  const { data, error, refetch } = usePage(asked);
  const [goesOn, setGoesOn] = useState(false);
  if (!data) {
    return (
      <li className="flex p-3">{error ? <RefusalNotice error={error} onRetry={refetch} /> : <Loading />}</li>
    );
  }
  return (
    <>
      {data.threads.map((thread) => (
        <ThreadRow key={thread.id} thread={thread} marked={marked} />
      ))}
      {data.more &&
        (goesOn ? (
          <Threads asked={{ ...asked, before: data.threads.at(-1)?.last_at }} marked={marked} />
        ) : (
          <li className="p-3 text-center">
            <Button size="sm" onClick={() => setGoesOn(true)}>
              {t("older")}
            </Button>
          </li>
        ))}
    </>
  );
}

function ThreadRow({ thread, marked }: { thread: MailThread; marked: boolean }) {
  const { id, unread, name, correspondents, last_at, mails } = thread;
  const agent = useRoster()(thread.agent);
  const today = sameDay(last_at, new Date().toISOString());
  return (
    <li className="border-b">
      <Link
        to="/mail/$room"
        params={{ room: id }}
        search={ofTheList}
        activeOptions={{ includeSearch: false }}
        className="relative block py-2 pr-3 pl-5 text-sm -outline-offset-2 hover:bg-hover aria-[current=page]:bg-active"
      >
        {unread && (
          <span
            role="img"
            aria-label={t("unread")}
            className="absolute top-3.5 left-1.5 size-2 rounded-full bg-accent"
          />
        )}
        <span className="flex items-center gap-1.5">
          <span className={clsx("truncate", unread ? "font-semibold" : "font-medium text-soft")}>
            {name || correspondents[0]}
          </span>
          {mails > 1 && <span className="text-faint text-xs">{mails}</span>}
          <span className="ml-auto flex shrink-0 items-center gap-1.5 text-faint text-xs">
            {thread.has_attachments && <Paperclip role="img" aria-label={t("hasFiles")} className="size-3" />}
            <time dateTime={last_at}>{today ? formatTime(last_at) : formatShortDate(last_at)}</time>
          </span>
        </span>
        <span className="flex items-center gap-1.5">
          <span className={clsx("min-w-0 flex-1 truncate", unread && "font-medium")}>
            {thread.subject || t("noSubject")}
          </span>
          {thread.set_aside && <Badge>{t("folder_set_aside")}</Badge>}
          {thread.has_draft && <Badge tone="warn">{t("state_draft")}</Badge>}
          {thread.has_failed && <Badge tone="danger">{t("state_failed")}</Badge>}
        </span>
        <span className="flex items-center gap-1.5 text-faint">
          <span className="min-w-0 flex-1 truncate">{thread.preview}</span>
          {marked && (
            <span role="img" aria-label={agent.name} title={agent.name}>
              <Avatar member={agent} size={16} />
            </span>
          )}
        </span>
      </Link>
    </li>
  );
}
