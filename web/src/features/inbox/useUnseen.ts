import { type InboxAction, type InboxItem, useVerb } from "@/api";
import { useSeen } from "@/lib/seen";

/** Tells the answers that would approve what the item has yet to fetch and show. */
export function useUnseen({ kind, values: { thread = "", mail, version, conflict = "" } }: InboxItem) {
  const mails = useVerb("mail_get", { thread }, { enabled: kind === "mail_draft" }).data?.mails;
  const draft = mails?.some((each) => each.id === mail && String(each.version) === version);
  const change = useVerb("document_conflict", { conflict }, { enabled: conflict !== "" }).data;
  const seen = useSeen(!!(draft || change));
  return ({ name }: InboxAction) => !seen && (name === "send" || name === "apply");
}
