import { type Mail, type MailboxView, onEvent, patch, refresh, refreshSoon, upsert, useVerb } from "@/api";
import { isMail } from "@/lib/lane";

function lookAgainAt(room: string) {
  if (!isMail(room)) return;
  refresh("mail_get");
  refreshSoon("mail_list");
}

onEvent("mail.changed", ({ thread }) => thread && lookAgainAt(thread));
onEvent("room.updated", ({ id }) => lookAgainAt(id));
onEvent("message.posted", ({ room, notice }) => notice && lookAgainAt(room));
onEvent("member.updated", () => refreshSoon("mail_list"));

export const useThread = (thread: string) => useVerb("mail_get", { thread });

/** So that the next press has the new version, whether or not its event has come yet. */
export function rememberMail(mail: Mail) {
  patch("mail_get", (view) => {
    const old = view.mails.find(({ id }) => id === mail.id);
    return old && old.version < mail.version ? { ...view, mails: upsert(view.mails, mail, "id") } : view;
  });
  return mail;
}

export const addressOf = ({ account_address, address }: MailboxView) => account_address ?? address;
