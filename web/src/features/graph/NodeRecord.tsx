import type { ReactNode } from "react";
import { type GraphTurn, type Spend, type TurnStep, useVerb } from "@/api";
import { Markdown } from "@/features/markdown";
import { Code, Elapsed } from "@/features/turns";
import { costOf, tokensInWords } from "@/features/usage";
import { formatWhen } from "@/i18n/format";
import { Loading, RefusalNotice } from "@/ui";
import { faceOf } from "./cells";
import { Status } from "./faces";
import { t } from "./strings";
import type { Node } from "./track";
import { useDrafts } from "./useLatest";

/** All of one node. The graph holds only its beginning. */
export function NodeRecord({ turn, node }: { turn: GraphTurn; node: Node }) {
  const { drafts, recorded } = useDrafts(turn.id, node);
  const asked = { turn: turn.id, node: node.name };
  const { data, error, refetch } = useVerb("graph_node", asked, { enabled: recorded || !!turn.ended_at });
  if (!data && !drafts.length) return error ? <RefusalNotice error={error} onRetry={refetch} /> : <Loading />;

  const steps = data?.steps ?? [];
  const streaming = drafts.filter(({ key }) => !steps.some((step) => step.key === key));
  const running =
    !turn.ended_at && (streaming.length > 0 || steps.some(({ status }) => status === "running"));
  const ends = steps.map(({ updated_at }) => updated_at).sort((a, b) => Date.parse(a) - Date.parse(b));
  return (
    <>
      {!faceOf(node).aside && (
        <Figures
          from={data?.asked_at ?? node.at}
          to={running ? null : (ends.at(-1) ?? node.at)}
          spend={data?.spend}
        >
          {[formatWhen(node.at), data?.models.join(", ") || turn.model].filter(Boolean).join(" · ")}
        </Figures>
      )}
      {steps.map((step) =>
        step.pruned ? (
          <Pruned key={step.key} step={step} />
        ) : step.kind === "tool" ? (
          <Call key={step.key} step={step} />
        ) : (
          <Words key={step.key} kind={step.kind} text={step.output} />
        ),
      )}
      {streaming.map(
        ({ key, kind, output }) => kind !== "tool" && <Words key={key} kind={kind} text={output} />,
      )}
    </>
  );
}

function Words({ kind, text }: { kind: Exclude<TurnStep["kind"], "tool">; text: string }) {
  return (
    <div className={kind === "thinking" ? "text-soft" : undefined}>
      <h3 className="mb-1 font-medium text-faint text-xs">{t(kind)}</h3>
      {kind === "input" ? (
        <Code text={text} label={t("input")} className="max-h-none" />
      ) : (
        <Markdown text={text} />
      )}
    </div>
  );
}

function Pruned({ step }: { step: TurnStep }) {
  return (
    <div>
      <h3 className="mb-1 truncate font-medium text-xs">
        {step.title || (step.kind === "tool" ? step.tool : t(step.kind))}
      </h3>
      <p className="text-faint text-xs">{t("pruned")}</p>
    </div>
  );
}

function Call({ step }: { step: TurnStep }) {
  const running = step.status === "running";
  return (
    <div className="flex flex-col gap-1.5">
      <h3 className="flex items-center gap-1.5 text-xs">
        <Status status={step.status} />
        <span className="flex-1 truncate font-medium font-mono">{step.tool}</span>
        <span className="text-faint">
          <Elapsed from={step.started_at} to={running ? null : step.updated_at} />
        </span>
      </h3>
      {step.input && <Code text={step.input} label={t("arguments")} />}
      <p className="text-faint text-xs">{t(step.output ? "result" : running ? "noResultYet" : "noResult")}</p>
      {step.output && <Code text={step.output} label={t("result")} />}
    </div>
  );
}

interface FiguresProps {
  from: string;
  to: string | null;
  spend?: Spend;
  /** A line below them. */
  children: ReactNode;
}

export function Figures({ from, to, spend, children }: FiguresProps) {
  const figures = {
    time: <Elapsed from={from} to={to} />,
    tokens: spend?.calls ? tokensInWords(spend) : "–",
    cost: spend?.calls ? costOf(spend) : "–",
  };
  return (
    <div>
      <dl className="flex divide-x rounded-lg border">
        {(["time", "tokens", "cost"] as const).map((name) => (
          <div key={name} className="flex-auto px-3 py-1.5">
            <dt className="text-faint text-xs">{t(name)}</dt>
            <dd className="font-medium tabular-nums">{figures[name]}</dd>
          </div>
        ))}
      </dl>
      <p className="wrap-anywhere mt-1.5 text-faint text-xs">{children}</p>
    </div>
  );
}
