import { useVerb } from "@/api";
// Its events keep the list of mail current.
import "@/features/mail/state";
import { useRooms } from "@/features/rooms";
import { EVERY_STATE, useTasks } from "@/features/tasks";

export const STOPS = [
  "room",
  "needsMe",
  "board",
  "review",
  "graph",
  "memory",
  "documents",
  "skills",
  "calendar",
  "mail",
  "usage",
] as const;
export type Stop = (typeof STOPS)[number];

/** Where each stop is, once the crew has made it. The names are those that `crewroom demo` gives. */
export function useAddresses(): Record<Stop, string | undefined> {
  const room = useRooms().find(({ name }) => name === "tipjar");
  const { tasks } = useTasks({ states: EVERY_STATE });
  const task = (title: string) => tasks.find((each) => each.title === title);
  const [styling, tip] = [task("Follow the system's dark mode"), task("Work out the tip")];
  const thread = useVerb("mail_list", {}).data?.threads[0];
  const document = useVerb("document_list", {}).data?.documents.find(
    ({ name }) => name === "How a bill is split",
  );
  return {
    room: room ? `/rooms/${room.id}` : "/",
    needsMe: "/needs-me",
    board: "/board",
    review: styling && `/tasks/${styling.id}?view=changes`,
    graph: tip && `/tasks/${tip.id}?view=graph`,
    memory: "/memory",
    documents: document ? `/documents/${document.id}` : "/documents",
    skills: "/settings?tab=skills",
    calendar: "/calendar",
    mail: thread && `/mail/${thread.id}`,
    usage: "/usage",
  };
}
