import { useNavigate } from "@tanstack/react-router";
import { Archive, ArchiveRestore, Mail as Envelope, MailX, Reply, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { call, type Mail, type MailThread, type MailThreadView, type Message, useVerb } from "@/api";
import { MessageFrame, NoticeItem } from "@/features/messages";
import { Body } from "@/features/messages/Body";
import { LiveTurns } from "@/features/turns";
import { ReceiptList } from "@/features/turns/Receipts";
import { formatWhen } from "@/i18n/format";
import { useWatched } from "@/lib/media";
import { usePanels } from "@/lib/panels";
import { EmptyState, IconButton, Loading, RefusalNotice, toastRefusal } from "@/ui";
import { ofTheList } from "./address";
import { GuardNote } from "./GuardNote";
import { Incoming } from "./Incoming";
import { Instruct } from "./Instruct";
import { useMailboxes } from "./mailboxes";
import { NewMail } from "./NewMail";
import { Outgoing } from "./Outgoing";
import { PaneBar } from "./parts";
import { useThread } from "./state";
import { t } from "./strings";
import { ConfirmDelete } from "./ThreadsMenu";
import { useScrolling } from "./useScrolling";

export function ThreadView({ id }: { id: string }) {
  const { data, error, refetch } = useThread(id);
  if (data && error?.status !== 404) return <OpenThread view={data} />;
  return (
    <>
      <PaneBar title={t("thread")} />
      {error?.status === 404 ? (
        <EmptyState icon={MailX} title={t("noThread")} hint={t("noThreadHint")} />
      ) : error ? (
        <RefusalNotice error={error} onRetry={refetch} className="m-4" />
      ) : (
        <Loading />
      )}
    </>
  );
}

function OpenThread({ view: { thread, mails, notes } }: { view: MailThreadView }) {
  const { id } = thread;
  const requests = useVerb("request_list", { room: id, limit: 1000 }).data?.requests;
  const entries = [...mails, ...notes].sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
  const messagesOf = (entry: Mail | Message) => ("messages" in entry ? entry.messages : [entry.id]);
  const requestOf = (entry: Mail | Message) =>
    requests?.find(({ message }) => messagesOf(entry).includes(message ?? ""));

  const { at = 0 } = usePanels();
  const linked = useVerb(
    "chat_read",
    { room: id, after: Math.max(at - 1, 0), limit: 1 },
    { enabled: at > 0 },
  );
  const linkedId = at > 0 ? linked.data?.messages[0]?.id : undefined;
  const target =
    entries.find((entry) => messagesOf(entry).includes(linkedId ?? "")) ??
    mails.findLast(({ state }) => state === "received");
  const { scroller, content, toEnd } = useScrolling(target?.id);

  return (
    <>
      <PaneBar title={thread.subject || t("noSubject")}>
        <Actions thread={thread} />
      </PaneBar>
      <section
        ref={scroller}
        aria-label={t("thread")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2"
      >
        <div ref={content} className="mx-auto flex max-w-4xl flex-col gap-3 py-3">
          {thread.guarded && <GuardNote thread={thread} />}
          {entries.map((entry) => {
            const request = requestOf(entry);
            const receipts = request && <ReceiptList request={request} />;
            return (
              <div key={entry.id} id={entry.id} className="empty:hidden">
                {!("state" in entry) ? (
                  <Note message={entry}>{receipts}</Note>
                ) : entry.state === "received" ? (
                  <Incoming mail={entry}>{receipts}</Incoming>
                ) : (
                  <Outgoing mail={entry} />
                )}
              </div>
            );
          })}
          <LiveTurns room={id} thread={null} />
        </div>
      </section>
      <Instruct thread={thread} onSent={toEnd} />
    </>
  );
}

function Note({ message, children }: { message: Message; children: ReactNode }) {
  if (message.notice) return <NoticeItem message={message} />;
  return (
    <article aria-label={t("note")}>
      <MessageFrame author={message.author} aside={`${formatWhen(message.created_at)} · ${t("note")}`}>
        <Body {...message} />
        {children}
      </MessageFrame>
    </article>
  );
}

function Actions({ thread }: { thread: MailThread }) {
  const { id, unread, archived, last_at } = thread;
  const navigate = useNavigate();
  const mailbox = useMailboxes().data?.mailboxes.find(({ agent }) => agent === thread.agent);
  const [open, setOpen] = useState<"reply" | "delete">();
  const watched = useWatched();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a mail can come between the mark and its event
  useEffect(() => {
    if (unread && watched) call("mail_mark", { threads: [id], unread: false }).catch(console.warn);
  }, [id, unread, watched, last_at]);

  const leave = () => navigate({ to: "/mail", search: ofTheList });
  const mark = (how: { unread?: boolean; archived?: boolean }) =>
    call("mail_mark", { threads: [id], ...how }).catch(toastRefusal);
  const close = () => setOpen(undefined);
  return (
    <>
      {mailbox && <IconButton icon={Reply} label={t("replyMyself")} onClick={() => setOpen("reply")} />}
      <IconButton
        icon={Envelope}
        label={t("markUnread")}
        onClick={() => leave().then(() => mark({ unread: true }))}
      />
      <IconButton
        icon={archived ? ArchiveRestore : Archive}
        label={t(archived ? "restore" : "archive")}
        onClick={() => (archived ? mark({ archived: false }) : leave().then(() => mark({ archived: true })))}
      />
      <IconButton icon={Trash2} label={t("delete")} onClick={() => setOpen("delete")} />
      {open === "reply" && mailbox && <NewMail from={[mailbox]} thread={id} onClose={close} />}
      {open === "delete" && <ConfirmDelete threads={[id]} onDeleted={leave} onClose={close} />}
    </>
  );
}
