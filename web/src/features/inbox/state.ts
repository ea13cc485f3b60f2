import {
  call,
  type InboxAction,
  type InboxItem,
  type Input,
  onEvent,
  onReconnect,
  patch,
  queryClient,
  refresh,
  useVerb,
  type Verb,
} from "@/api";
import { myHandle } from "@/features/roster";
import { messageMatters, requestMatters, taskMatters } from "./events";

const GATHER_MS = 80;
let due = false;

/** One fetch for a burst of events, and none cut short, so that a steady stream cannot starve the list. */
async function lookAgain() {
  if (due) return;
  due = true;
  await new Promise((resolve) => setTimeout(resolve, GATHER_MS));
  await queryClient
    .getQueryCache()
    .find({ queryKey: ["inbox_list", {}] })
    ?.promise?.catch(() => {});
  due = false;
  refresh("inbox_list");
}

/** Asked of the list that is shown, and of one on its way, which may be older than the event. */
function lookAgainIf(matters: (items: InboxItem[]) => boolean) {
  patch("inbox_list", (inbox) => {
    if (matters(inbox.items)) lookAgain();
    return inbox;
  });
}

for (const type of [
  "inbox.changed",
  "approval.updated",
  "branch.updated",
  "plan.updated",
  "mail.changed",
  "imap.changed",
  "budget.updated",
  "computer.updated",
  "agent.updated",
  "member.updated",
  "room.updated",
  "room.left",
] as const) {
  onEvent(type, lookAgain);
}
onReconnect(lookAgain);
onEvent("request.updated", (request) => lookAgainIf((items) => requestMatters(items, request)));
onEvent("task.updated", (task) => lookAgainIf((items) => taskMatters(items, task)));
onEvent("document.updated", () =>
  lookAgainIf((items) => items.some(({ kind }) => kind === "delivery" || kind === "document_conflict")),
);
onEvent("room.read", ({ room }) =>
  lookAgainIf((items) => items.some((item) => item.kind === "task_mention" && item.room === room)),
);
for (const type of ["message.posted", "message.updated"] as const) {
  onEvent(type, (message) => lookAgainIf((items) => messageMatters(items, message, myHandle())));
}

// Time alone ends some items, such as a cap at the month's end, and sends no event.
export const useInbox = () => useVerb("inbox_list", {}, { refetchOnWindowFocus: "always" });

export const useNeedsMeCount = () => useInbox().data?.items.length ?? 0;

/** Settles items with the verb that the server named for it. */
export async function answer(ids: string[], { verb, args }: Omit<InboxAction, "name">) {
  try {
    await call(verb as Verb, args as Input<Verb>);
    patch("inbox_list", (old) => ({ ...old, items: old.items.filter(({ id }) => !ids.includes(id)) }));
  } finally {
    lookAgain();
  }
}
