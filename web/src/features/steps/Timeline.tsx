import clsx from "clsx";
import {
  BookMarked,
  Brain,
  ChevronRight,
  CirclePause,
  CornerDownRight,
  FileDiff,
  Inbox,
  Info,
  type LucideIcon,
  MessageSquare,
  MousePointerClick,
  ShieldCheck,
  ShieldX,
  SquareTerminal,
} from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import type { Approval, TurnDelta, TurnRecord, TurnStep } from "@/api";
import { Told } from "@/features/documents/Told";
import { Markdown } from "@/features/markdown";
import { useRoster } from "@/features/roster";
import { Code, Elapsed, isMarker } from "@/features/turns";
import { inWords } from "@/i18n/refusals";
import { Badge, Spinner } from "@/ui";
import { onDesktop } from "./desktop";
import { MemoryTold } from "./MemoryTold";
import { Screenshot } from "./Screenshot";
import { changesTold, entriesTold, lastQuoted, steersAmong, tellsOfKnowledge } from "./steers";
import { t } from "./strings";
import { linesChanged, lookOf } from "./tools";

const ICONS = {
  input: Inbox,
  thinking: Brain,
  text: MessageSquare,
  tool: SquareTerminal,
  held: CirclePause,
  notice: Info,
};

interface TimelineProps {
  record: TurnRecord;
  drafts: Pick<TurnDelta, "key" | "kind" | "text">[];
}

/** All that happened in a turn, oldest first. */
export function Timeline({ record, drafts }: TimelineProps) {
  // A held draft repeats the text before it.
  const steps = record.steps.filter(
    ({ kind }, index) => kind !== "text" || record.steps[index + 1]?.kind !== "held",
  );
  const steers = steersAmong(steps);
  const entries = [
    ...steps.map((step) => ({
      at: step.started_at,
      entry:
        step.kind === "tool" ? (
          <ToolCall key={step.key} step={step} />
        ) : step.pruned ? (
          <Entry
            key={step.key}
            icon={ICONS[step.kind]}
            name={t(step.kind)}
            preview={step.title || t("removed")}
          >
            <Pruned />
          </Entry>
        ) : steers.has(step.key) ? (
          <Steer key={step.key} text={step.output} />
        ) : (
          <Words
            key={step.key}
            kind={step.kind}
            title={inWords(step.title)}
            text={step.kind === "notice" ? inWords(step.output) : step.output}
          />
        ),
    })),
    ...steps.flatMap(({ key, kind, output, started_at }) =>
      changesTold(kind === "input" ? output : "").map((change) => ({
        at: started_at,
        entry: (
          <Entry key={`${key} ${change.id}`} icon={FileDiff} name={t("documentChanged")} open>
            <Told {...change} />
          </Entry>
        ),
      })),
    ),
    ...steps.flatMap(({ key, kind, output, started_at }) => {
      const told = entriesTold(kind === "input" ? output : "");
      const entry = (
        <Entry
          key={`${key} memory`}
          icon={BookMarked}
          name={t("fromMemory")}
          preview={t("entries", { count: told.length })}
        >
          <MemoryTold entries={told} />
        </Entry>
      );
      return told.length > 0 ? { at: started_at, entry } : [];
    }),
    ...record.approvals.map((approval) => ({
      at: approval.created_at,
      entry: <Decision key={approval.id} approval={approval} />,
    })),
  ].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return (
    <ol aria-label={t("steps")}>
      {[
        ...entries.map(({ entry }) => entry),
        ...drafts.map(({ key, kind, text }) => <Words key={key} kind={kind} title="" text={text} />),
      ]}
    </ol>
  );
}

interface WordsProps {
  kind: Exclude<TurnStep["kind"], "tool">;
  title: string;
  text: string;
}

const Words = memo(function Words({ kind, title, text }: WordsProps) {
  if (kind === "text" && isMarker(text)) {
    const choice = /\[(pass|keep)\]/i.exec(text)?.[1]?.toLowerCase();
    return choice && <Entry icon={ICONS.text} name={t(choice === "pass" ? "passed" : "kept")} />;
  }
  return (
    <Entry
      icon={ICONS[kind]}
      name={t(kind)}
      preview={title || (kind === "thinking" ? text.slice(0, 200) : "")}
      open={kind !== "input" && kind !== "thinking" && !title}
    >
      {kind === "held" && <p className="text-faint text-xs">{t("heldHint")}</p>}
      {kind === "input" ? <Code text={text} label={t("input")} /> : <Markdown text={text} />}
    </Entry>
  );
});

const Pruned = () => <p className="text-faint text-xs">{t("pruned")}</p>;

function Steer({ text }: { text: string }) {
  const preview = lastQuoted(text) || (tellsOfKnowledge(text) ? "" : t("nudged"));
  return (
    <Entry icon={CornerDownRight} name={t("steered")} preview={preview}>
      <Code text={text} label={t("steered")} />
    </Entry>
  );
}

const ToolCall = memo(function ToolCall({ step }: { step: TurnStep }) {
  const running = step.status === "running";
  const desktop = onDesktop(step);
  const look = desktop ? { icon: MousePointerClick, action: desktop.action } : lookOf(step.tool);
  const changed = linesChanged(step);
  return (
    <Entry
      icon={look?.icon ?? ICONS.tool}
      name={
        <>
          {look && `${look.action} `}
          <span className="font-mono font-normal text-xs">
            {desktop?.subject ?? (step.title || (!look && step.tool))}
          </span>
        </>
      }
      below={desktop?.screenshot && <Screenshot file={desktop.screenshot} />}
      aside={
        <>
          {!!changed?.added && <span className="text-ok">+{changed.added}</span>}
          {!!changed?.removed && <span className="text-danger">−{changed.removed}</span>}
          {running && <Spinner className="size-3.5 text-accent" />}
          {step.status === "error" && <Badge tone="danger">{t("error")}</Badge>}
          <Elapsed from={step.started_at} to={running ? null : step.updated_at} />
        </>
      }
    >
      {step.pruned && <Pruned />}
      {!changed && !step.pruned && (
        <>
          <p className="text-faint text-xs">{t("call", { tool: step.tool })}</p>
          {step.input && <Code text={step.input} label={t("call", { tool: step.tool })} />}
          <p className="text-faint text-xs">
            {t(step.output ? "result" : running ? "noResultYet" : "noResult")}
          </p>
        </>
      )}
      {step.output && <Code text={step.output} label={t("result")} />}
    </Entry>
  );
});

function Decision({ approval: { state, always, decided_by, title, detail } }: { approval: Approval }) {
  const named = useRoster();
  if (state === "pending") return null;
  const name = named(decided_by ?? "").name;
  return (
    <Entry
      icon={state === "allowed" ? ShieldCheck : ShieldX}
      name={t(always ? "allowedAlways" : state, { name })}
      preview={title}
    >
      <Code text={detail || title} label={title} />
    </Entry>
  );
}

interface EntryProps {
  icon: LucideIcon;
  name: ReactNode;
  preview?: string;
  aside?: ReactNode;
  /** Shown even while it is closed. */
  below?: ReactNode;
  open?: boolean;
  children?: ReactNode;
}

function Entry({ icon: Icon, name, preview, aside, below, open: openAtFirst = false, children }: EntryProps) {
  const [open, setOpen] = useState(openAtFirst);
  const line = "flex h-8 touch:h-11 w-full items-center gap-2 rounded-md px-1.5 text-left text-sm";
  const heading = (
    <>
      <span className="min-w-0 max-w-full truncate font-medium">{name}</span>
      <span className="min-w-0 flex-1 truncate text-faint">{preview}</span>
      <span className="flex shrink-0 items-center gap-2 text-faint text-xs">{aside}</span>
    </>
  );
  return (
    <li className="relative pl-7 before:absolute before:top-7 before:-bottom-1 before:left-3 before:border-line-strong before:border-l last:before:hidden">
      <span className="absolute top-1 left-0 grid size-6 place-items-center rounded-full bg-active text-soft">
        <Icon className="size-3.5" />
      </span>
      {children ? (
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className={`${line} hover:bg-hover`}
        >
          {heading}
          <ChevronRight className={clsx("size-3.5 text-faint transition-transform", open && "rotate-90")} />
        </button>
      ) : (
        <p className={line}>{heading}</p>
      )}
      <div className="flex flex-col gap-1.5 px-1.5 pb-1.5 text-sm text-soft">
        {below}
        {open && children}
      </div>
    </li>
  );
}
