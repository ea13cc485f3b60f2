import { textIn } from "@/lib/panels";

export const FOLDERS = [
  "inbox",
  "unread",
  "drafts",
  "sent",
  "failed",
  "set_aside",
  "archived",
  "all",
] as const;

export interface MailAddress {
  agent?: string;
  folder?: (typeof FOLDERS)[number];
  q?: string;
  /** The agent whose mailbox's settings are open. */
  settings?: string;
}

export const readMailAddress = (search: Record<string, unknown>): MailAddress => ({
  agent: textIn(search.agent),
  folder: FOLDERS.find((each) => each === search.folder),
  q: textIn(search.q),
  settings: textIn(search.settings),
});

/** What chooses the list, which stays as threads open and close beside it. */
export const ofTheList = ({ agent, folder, q }: MailAddress) => ({ agent, folder, q });
