import {
  type Mail,
  type MailboxView,
  onEvent,
  patch,
  queryClient,
  refreshSoon,
  upsert,
  useVerb,
} from "@/api";
import { isMail } from "@/lib/lane";

/** This thread alone, since Needs me may show a hundred. An answer on its way may be older than the event. */
async function lookAgainAt(thread: string) {
  if (!isMail(thread)) return;
  refreshSoon("mail_list");
  const queryKey = ["mail_get", { thread }];
  await queryClient.cancelQueries({ queryKey });
  await queryClient.invalidateQueries({ queryKey });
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
