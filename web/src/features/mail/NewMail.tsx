import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { cached, call, type MailboxView, type Refusal } from "@/api";
import { useRoster } from "@/features/roster";
import { Dialog, Field, Select } from "@/ui";
import { ofTheList } from "./address";
import { asSent, MailForm, type Typed } from "./MailForm";
import { addressOf } from "./state";
import { t } from "./strings";
import { useUnsent } from "./unsent";

const BLANK: Typed = { to: "", cc: "", subject: "", text: "", files: [] };

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function replyIn(thread: string): Typed {
  const mails = cached("mail_get", { thread })?.mails ?? [];
  const received = mails.filter(({ state }) => state === "received");
  const heard = received.findLast(({ set_aside }) => !set_aside) ?? received.at(-1);
  const { to = [], subject = "" } = heard ?? mails.at(-1) ?? {};
  return {
    ...BLANK,
    to: heard ? (heard.reply_to ?? heard.sender) : to.join(", "),
    subject: /^re:/i.test(subject) ? subject : `Re: ${subject}`,
  };
}

interface NewMailProps {
  from: MailboxView[];
  /** To reply there. */
  thread?: string;
  onClose: () => void;
}

export function NewMail({ from, thread, onClose }: NewMailProps) {
  const navigate = useNavigate();
  const named = useRoster();
  const [start] = useState(() => (thread ? replyIn(thread) : BLANK));
  const [unsent, keep] = useUnsent<Typed & { agent?: string }>(`new.${thread ?? ""}`);
  const typed = unsent ?? start;
  const agent = (from.find((each) => each.agent === unsent?.agent) ?? from[0])?.agent ?? "";
  const change = (some: Partial<Typed> | { agent: string }) => keep((now) => ({ ...start, ...now, ...some }));
  // A second press after a lost answer sends nothing twice.
  const [attempt, setAttempt] = useState(newKey);

  function drop() {
    keep(undefined);
    onClose();
  }

  async function submit(send: boolean) {
    const input = { agent, thread, send, ...asSent(typed) };
    const mail = await call("mail_write", input, { idempotencyKey: attempt }).catch((refusal: Refusal) => {
      if (!refusal.temporary) setAttempt(newKey());
      throw refusal;
    });
    drop();
    if (!thread) await navigate({ to: "/mail/$room", params: { room: mail.thread }, search: ofTheList });
  }

  return (
    <Dialog wide title={t(thread ? "replyMyself" : "newMail")} onClose={onClose}>
      <MailForm typed={typed} onChange={change} onSubmit={submit} onCancel={drop}>
        <Field label={t("from")}>
          <Select value={agent} onChange={({ target }) => change({ agent: target.value })}>
            {from.map((each) => (
              <option key={each.agent} value={each.agent}>
                {named(each.agent).name} · {addressOf(each)}
              </option>
            ))}
          </Select>
        </Field>
      </MailForm>
    </Dialog>
  );
}
