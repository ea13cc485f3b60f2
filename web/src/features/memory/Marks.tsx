import { Brain } from "lucide-react";
import type { Memory } from "@/api";
import { EntryLink, ScopeLabel } from "./parts";
import { t } from "./strings";

export function Marks({ entries }: { entries: Memory[] }) {
  return (
    <div className="my-0.5 -ml-1 flex flex-wrap gap-x-1">
      {entries.toReversed().map(({ id, type, scope, text }) => (
        <EntryLink
          key={id}
          entry={id}
          title={text}
          className="reach flex h-6 touch:h-8 min-w-0 items-center gap-1.5 rounded-md px-1 text-faint text-xs hover:bg-active hover:text-ink"
        >
          <Brain className="size-3.5 text-accent" />
          <span className="shrink-0 font-medium text-soft">{t("remembered")}</span>
          <span className="shrink-0">· {t(type)} ·</span>
          <ScopeLabel scope={scope} />
        </EntryLink>
      ))}
    </div>
  );
}
