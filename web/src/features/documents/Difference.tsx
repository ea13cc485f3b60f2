import clsx from "clsx";
import { useMemo, useState } from "react";
import { type FileChange, useVerb } from "@/api";
import { Lines } from "@/features/diff/Lines";
import { hunksOf, sideBySide } from "@/features/diff/patch";
import { lineKey } from "@/features/diff/rows";
import { formatNumber } from "@/i18n/format";
import { Loading, RefusalNotice } from "@/ui";
import { NoRows } from "@/ui/Rows";
import { t } from "./linkStrings";
import { patchBetween } from "./patches";
import "./state";

const MORE_ROWS = 500;
const NOT_WORTH_HIDING = 6;

interface Look {
  label: string;
  split?: boolean;
  /** How many rows are shown before "Show more". */
  rows?: number;
  className?: string;
}

export function Difference({ before, after, ...look }: Look & { before: string; after: string }) {
  return <Patch patch={useMemo(() => patchBetween(before, after), [before, after])} {...look} />;
}

type BetweenProps = Omit<Look, "label"> & { document: string; before: number; after: number };

/** The same for two saved versions. */
export function Between({ document: name, before, after, ...look }: BetweenProps) {
  const { data, error, refetch } = useVerb("document_diff", { name, before, after });
  if (!data) return error ? <RefusalNotice error={error} onRetry={refetch} /> : <Loading />;
  return <Patch patch={data.diff} label={t("between", { before, after })} {...look} />;
}

/** A unified diff of a document, with the changed words marked. */
export function Patch({
  patch,
  label,
  split,
  rows: atFirst = MORE_ROWS,
  className,
}: Look & { patch: string }) {
  const [most, setMost] = useState(atFirst);
  const rows = useMemo(
    () =>
      hunksOf({ path: "document.md", patch } as FileChange).flatMap((hunk, number) =>
        (split ? sideBySide(hunk) : hunk.lines.map((line) => [line])).map((cells, index) => {
          const line = cells[0] ?? cells[1];
          return { cells, key: line && lineKey(line), afterGap: number > 0 && index === 0 };
        }),
      ),
    [patch, split],
  );
  if (rows.length === 0) return <NoRows>{t("noDifference")}</NoRows>;
  const left = rows.length - most > NOT_WORTH_HIDING ? rows.length - most : 0;
  return (
    <figure
      aria-label={label}
      className={clsx("overflow-clip rounded-lg border bg-surface text-ink", className)}
    >
      {rows.slice(0, rows.length - left).map(({ cells, key, afterGap }) => (
        <div key={key}>
          {afterGap && <div className="border-y bg-sunken pl-6 text-faint text-xs before:content-['⋯']" />}
          <Lines cells={cells} />
        </div>
      ))}
      {left > 0 && (
        <button
          type="button"
          onClick={() => setMost(most + MORE_ROWS)}
          className="w-full border-t bg-sunken py-1.5 touch:h-11 font-medium text-accent text-xs -outline-offset-2 hover:bg-active"
        >
          {t("moreLines", { amount: formatNumber(left) })}
        </button>
      )}
    </figure>
  );
}
