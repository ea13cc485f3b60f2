import { ArrowUp } from "lucide-react";
import { useRef } from "react";
import { type MailThread, useAction } from "@/api";
import { MessageInput } from "@/features/composer";
import { useMember } from "@/features/roster";
import { IconButton, RefusalNotice } from "@/ui";
import { t } from "./strings";
import { useUnsent } from "./unsent";

/** A word to the agent, which no correspondent sees. Its answer is a draft. */
export function Instruct({ thread, onSent }: { thread: MailThread; onSent: () => void }) {
  const { name } = useMember(thread.agent);
  const input = useRef<HTMLTextAreaElement>(null);
  const [text = "", keep] = useUnsent<string>(`word.${thread.id}`);
  const posting = useAction("chat_post", {
    onSuccess: (_, sent) => {
      keep((now) => now?.replace(sent.text ?? "", "") || undefined);
      onSent();
    },
  });
  const ready = !!text.trim() && !posting.isPending;
  const send = () => ready && posting.mutate({ room: thread.id, text });
  const label = t(thread.has_draft ? "revise" : "instruct", { name });
  return (
    <div className="mx-auto w-full max-w-4xl shrink-0 px-3 pt-1 pb-3 md:px-5">
      <RefusalNotice error={posting.error} className="mb-2" />
      <div className="flex items-end rounded-xl border border-line-strong bg-raised focus-within:border-accent/70">
        <div className="min-w-0 flex-1 pb-1.5">
          <MessageInput
            ref={input}
            room={thread.id}
            aria-label={label}
            placeholder={label}
            value={text}
            onChange={(typed) => keep(typed || undefined)}
            onSubmit={send}
          />
        </div>
        <IconButton
          icon={ArrowUp}
          variant="primary"
          label={t("tell", { name })}
          disabled={!ready}
          onClick={send}
          className="m-1.5"
        />
      </div>
    </div>
  );
}
