import { useState } from "react";
import type { InboxItem, Mail } from "@/api";
import { Attachments } from "@/features/messages";
import { Button, Dialog, RefusalNotice, Spinner } from "@/ui";
import { DraftEditor, useEditing } from "./DraftEditor";
import { Standing } from "./Incoming";
import { Headers, Words } from "./Letter";
import { WhyItWaits } from "./Outgoing";
import { splitQuote } from "./quoting";
import { useThread } from "./state";
import { t } from "./strings";

function useDraft({ values }: InboxItem) {
  const { data, error, refetch } = useThread(values.thread ?? "");
  const mails = data?.mails;
  const mail = mails?.find(({ id }) => id === values.mail);
  const answered = mails?.find(({ id, state }) => id === mail?.answers && state === "received");
  return { mail, answered, error, refetch };
}

/** Whole, and only in the version that the item's button would send. */
export function InboxDraft({ item }: { item: InboxItem }) {
  const { mail, answered, error, refetch } = useDraft(item);
  if (!mail || String(mail.version) !== item.values.version)
    return error ? <RefusalNotice error={error} onRetry={refetch} /> : <Spinner />;
  return (
    <>
      {answered && (
        <blockquote className="border-l-2 pl-2.5 text-sm text-soft">
          <p className="flex flex-wrap items-center gap-x-2">
            <bdi className="wrap-anywhere font-medium">{answered.sender}</bdi>
            <Standing mail={answered} />
          </p>
          <p className="wrap-anywhere line-clamp-3">{splitQuote(answered.text)[0].slice(0, 1000)}</p>
        </blockquote>
      )}
      <div className="flex flex-col gap-2 rounded-md border bg-sunken px-2.5 py-2">
        <Headers mail={mail} />
        <Words text={mail.text} />
        <Attachments files={mail.attachments} />
      </div>
      <WhyItWaits mail={mail} />
    </>
  );
}

export function EditDraft({ item }: { item: InboxItem }) {
  const { mail } = useDraft(item);
  return mail && <EditButton mail={mail} />;
}

function EditButton({ mail }: { mail: Mail }) {
  const { edit, keep, begin } = useEditing(mail);
  const [open, setOpen] = useState(false);
  function start() {
    begin();
    setOpen(true);
  }
  return (
    <>
      <Button size="sm" onClick={start}>
        {t(edit && !open ? "goOnEditing" : "edit")}
      </Button>
      {open && edit && (
        <Dialog wide title={t("editDraft")} onClose={() => setOpen(false)}>
          <DraftEditor {...{ mail, edit, keep }} />
        </Dialog>
      )}
    </>
  );
}
