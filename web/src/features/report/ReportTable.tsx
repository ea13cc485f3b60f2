import { Link } from "@tanstack/react-router";
import { Check, ClipboardCheck, GitCommitHorizontal, TriangleAlert } from "lucide-react";
import type { Report, ReportRow, Spend } from "@/api";
import { useRoster } from "@/features/roster";
import { StateIcon, stateInWords, taskName } from "@/features/tasks";
import { duration } from "@/features/turns/Elapsed";
import { compact, dollars } from "@/features/usage/amounts";
import { Avatar, Badge } from "@/ui";
import { t } from "./strings";

// In a thread's panel these columns fold into a second line under the task.
const WIDE = "@max-2xl:hidden";
const NUMBER = "whitespace-nowrap text-right";

const sum = (rows: ReportRow[], field: "seconds" | "retries") =>
  rows.reduce((total, row) => total + row[field], 0);

export function ReportTable({ report }: { report: Report }) {
  const { title, plan, rows, planning, total, started_at, ended_at } = report;
  const inTokens = total.calls > 0 && total.unpriced_calls === total.calls;
  return (
    <section
      aria-label={t("report")}
      className="@container overflow-clip rounded-lg border bg-raised shadow-card"
    >
      <div className="flex items-center gap-2 px-3 py-2.5">
        <ClipboardCheck className="text-accent" />
        <span className="shrink-0 text-faint @max-sm:hidden">{t("report")}</span>
        {plan ? (
          <Link
            to="/plans/$plan"
            params={{ plan }}
            className="truncate touch:-my-3 touch:py-3 font-semibold hover:underline"
          >
            {title}
          </Link>
        ) : (
          <span className="truncate font-semibold">{title}</span>
        )}
        <Badge tone={ended_at ? "ok" : "accent"} className="ml-auto">
          {ended_at
            ? t("endedAfter", { time: duration(Date.parse(ended_at) - Date.parse(started_at)) })
            : t("goesOn")}
        </Badge>
      </div>
      <table className="w-full text-left text-sm tabular-nums [&_:is(td,th)]:px-1.5 @2xl:[&_:is(td,th)]:px-2.5 [&_:is(td,th)]:py-1.5 [&_tr>:first-child]:pl-3! [&_tr>:last-child]:pr-3! [&_tr]:border-t [&_tr]:align-top">
        <thead className="whitespace-nowrap bg-sunken text-faint text-xs">
          <tr className="*:font-medium">
            <th scope="col">{t("task")}</th>
            <th scope="col" className={WIDE}>
              {t("agent")}
            </th>
            <th scope="col" className={WIDE}>
              {t("review")}
            </th>
            <th scope="col" className={WIDE}>
              {t("commit")}
            </th>
            <th scope="col" className={NUMBER}>
              {t("time")}
            </th>
            <th scope="col" className={`${NUMBER} ${WIDE}`}>
              {t("retries")}
            </th>
            <th scope="col" className={NUMBER}>
              {t(inTokens ? "inTokens" : "cost")}
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Row key={row.task} row={row} inTokens={inTokens} />
          ))}
        </tbody>
        <tfoot>
          {planning.calls > 0 && (
            <tr className="text-soft">
              <th scope="row" className="font-normal">
                {t("planning")}
              </th>
              <td colSpan={4} className={WIDE} />
              <td />
              <Cost spend={planning} inTokens={inTokens} />
            </tr>
          )}
          <tr className="bg-sunken font-semibold">
            <th scope="row" className="font-semibold">
              {t("total")}
            </th>
            <td colSpan={3} className={WIDE} />
            <td className={NUMBER}>{duration(1000 * sum(rows, "seconds"))}</td>
            <td className={`${NUMBER} ${WIDE}`}>{sum(rows, "retries")}</td>
            <Cost spend={total} inTokens={inTokens} />
          </tr>
        </tfoot>
      </table>
      {total.unpriced_calls > 0 && (
        <p className="border-t px-3 py-1.5 text-faint text-xs">
          {t("unpriced", { count: total.unpriced_calls })}
        </p>
      )}
    </section>
  );
}

function Row({ row, inTokens }: { row: ReportRow; inTokens: boolean }) {
  return (
    <tr>
      <th scope="row" className="w-full font-normal">
        <Link to="/tasks/$task" params={{ task: row.task }} className="reach flex gap-1.5 hover:underline">
          <span className="pt-0.5">
            <StateIcon task={row} labelled />
          </span>
          <span className="wrap-anywhere">
            <span className="text-faint">{taskName(row)}</span> {row.title}
          </span>
        </Link>
        <div className="mt-1 touch:mt-2 flex @2xl:hidden flex-wrap gap-x-3 gap-y-0.5 pl-5.5 text-soft text-xs">
          <Agent row={row} />
          <Commit row={row} />
          <Review row={row} />
          {row.retries > 0 && <span>{t("retried", { count: row.retries })}</span>}
        </div>
      </th>
      <td className={WIDE}>
        <Agent row={row} />
      </td>
      <td className={`${WIDE} whitespace-nowrap`}>
        <Review row={row} />
      </td>
      <td className={WIDE}>
        <Commit row={row} />
      </td>
      <td className={NUMBER}>{row.agent && duration(1000 * row.seconds)}</td>
      <td className={`${NUMBER} ${WIDE}`}>{row.retries}</td>
      <Cost spend={row.spend} inTokens={inTokens} />
    </tr>
  );
}

function Agent({ row: { agent } }: { row: ReportRow }) {
  const named = useRoster();
  if (!agent) return null;
  return (
    <span className="flex max-w-36 items-center gap-1.5">
      <Avatar member={named(agent)} size={16} />
      <span className="truncate">{named(agent).name}</span>
    </span>
  );
}

function Review({ row: { verdict, reviewer, review_rounds, accepted_by } }: { row: ReportRow }) {
  const named = useRoster();
  if (!reviewer || (verdict !== "approve" && verdict !== "changes"))
    return (
      accepted_by && <span className="text-soft">{t("acceptedBy", { name: named(accepted_by).name })}</span>
    );
  return (
    <span className="flex items-center gap-1">
      {verdict === "approve" ? (
        <Check className="size-3.5 text-ok" />
      ) : (
        <TriangleAlert className="size-3.5 text-warn" />
      )}
      <span>
        {t(verdict, { name: named(reviewer).name })}
        {review_rounds > 1 && <span className="text-faint"> · {t("rounds", { count: review_rounds })}</span>}
      </span>
    </span>
  );
}

function Commit({ row }: { row: ReportRow }) {
  const { commit, commit_url, task, outcome } = row;
  if (!commit)
    return outcome !== "done" && <span className="whitespace-nowrap text-faint">{stateInWords(row)}</span>;
  const look = "reach flex items-center gap-1 font-mono text-accent text-xs/[inherit] hover:underline";
  const short = (
    <>
      <GitCommitHorizontal className="size-3.5" />
      {commit.slice(0, 7)}
    </>
  );
  return commit_url ? (
    <a href={commit_url} target="_blank" rel="noreferrer" className={look}>
      {short}
    </a>
  ) : (
    <Link to="/tasks/$task" params={{ task }} search={{ view: "changes" }} className={look}>
      {short}
    </Link>
  );
}

/** A call with no known price was not free, so a sum that leaves some out is only a floor. */
function Cost({ spend, inTokens }: { spend: Spend; inTokens: boolean }) {
  const { calls, unpriced_calls, cost, input_tokens, output_tokens } = spend;
  const tokens = t("tokens", { input: compact(input_tokens), output: compact(output_tokens) });
  const unpriced = inTokens ? compact(input_tokens + output_tokens) : t("unknown");
  const known = dollars(cost) + (unpriced_calls ? "+" : "");
  return (
    <td title={calls ? tokens : undefined} className={NUMBER}>
      {calls === 0 ? "–" : unpriced_calls === calls ? unpriced : known}
    </td>
  );
}
