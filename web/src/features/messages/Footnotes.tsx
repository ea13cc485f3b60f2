import { EyeOff, X } from "lucide-react";
import { type Message, useAction } from "@/api";
import { useHints, useNewReplies } from "@/features/history";
import { useRoom } from "@/features/rooms";
import { useRoster } from "@/features/roster";
import { formatWhen } from "@/i18n/format";
import { useOpenPanel } from "@/lib/panels";
import { Avatar, Badge, Button, IconButton, toastRefusal } from "@/ui";
import { t } from "./strings";

const MOST_FACES = 4;

export function ThreadSummary({ message }: { message: Message }) {
  const named = useRoster();
  const openPanel = useOpenPanel();
  const unseen = useNewReplies((replies) => replies.some(({ thread }) => thread === message.id));
  return (
    <button
      type="button"
      onClick={() => openPanel({ thread: message.id })}
      className="my-0.5 -ml-1 flex h-7 touch:h-11 max-w-full items-center gap-2 rounded-md pr-2 pl-1 text-sm hover:bg-active"
    >
      <span className="flex gap-0.5">
        {message.repliers.slice(-MOST_FACES).map((handle) => (
          <Avatar key={handle} member={named(handle)} size={20} />
        ))}
      </span>
      <span className="shrink-0 font-medium text-accent">{t("replies", { count: message.replies })}</span>
      {unseen && <Badge tone="accent">{t("new")}</Badge>}
      {message.last_reply_at && (
        <span className="truncate text-faint text-xs">
          {t("lastReply", { when: formatWhen(message.last_reply_at) })}
        </span>
      )}
    </button>
  );
}

/** What the server told the author alone about a message's mentions. */
export function Hints({ message }: { message: Message }) {
  const hints = useHints((all) => all[message.id]);
  const room = useRoom(message.room);
  const adding = useAction("room_invite", { onError: toastRefusal });
  const standing = hints?.filter(
    ({ code, member }) => code !== "not_in_room" || !room?.members.includes(member),
  );
  if (!standing?.length) return null;
  return (
    <div
      role="status"
      className="my-1 flex w-fit items-start gap-2 rounded-lg border border-dashed py-1.5 pr-1.5 pl-2.5 text-sm text-soft"
    >
      <EyeOff className="mt-1 size-3.5 text-faint" />
      <div className="min-w-0">
        {standing.map(({ code, member }) => (
          <p key={member} className="wrap-anywhere flex min-h-6 flex-wrap items-center gap-x-2">
            {t(code, { member })}
            {code === "not_in_room" && room && room.kind !== "direct" && (
              <Button size="sm" onClick={() => adding.mutate({ room: room.id, members: [member] })}>
                {t("addToRoom")}
              </Button>
            )}
          </p>
        ))}
        <p className="text-faint text-xs">{t("onlyYou")}</p>
      </div>
      <IconButton
        icon={X}
        size="sm"
        label={t("dismiss")}
        onClick={() => useHints.setState({ [message.id]: undefined })}
      />
    </div>
  );
}
