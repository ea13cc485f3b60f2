import { SmilePlus } from "lucide-react";
import { call, type Message } from "@/api";
import { EmojiPicker } from "@/features/emoji";
import { receive } from "@/features/history";
import { myHandle, useRoster } from "@/features/roster";
import { formatList } from "@/i18n/format";
import { Tooltip, toastRefusal } from "@/ui";
import { t } from "./strings";

const PILL =
  "reach flex h-6 touch:h-8 touch:min-w-11 items-center justify-center gap-1 rounded-full border border-transparent bg-hover px-2 text-soft hover:border-line-strong";

export function toggleReaction(message: Message, emoji: string) {
  const mine = message.reactions.some((each) => each.emoji === emoji && each.members.includes(myHandle()));
  call("chat_react", { message: message.id, emoji, on: !mine }).then(receive, toastRefusal);
}

export function Reactions({ message }: { message: Message }) {
  const named = useRoster();
  if (message.reactions.length === 0) return null;
  return (
    <div className="my-1 flex flex-wrap gap-1 touch:gap-y-3">
      {message.reactions.map(({ emoji, members }) => {
        const names = formatList(members.map((handle) => named(handle).name));
        return (
          <Tooltip key={emoji} label={t("reacted", { emoji, names })}>
            <button
              type="button"
              aria-label={`${emoji} ${members.length}: ${names}`}
              aria-pressed={members.includes(myHandle())}
              onClick={() => toggleReaction(message, emoji)}
              className={`${PILL} aria-pressed:border-accent/50 aria-pressed:bg-accent-soft aria-pressed:text-accent`}
            >
              <span className="max-w-32 truncate">{emoji}</span>{" "}
              <span className="font-medium text-xs tabular-nums">{members.length}</span>
            </button>
          </Tooltip>
        );
      })}
      <EmojiPicker
        onPick={(emoji) => toggleReaction(message, emoji)}
        trigger={
          <button type="button" aria-label={t("reactAgain")} className={PILL}>
            <SmilePlus className="size-3.5" />
          </button>
        }
      />
    </div>
  );
}
