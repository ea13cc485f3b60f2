import { ChevronRight, CircleStop, Hand } from "lucide-react";
import { memo } from "react";
import { type Turn, useAction } from "@/api";
import { Markdown } from "@/features/markdown";
import { MessageFrame } from "@/features/messages";
import { useMember } from "@/features/roster";
import { TurnSubagents } from "@/features/subagents";
import { useOpenPanel } from "@/lib/panels";
import { Button, Spinner, toastRefusal } from "@/ui";
import { ApprovalCard } from "./ApprovalCard";
import { Elapsed } from "./Elapsed";
import { useIsInLine, useLiveTurns, usePendingApprovals } from "./state";
import { useStream } from "./streams";
import { t } from "./strings";

/** The agents at work in a room or a thread, each where its message will be. */
export function LiveTurns({ room, thread }: { room: string; thread: string | null }) {
  return useLiveTurns()
    .filter((turn) => turn.room === room && turn.thread === thread)
    .reverse()
    .map((turn) => <LiveTurn key={turn.id} turn={turn} />);
}

const LiveTurn = memo(function LiveTurn({ turn }: { turn: Turn }) {
  const { name } = useMember(turn.agent);
  const openPanel = useOpenPanel();
  const { record, progress } = useStream(turn.id);
  const { doing, detail, text, delivered } = progress;
  const asking = usePendingApprovals().data?.approvals.filter((each) => each.turn === turn.id) ?? [];
  const inLine = useIsInLine(turn);
  if (delivered) return null;

  function activity() {
    if (asking.length) return t("asking");
    if (inLine) return t("inLine");
    if (turn.purpose === "compact") return t("compacting");
    if (turn.state === "held" || (turn.holds > 0 && doing === "starting")) return t("rereading");
    return t(`doing_${doing === "starting" && turn.state !== "starting" ? "thinking" : doing}`);
  }

  return (
    <section aria-label={t("atWork", { name })}>
      <MessageFrame author={turn.agent} aside={<Elapsed from={turn.started_at} to={null} />}>
        {text && (
          <div className={turn.state === "held" ? "text-faint" : undefined}>
            <Markdown text={text} />
          </div>
        )}
        <div className="flex max-w-2xl items-center gap-1">
          <button
            type="button"
            title={t("seeSteps")}
            onClick={() => openPanel({ turn: turn.id })}
            className="-ml-1.5 flex h-7 touch:h-11 min-w-0 items-center gap-1.5 rounded-md px-1.5 text-sm text-soft hover:bg-active"
          >
            {asking.length ? (
              <Hand className="size-3.5 text-warn" />
            ) : (
              <Spinner className="size-3.5 text-accent" />
            )}
            <span className="shrink-0">{activity()}</span>
            {detail && !asking.length && (
              <span className={`truncate text-faint ${doing === "tool" ? "font-mono text-xs" : ""}`}>
                {detail}
              </span>
            )}
            <ChevronRight className="size-3.5 text-faint" />
          </button>
          <StopButton turn={turn.id} />
        </div>
        <TurnSubagents record={record} />
        <div aria-live="polite">
          {asking.map((approval) => (
            <ApprovalCard key={approval.id} approval={approval} />
          ))}
        </div>
      </MessageFrame>
    </section>
  );
});

export function StopButton({ turn }: { turn: string }) {
  const stopping = useAction("turn_stop", { onError: toastRefusal });
  return (
    <Button
      size="sm"
      variant="ghost"
      icon={CircleStop}
      busy={stopping.isPending}
      onClick={() => stopping.mutate({ turn })}
      className="ml-auto"
    >
      {t("stop")}
    </Button>
  );
}
