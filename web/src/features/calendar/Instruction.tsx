import { Link } from "@tanstack/react-router";
import { Play } from "lucide-react";
import { useState } from "react";
import { type CalendarEvent, type Run, refresh, useAction, useVerb } from "@/api";
import { Markdown } from "@/features/markdown";
import { roomTitle, useRoom } from "@/features/rooms";
import { memberNamed, myHandle } from "@/features/roster";
import { reasonInWords, receiptInWords } from "@/features/turns";
import { State } from "@/features/turns/ReceiptParts";
import { dollars } from "@/features/usage/amounts";
import { formatDateTime, formatList } from "@/i18n/format";
import { Badge, Button, Notice, RefusalNotice, Section } from "@/ui";
import { obstacleInWords } from "./obstacles";
import { rememberEvent } from "./state";
import { t } from "./strings";

/** What an event asks of its agents, and how each run went. */
export function Instruction({ event }: { event: CalendarEvent }) {
  const room = useRoom(event.room ?? "");
  const running = useAction("calendar_run", { onSuccess: () => refresh("calendar_runs") });
  const confirming = useAction("calendar_confirm", { onSuccess: rememberEvent });
  if (!event.instruction) return null;
  const names = formatList(event.agents.map((handle) => memberNamed(handle).name));
  const [asker, author] = [memberNamed(event.asker ?? "").name, memberNamed(event.author ?? "").name];
  const where = room?.kind === "group" ? roomTitle(room) : t(room ? "aDirect" : "otherRoom");
  return (
    <>
      <hr />
      <Section
        title={t("instruction")}
        hint={t("wakesIn", { names, where, asker })}
        actions={
          event.may_edit &&
          !event.unconfirmed && (
            <Button
              size="sm"
              icon={Play}
              busy={running.isPending}
              onClick={() => running.mutate({ event: event.id })}
            >
              {t("runNow")}
            </Button>
          )
        }
      >
        <div className="rounded-lg bg-sunken px-3 py-2">
          {/* Markdown can hide words from the person who confirms them. */}
          {event.unconfirmed ? (
            <p className="wrap-anywhere whitespace-pre-wrap">{event.instruction}</p>
          ) : (
            <Markdown text={event.instruction} />
          )}
        </div>
        {event.unconfirmed ? (
          <Notice tone="warn">
            <p>{t("unconfirmed", { author, asker })}</p>
            {event.asker === myHandle() && (
              <Button
                size="sm"
                busy={confirming.isPending}
                onClick={() => confirming.mutate({ event: event.id, version: event.version })}
                className="mt-2"
              >
                {t("confirm")}
              </Button>
            )}
          </Notice>
        ) : (
          <p className="text-sm text-soft">
            {event.next_run ? t("nextRun", { when: formatDateTime(event.next_run) }) : t("noNextRun")}
          </p>
        )}
        <RefusalNotice error={running.error ?? confirming.error} />
      </Section>
      <Section title={t("runs")}>
        <ul className="-mt-2 divide-y text-sm">
          <Runs event={event.id} />
        </ul>
      </Section>
    </>
  );
}

function Runs({ event, before }: { event: string; before?: string }) {
  const { data, error, refetch } = useVerb("calendar_runs", { event, before });
  const [earlier, setEarlier] = useState(false);
  return (
    <>
      {data?.runs.map((run) => (
        <RunLine key={run.id} run={run} />
      ))}
      {data?.runs.length === 0 && <li className="py-1 text-faint">{t("noRuns")}</li>}
      {error && (
        <li>
          <RefusalNotice error={error} onRetry={refetch} />
        </li>
      )}
      {data?.more &&
        (earlier ? (
          <Runs event={event} before={data.runs.at(-1)?.id} />
        ) : (
          <li className="pt-2">
            <Button size="sm" onClick={() => setEarlier(true)}>
              {t("earlierRuns")}
            </Button>
          </li>
        ))}
    </>
  );
}

function RunLine({ run }: { run: Run }) {
  return (
    <li className="flex flex-col gap-1 py-2">
      <div className="flex flex-wrap items-center gap-x-2">
        <span className="font-medium">{formatDateTime(run.due_at ?? run.created_at)}</span>
        {run.late && <Badge tone="warn">{t("late")}</Badge>}
        {!run.due_at && <Badge>{t("byHand")}</Badge>}
        {run.cost > 0 && <span className="text-faint text-xs">{dollars(run.cost)}</span>}
        {run.seq && (
          <Link
            to="/rooms/$room"
            params={{ room: run.room }}
            search={{ at: run.seq }}
            className="link reach ml-auto"
          >
            {t("openMessage")}
          </Link>
        )}
      </div>
      {run.late && (
        <p className="text-faint text-xs">{t("startedAt", { when: formatDateTime(run.created_at) })}</p>
      )}
      {run.missed > 0 && <p className="text-faint text-xs">{t("missed", { count: run.missed })}</p>}
      {run.code && (
        <p className="text-danger text-xs">
          {t("didNotStart", { why: obstacleInWords(run.code, run.reason) })}
        </p>
      )}
      {run.receipts.map((receipt) => (
        <div key={receipt.agent} className="text-soft text-xs">
          <State state={receipt.state}>{receiptInWords(receipt)}</State>
          {receipt.reason && <p className="text-faint">{reasonInWords(receipt.code, receipt.reason)}</p>}
        </div>
      ))}
    </li>
  );
}
