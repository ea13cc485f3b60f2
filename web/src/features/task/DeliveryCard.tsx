import clsx from "clsx";
import { CircleCheck, CircleDashed, CircleX, MessageSquare, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { CheckRun, Delivery, Finding, TaskRecord } from "@/api";
import { Markdown } from "@/features/markdown";
import { Attachments } from "@/features/messages";
import { Code } from "@/features/turns";
import { formatNumber } from "@/i18n/format";
import { inWords } from "@/i18n/refusals";
import { useOpenPanel } from "@/lib/panels";
import { Fold, When, Who } from "./parts";
import { findingsOn } from "./record";
import { t } from "./strings";
import { nameOf, returnOf, verdictOf } from "./words";

const LOOKS = {
  good: [CircleCheck, "text-ok"],
  bad: [CircleX, "text-danger"],
  none: [CircleDashed, "text-faint"],
  said: [MessageSquare, "text-accent"],
  back: [Undo2, "text-warn"],
} as const;
// What a program prints to colour a terminal.
// biome-ignore lint/suspicious/noControlCharactersInRegex: it starts with Escape
const COLOUR_CODES = /\x1b\[[\d;]*[mK]/g;

interface CardProps {
  record: TaskRecord;
  delivery: Delivery;
  /** Where no diff shows them in place. */
  listsFindings?: boolean;
}

/** A worker's answer, and what the check, the reviewer and a person made of it. */
export function DeliveryCard({ record, delivery, listsFindings }: CardProps) {
  const { author, answer, turn, check, verdict, review, returned, accepted_by } = delivery;
  const before = record.deliveries.find(({ number }) => number === delivery.number - 1);
  const findings = listsFindings ? findingsOn(record, delivery.id) : [];
  const openPanel = useOpenPanel();
  return (
    <div className="divide-y rounded-lg border text-sm">
      <div className="px-3.5 py-2.5">
        <div className="flex flex-wrap items-center gap-x-2.5">
          <Who handle={author} />
          <When at={delivery.created_at} />
          {delivery.commit && (
            <code className="font-mono text-faint text-xs">{delivery.commit.slice(0, 8)}</code>
          )}
          {turn && (
            <button type="button" onClick={() => openPanel({ turn })} className="link reach ml-auto text-xs">
              {t("seeSteps")}
            </button>
          )}
        </div>
        {answer && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
          <div tabIndex={0} className="mt-1.5 max-h-72 overflow-y-auto text-base">
            <Markdown text={answer} />
          </div>
        )}
        <Attachments files={delivery.attachments} />
      </div>
      {before?.returned && (
        <Step look="back">
          <Fold
            open
            summary={
              <span className="font-medium text-ink">{t("wasToMend", { number: before.number })}</span>
            }
          >
            <Remarks
              remarks={[
                { id: before.id, author: before.returned.by, text: before.returned.reason },
                ...findingsOn(record, before.id),
              ]}
            />
          </Fold>
        </Step>
      )}
      {delivery.changed === false && <Step look="none">{t("unchanged")}</Step>}
      {delivery.changed && before && before.commit === delivery.commit && (
        <Step look="none">{t("sameCode", { number: before.number })}</Step>
      )}
      {check && (
        <Step look={check.outcome === "passed" ? "good" : "bad"}>
          <Check check={check} />
          {check.red_before && <p className="mt-2 text-soft">{t("redBefore")}</p>}
        </Step>
      )}
      {verdict && (
        <Step look={verdict === "approve" ? "good" : verdict === "changes" ? "bad" : "none"}>
          <p className="font-medium">{verdictOf(delivery)}</p>
          {review && <Markdown text={review} />}
        </Step>
      )}
      {findings.length > 0 && (
        <Step look="said">
          <Remarks remarks={findings} />
        </Step>
      )}
      {accepted_by && <Step look="good">{t("saysAccepted", { name: nameOf(accepted_by) })}</Step>}
      {returned && (
        <Step look="back">
          <p className="font-medium">{returnOf(returned)}</p>
          {returned.cause !== "review" && returned.cause !== "check" && (
            <Markdown text={returned.cause === "asked" ? returned.reason : inWords(returned.reason)} />
          )}
          {returned.output && returned.cause !== "check" && (
            <Output text={returned.output} className="mt-2" />
          )}
        </Step>
      )}
    </div>
  );
}

function Step({ look, children }: { look: keyof typeof LOOKS; children: ReactNode }) {
  const [Icon, colour] = LOOKS[look];
  return (
    <div className="flex gap-2 px-3.5 py-2 touch:[&_summary]:-my-3">
      <Icon className={clsx("mt-0.5", colour)} />
      <div className="min-w-0 flex-1">{children}</div>
    </div>
  );
}

type Remark = Pick<Finding, "id" | "text"> & {
  author: string | null;
  path?: string | null;
  line?: number | null;
};

function Remarks({ remarks }: { remarks: Remark[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <ul tabIndex={0} className="flex max-h-64 flex-col gap-1.5 overflow-y-auto">
      {remarks.map(({ id, author, path, line, text }) => (
        <li key={id}>
          <p className="wrap-anywhere text-faint text-xs">
            {nameOf(author)}{" "}
            {path && <code className="ml-1 font-mono">{line ? `${path}:${line}` : path}</code>}
          </p>
          <Markdown text={text} />
        </li>
      ))}
    </ul>
  );
}

export const Output = ({ text, className }: { text: string; className?: string }) => (
  <Code
    text={text.replace(COLOUR_CODES, "").trimEnd() || t("noOutput")}
    label={t("output")}
    className={className}
  />
);

function Check({ check: { outcome, output, seconds } }: { check: CheckRun }) {
  const summary = (
    <>
      <span className="font-medium text-ink">{t(`check_${outcome}`)}</span>
      <span className="ml-1 text-faint text-xs">
        {t("seconds", { amount: formatNumber(Math.max(seconds, 0.1), { maximumFractionDigits: 1 }) })} ·{" "}
        {t("output")}
      </span>
    </>
  );
  return (
    <Fold summary={summary} open={outcome !== "passed"}>
      <Output text={output} />
    </Fold>
  );
}
