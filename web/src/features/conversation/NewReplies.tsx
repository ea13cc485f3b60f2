import { MessageSquareText, X } from "lucide-react";
import { seeReplies, useNewReplies } from "@/features/history";
import { useRoster } from "@/features/roster";
import { useOpenPanel, usePanels } from "@/lib/panels";
import { IconButton } from "@/ui";
import { t } from "./strings";

/** Leads to replies that would otherwise go unseen, in threads far up the room. Mentions come first. */
export function NewReplies({ room }: { room: string }) {
  const named = useRoster();
  const openPanel = useOpenPanel();
  const open = usePanels().thread;
  const replies = useNewReplies().filter((reply) => reply.room === room && reply.thread !== open);
  const next = replies.find(({ urgent }) => urgent) ?? replies[0];
  if (!next) return null;
  const others = new Set(replies.map(({ thread }) => thread)).size - 1;

  function dismiss() {
    for (const { thread, seq } of replies) seeReplies(thread, seq);
  }

  return (
    <div className="mx-2 mb-1.5 flex shrink-0 items-center rounded-lg bg-accent-soft pr-1 text-accent text-sm md:mx-4">
      <button
        type="button"
        onClick={() => openPanel({ thread: next.thread })}
        className="flex h-8 touch:h-11 min-w-0 flex-1 items-center gap-2 px-3"
      >
        <MessageSquareText />
        <span className="truncate font-medium">
          {t(next.urgent ? "mentionedInThread" : "repliedInThread", { name: named(next.author).name })}
        </span>
        {others > 0 && <span className="shrink-0">{t("moreThreads", { count: others })}</span>}
      </button>
      <IconButton icon={X} size="sm" label={t("dismissReplies")} onClick={dismiss} />
    </div>
  );
}
