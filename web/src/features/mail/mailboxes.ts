import { onEvent, onReconnect, refreshSoon, useVerb } from "@/api";

for (const type of ["mail.changed", "member.joined", "member.updated"] as const) {
  onEvent(type, () => refreshSoon("mailbox_list"));
}

// A restart may have brought another way in or out.
onReconnect(() => refreshSoon("mailbox_list"));

export const useMailboxes = () => useVerb("mailbox_list", {});

export const useUnreadMail = () =>
  useMailboxes().data?.mailboxes.reduce((sum, { unread }) => sum + unread, 0) ?? 0;
