import { onEvent, onReconnect, queryClient, refreshSoon, useVerb, type Verb } from "@/api";

const lookingAgain =
  (...verbs: Verb[]) =>
  () => {
    for (const verb of verbs) refreshSoon(verb);
  };

export const lookAtQueues = lookingAgain("admin_overview", "admin_queues");
const lookAtPeople = lookingAgain(
  "admin_overview",
  "admin_members",
  "waitlist_list",
  "invitation_list",
  "signup_get",
);

async function lookAtTheLog() {
  const log = { queryKey: ["audit_list"] };
  // A first page on its way may be older than the event.
  await queryClient.cancelQueries(log);
  await queryClient.invalidateQueries(log);
}

for (const look of [lookAtQueues, lookAtPeople, lookAtTheLog]) {
  onEvent("admin.changed", look);
  onReconnect(look);
}
onEvent("presence.changed", lookingAgain("admin_members"));
for (const type of [
  "request.updated",
  "task.updated",
  "branch.updated",
  "mail.changed",
  "bots.changed",
] as const) {
  onEvent(type, lookAtQueues);
}

// Private rooms and duties change the counts with no event that an admin gets.
export const ON_EACH_LOOK = { staleTime: 0 } as const;

export const useOverview = () => useVerb("admin_overview", {}, ON_EACH_LOOK);
