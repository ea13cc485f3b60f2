import { Link } from "@tanstack/react-router";
import type { Message } from "@/api";
import { Markdown } from "@/features/markdown";
import { memberNamed } from "@/features/roster";
import { Receipts } from "@/features/turns";
import { formatDateTime, formatList } from "@/i18n/format";
import { t } from "./strings";

export function eventRunInWords({ author, notice }: Message): string {
  const { agents = "", title = "", due = "", late, missed } = notice?.values ?? {};
  const names = {
    name: memberNamed(author).name,
    agents: formatList(agents.split(" ").map((handle) => memberNamed(handle).name)),
    title,
  };
  return [
    t(due ? "eventRun" : "eventRunByHand", names),
    late && t("eventLate", { when: formatDateTime(due) }),
    missed && t("eventMissed", { missed }),
  ]
    .filter(Boolean)
    .join(" ");
}

/** What an event asked of its agents, and where they stand with it. */
export function EventRun({ message }: { message: Message }) {
  const { event, instruction = "" } = message.notice?.values ?? {};
  return (
    <>
      <Link to="/calendar" search={{ event }} className="link ml-2 whitespace-nowrap text-xs">
        {t("openEvent")}
      </Link>
      <div className="my-1 border-l-2 pl-2.5">
        <Markdown text={instruction} />
      </div>
      <Receipts message={message} />
    </>
  );
}
