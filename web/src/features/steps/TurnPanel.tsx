import { Link } from "@tanstack/react-router";
import { type ReactNode, Suspense, useState } from "react";
import { type Turn, useVerb } from "@/api";
import { engineName } from "@/features/computers";
import { Graph } from "@/features/graph";
import { roomTitle, useRoom } from "@/features/rooms";
import { useMember } from "@/features/roster";
import { TurnSubagents } from "@/features/subagents";
import { ApprovalCard, Elapsed, reasonInWords, StopButton, TurnBadge, useStream } from "@/features/turns";
import { costOf, tokensInWords } from "@/features/usage";
import { Waking } from "@/features/why";
import { formatWhen } from "@/i18n/format";
import { useOpenPanel } from "@/lib/panels";
import { Avatar, Loading, Notice, RefusalNotice, SidePanel } from "@/ui";
import { Segments } from "@/ui/Choices";
import { Prose } from "@/ui/Prose";
import { t } from "./strings";
import { Timeline } from "./Timeline";

export function TurnPanel({ turn }: { turn: string }) {
  const { record, drafts, error, retry } = useStream(turn);
  const [view, setView] = useState<"list" | "graph">("list");
  const views = (["list", "graph"] as const).map((value) => ({ value, label: t(value) }));
  const actions = record && (
    <>
      {!record.ended_at && <StopButton turn={turn} />}
      <Segments label={t("view")} value={view} options={views} onChange={setView} />
    </>
  );
  if (record && view === "graph") {
    return (
      <SidePanel title={t("steps")} actions={actions} bare>
        <Suspense fallback={<Loading />}>
          <Graph room={record.room} turn={turn} details />
        </Suspense>
      </SidePanel>
    );
  }
  return (
    <SidePanel title={t("steps")} actions={actions}>
      <RefusalNotice error={error} onRetry={retry} />
      {record ? (
        <>
          <Summary turn={record} />
          <TurnSubagents record={record} />
          <Timeline record={record} drafts={drafts} />
          {record.approvals.map(
            (approval) =>
              approval.state === "pending" && <ApprovalCard key={approval.id} approval={approval} />,
          )}
          {record.detail && (
            <Notice tone={record.state === "failed" ? "danger" : "neutral"}>
              <Prose>{reasonInWords(record.reason, record.detail)}</Prose>
            </Notice>
          )}
        </>
      ) : (
        !error && <Loading />
      )}
    </SidePanel>
  );
}

function Summary({ turn }: { turn: Turn }) {
  const agent = useMember(turn.agent);
  const room = useRoom(turn.room);
  const openPanel = useOpenPanel();
  const totals = useVerb("ledger_summary", { turn: turn.id }).data;
  return (
    <div className="flex flex-col gap-3">
      <div className="flex items-center gap-3">
        <Avatar member={agent} size={36} />
        <div className="min-w-0 flex-1">
          <div className="flex items-center gap-2">
            <button
              type="button"
              onClick={() => openPanel({ member: agent.handle })}
              className="truncate touch:-my-3 touch:min-w-11 touch:py-3 text-left font-semibold hover:underline"
            >
              {agent.name}
            </button>
            <TurnBadge turn={turn} />
          </div>
          <p className="wrap-anywhere text-faint text-xs">
            {room && (
              <Link
                to="/rooms/$room"
                params={{ room: room.id }}
                search={{ thread: turn.thread ?? undefined }}
                className="underline decoration-line-strong underline-offset-2 hover:text-ink"
              >
                {roomTitle(room)}
              </Link>
            )}
            {` · ${formatWhen(turn.started_at)} · ${turn.engine === "managed" ? turn.model : [engineName(turn.engine), turn.engine_version, turn.model].filter(Boolean).join(" ")}`}
          </p>
        </div>
      </div>
      <Waking turn={turn} />
      <dl className="flex divide-x rounded-lg border text-sm">
        <Figure name={t("time")}>
          <Elapsed from={turn.started_at} to={turn.ended_at} />
        </Figure>
        <Figure name={t("tokens")}>{totals?.calls ? tokensInWords(totals) : "–"}</Figure>
        <Figure name={t("cost")}>{totals?.calls ? costOf(totals) : "–"}</Figure>
      </dl>
    </div>
  );
}

function Figure({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div className="flex-auto px-3 py-1.5">
      <dt className="text-faint text-xs">{name}</dt>
      <dd className="font-medium tabular-nums">{children}</dd>
    </div>
  );
}
