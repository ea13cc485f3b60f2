import { Info } from "lucide-react";
import type { Message } from "@/api";
import { memberNamed } from "@/features/roster";
import { nudgeInWords } from "@/features/tasks/nudges";
import { PausedActions } from "@/features/turns";
import { formatTime } from "@/i18n/format";
import { useOpenPanel } from "@/lib/panels";
import { Attachments } from "./Attachments";
import { EventRun, eventRunInWords } from "./EventRun";
import { ThreadSummary } from "./Footnotes";
import { t } from "./strings";

const RETURN_CAUSES = ["asked", "review", "check", "conflict", "merge_check"] as const;

/** A notice with a code that this app does not know keeps the server's English. */
function wording(message: Message): string {
  const { notice, text } = message;
  const { asker = "", agent = "", before = "", after = "", count } = notice?.values ?? {};
  switch (notice?.code) {
    case "paused_budget":
    case "paused_tokens":
    case "paused_cost":
    case "paused_repeating":
      return t(notice.code, { asker: memberNamed(asker).name });
    case "silent_changes":
      return t("silentChanges", { agent: memberNamed(agent).name, count: Number(count) });
    case "change_kept":
      return t("changeKept", { branch: notice.values.branch ?? "" });
    case "brain_changed":
      return t("brainChanged", { agent: memberNamed(agent).name, before, after });
    case "task_started":
    case "task_resumed":
    case "task_review": {
      const cause = RETURN_CAUSES.find((each) => each === notice.values.cause);
      const names = { agent: memberNamed(agent).name, name: notice.values.name ?? "" };
      return t(cause ? `back_${cause}` : notice.code, names);
    }
    case "task_nudge":
      return nudgeInWords(notice.values.cause, notice.values);
    case "event_run":
      return eventRunInWords(message);
    case "task_attached":
      return t("task_attached", { name: memberNamed(notice.values.member ?? "").name });
    default:
      return text;
  }
}

export function NoticeItem({ message }: { message: Message }) {
  const openPanel = useOpenPanel();
  const { turn, notice, created_at } = message;
  return (
    <article tabIndex={-1} className="flex gap-3 px-3 py-1.5 text-sm text-soft -outline-offset-2 md:px-5">
      <span className="flex w-8 shrink-0 justify-center pt-0.5 text-faint">
        <Info />
      </span>
      <div className="wrap-anywhere min-w-0">
        {wording(message)}{" "}
        {turn && (
          <button type="button" onClick={() => openPanel({ turn })} className="link">
            {t("seeSteps")}
          </button>
        )}
        <time dateTime={created_at} className="ml-2 whitespace-nowrap text-faint text-xs">
          {formatTime(created_at)}
        </time>
        {notice?.code === "event_run" && <EventRun message={message} />}
        <Attachments files={message.attachments} />
        {notice?.values.request && <PausedActions request={notice.values.request} />}
        {message.replies > 0 && <ThreadSummary message={message} />}
      </div>
    </article>
  );
}
