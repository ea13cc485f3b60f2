import { Clock } from "lucide-react";
import { addToDraft, focusComposer } from "@/features/composer";
import { discard, type Outgoing, retry, useOutbox, whyRefused } from "@/features/history";
import { myHandle } from "@/features/roster";
import { formatTime } from "@/i18n/format";
import { Button, Notice } from "@/ui";
import { Body } from "./Body";
import { MessageFrame } from "./MessageFrame";
import { t } from "./strings";

const ACTION = "link ml-1 shrink-0 touch:h-11 touch:min-w-11";

export function OutgoingItem({ outgoing, continued }: { outgoing: Outgoing; continued: boolean }) {
  const { refusal, nonce, tried, unsaved } = outgoing;
  // All wait for the first.
  const delayed = useOutbox((all) => all.some((each) => each.delayed && !each.refusal));

  function rewrite() {
    addToDraft(outgoing, outgoing);
    discard(nonce);
    focusComposer(outgoing);
  }

  return (
    <article aria-label={t("unsent")} tabIndex={-1} className="text-faint -outline-offset-2">
      <MessageFrame
        author={myHandle()}
        continued={continued}
        aside={!continued && formatTime(outgoing.created_at)}
      >
        <Body {...outgoing} />
        {refusal ? (
          <Notice tone="danger" className="my-1 w-fit">
            {t("refused", { why: whyRefused(outgoing) })}
            <div className="mt-1.5 flex gap-1.5">
              <Button size="sm" onClick={() => retry(outgoing)}>
                {t("retry")}
              </Button>
              <Button size="sm" onClick={rewrite}>
                {t("edit")}
              </Button>
              <Button size="sm" onClick={() => discard(nonce)}>
                {t("discard")}
              </Button>
            </div>
          </Notice>
        ) : (
          delayed && (
            <p className="flex items-center gap-1 text-xs touch:min-h-11">
              <Clock className="size-3" />
              <span className="touch:flex-1">
                {t(unsaved ? "waitingUnsaved" : tried ? "waitingForAnswer" : "waiting")}
              </span>
              {/* A new text would stand beside the first, if that did arrive. */}
              {!tried && (
                <button type="button" onClick={rewrite} className={ACTION}>
                  {t("edit")}
                </button>
              )}
              <button type="button" onClick={() => discard(nonce)} className={ACTION}>
                {t("discard")}
              </button>
            </p>
          )
        )}
      </MessageFrame>
    </article>
  );
}
