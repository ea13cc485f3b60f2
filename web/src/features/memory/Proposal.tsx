import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { Brain, Check } from "lucide-react";
import { call, type Memory, type MemoryRecord, type Message, Refusal, useVerb } from "@/api";
import { memberNamed } from "@/features/roster";
import { Button, buttonClass, RefusalNotice, toastRefusal } from "@/ui";
import { showOverlay } from "./overlay";
import { EntryLink, Glimpse, ScopeLabel, StateBadge, TypeIcon, Wording } from "./parts";
import { lookAgain, useEntry } from "./state";
import { t } from "./strings";

/** Whether it is in force now. If not, a dialog asks what is to become of its rivals. */
export async function accept(entry: Memory): Promise<boolean> {
  try {
    await call("memory_accept", { memory: entry.id, version: entry.version });
    return true;
  } catch (error) {
    if (!(error instanceof Refusal && error.reason === "already_superseded")) throw error;
    showOverlay({ name: "rivals", entry, by: error.data.by as string[] });
    return false;
  } finally {
    lookAgain();
  }
}

export function Deciding({ entry }: { entry: Memory }) {
  const accepting = useMutation({ mutationFn: accept, onError: toastRefusal });
  // Until the new state is shown, a second click would only be refused.
  const busy = accepting.isPending || (accepting.data && accepting.variables.version === entry.version);
  // `Consequences` shows the entries that it would supersede once it has this.
  const enabled = entry.relations.length > 0;
  const { data: whole } = useVerb("memory_get", { memory: entry.id }, { enabled });
  return (
    <div className="flex flex-wrap gap-1.5">
      <Button
        size="sm"
        variant="primary"
        icon={Check}
        disabled={enabled && !whole}
        busy={busy}
        onClick={() => accepting.mutate(entry)}
      >
        {t("accept")}
      </Button>
      {entry.state === "proposed" && (
        <>
          <Button size="sm" onClick={() => showOverlay({ name: "edit", entry })}>
            {t("editFirst")}
          </Button>
          <Button size="sm" onClick={() => showOverlay({ name: "reject", entry })}>
            {t("reject")}
          </Button>
        </>
      )}
    </div>
  );
}

/** What accepting it would do to other entries. */
export function Consequences({ memory }: { memory: string }) {
  const { data, error, refetch } = useEntry(memory);
  const ties = data?.related.filter((each) => !each.incoming && each.memory.state === "active") ?? [];
  return (
    <>
      <RefusalNotice error={error} onRetry={refetch} />
      {ties.map(({ kind, memory: other }) => (
        <EntryLink
          key={kind + other.id}
          entry={other.id}
          className="flex flex-col gap-0.5 rounded-md border bg-sunken px-2.5 py-1.5 hover:border-line-strong"
        >
          <span className="font-medium text-faint text-xs">
            {t(kind === "supersedes" ? "wouldSupersede" : kind)}
          </span>
          <Glimpse entry={other} struck={kind === "supersedes"} />
        </EntryLink>
      ))}
      {ties.some(({ kind }) => kind === "supersedes") && <p className="text-faint text-xs">{t("afresh")}</p>}
    </>
  );
}

/** Whole, so that nothing is accepted unseen. */
export function Proposed(entry: Pick<Memory, "text" | "type" | "scope">) {
  return (
    <>
      <p className="wrap-anywhere whitespace-pre-wrap">
        <Wording text={entry.text} />
      </p>
      <p className="-mt-1 flex items-center gap-1.5 text-faint text-xs">
        <TypeIcon type={entry.type} />
        <span className="shrink-0">{t(entry.type)} ·</span>
        <ScopeLabel scope={entry.scope} />
      </p>
    </>
  );
}

function outcomeOf({ history }: MemoryRecord): string {
  const decision = history.findLast((version, place) => version.state !== history[place - 1]?.state);
  if (!decision) return "";
  const { name } = memberNamed(decision.author);
  return [t(`by_${decision.state}`, { name }), decision.reason].filter(Boolean).join(" · ");
}

export function ProposalCard({ message }: { message: Message }) {
  const memory = message.notice?.values.memory ?? "";
  const { data, error, refetch } = useEntry(memory);
  const title = t(data?.history[0]?.state === "active" ? "savedToMemory" : "proposal");
  return (
    <section aria-label={title} className="my-1 max-w-xl rounded-lg border bg-raised shadow-card">
      <div className="flex flex-col gap-2 px-3 py-2.5">
        <div className="flex items-center gap-2">
          <Brain className="text-accent" />
          <EntryLink entry={memory} className="mr-auto font-semibold hover:underline">
            {title}
          </EntryLink>
          {data && <StateBadge state={data.state} />}
        </div>
        <RefusalNotice error={error} onRetry={refetch} />
        {data && <Proposed {...data} />}
        {data?.state === "proposed" && <Consequences memory={memory} />}
      </div>
      <div className="flex flex-wrap items-center justify-between gap-1.5 border-t py-2 pr-2 pl-3">
        {data?.state === "proposed" ? (
          <Deciding entry={data} />
        ) : (
          <p className="wrap-anywhere min-w-0 flex-1 text-faint text-sm">{data && outcomeOf(data)}</p>
        )}
        <EntryLink
          entry={memory}
          className={clsx(buttonClass({ variant: "ghost", size: "sm" }), "max-sm:hidden")}
        >
          {t("open")}
        </EntryLink>
      </div>
    </section>
  );
}
