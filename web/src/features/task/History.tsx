import { Link } from "@tanstack/react-router";
import type { HistoryEntry, Score, TaskRecord } from "@/api";
import { engineName } from "@/features/computers";
import { Markdown } from "@/features/markdown";
import { useRoster } from "@/features/roster";
import { ScoresTable } from "@/features/routing";
import { Elapsed, TurnBadge } from "@/features/turns";
import { formatWhen } from "@/i18n/format";
import { inWords } from "@/i18n/refusals";
import { useOpenPanel } from "@/lib/panels";
import { Avatar, Section } from "@/ui";
import { Prose } from "@/ui/Prose";
import { NoRows, Row, Rows } from "@/ui/Rows";
import { Version } from "./Commission";
import { Output } from "./DeliveryCard";
import { entryInWords } from "./historyWords";
import { Fold, When } from "./parts";
import { t } from "./strings";

const WRITTEN_BY_MEMBERS = ["asked", "answered", "delivered", "returned", "released", "reviewed"];

export function History({ record }: { record: TaskRecord }) {
  const named = useRoster();
  const openPanel = useOpenPanel();
  return (
    <>
      <ol aria-label={t("history")} className="pt-1">
        {record.history.map((entry) => (
          <li
            key={entry.created_at + entry.kind}
            className="relative flex gap-3 pb-3.5 before:absolute before:top-6 before:bottom-1 before:left-2.5 before:w-px before:bg-line last:before:hidden"
          >
            <span className="grid size-5 shrink-0 place-items-center">
              {entry.member ? (
                <Avatar member={named(entry.member)} size={20} />
              ) : (
                <span className="size-2 rounded-full bg-line-strong" />
              )}
            </span>
            <div className="flex min-w-0 flex-1 flex-col gap-1 text-sm">
              <p className="flex items-baseline justify-between gap-3">
                <span className="wrap-anywhere">
                  <Prose>{entryInWords(entry)}</Prose>
                </span>
                <When at={entry.created_at} />
              </p>
              <More entry={entry} record={record} />
            </div>
          </li>
        ))}
      </ol>
      <Section title={t("turns")}>
        {record.turns.length === 0 && <NoRows>{t("noTurns")}</NoRows>}
        <Rows>
          {record.turns.map((turn) => (
            <Row
              key={turn.id}
              lead={<Avatar member={named(turn.agent)} size={24} />}
              title={named(turn.agent).name}
              badges={
                <span className="ml-auto flex">
                  <TurnBadge turn={turn} />
                </span>
              }
              detail={
                <>
                  {formatWhen(turn.started_at)} · <Elapsed from={turn.started_at} to={turn.ended_at} /> ·{" "}
                  {turn.engine === "managed" ? turn.model : engineName(turn.engine)}
                </>
              }
              onOpen={() => openPanel({ turn: turn.id })}
            />
          ))}
        </Rows>
      </Section>
    </>
  );
}

/** What came with an entry. */
function More({ entry: { kind, text, details }, record }: { entry: HistoryEntry; record: TaskRecord }) {
  const delivery = record.deliveries.find(({ number }) => number === details.delivery);
  const at = record.commissions.findIndex(({ version }) => version === details.version);
  const commission = record.commissions[at];
  if (commission && kind === "amended")
    return <Version commission={commission} before={record.commissions[at - 1]} record={record} />;
  if (commission && kind === "sent") {
    return (
      <Fold summary={t("asSent")}>
        <Version commission={commission} record={record} />
      </Fold>
    );
  }
  if (kind === "routed") {
    return (
      <Fold summary={t("scores")}>
        <ScoresTable scores={details.scores as Score[]} chosen={String(details.agent)} />
      </Fold>
    );
  }
  if (kind === "delivered" && delivery) {
    return (
      <>
        {delivery.answer && (
          <Fold summary={t("itsAnswer")}>
            <Said text={delivery.answer} />
          </Fold>
        )}
        {delivery.changed && (
          <Link to="." search={{ view: "changes", delivery: delivery.number }} className="link reach w-fit">
            {t("seeChanges")}
          </Link>
        )}
      </>
    );
  }
  const output =
    kind === "checked"
      ? delivery?.check?.output
      : kind === "returned" && details.cause !== "check" && delivery?.returned?.output;
  // The reviewer's and the check's own entries have just said why.
  const repeats = kind === "returned" && (details.cause === "review" || details.cause === "check");
  return (
    <>
      {text && !repeats && <Said text={WRITTEN_BY_MEMBERS.includes(kind) ? text : inWords(text)} />}
      {output && (
        <Fold summary={t("output")}>
          <Output text={output} />
        </Fold>
      )}
    </>
  );
}

const Said = ({ text }: { text: string }) => (
  <div className="border-l-2 pl-3 text-soft">
    <Markdown text={text} />
  </div>
);
